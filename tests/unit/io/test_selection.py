"""`read_columns` leaves out summaries and missing-value codes, or stops if it is in doubt."""

import re
from collections import Counter

import numpy as np
import pytest

from coursekit._errors import InputError
from tests.support.tables import format_column, parse_advice

A, B, C, D = "40,95", "55,130", "70,160", "110,245"
HOUSES = [[40, 55, 70, 110], [95, 130, 160, 245]]
FOUR = f"Ash,{A}|Box,{B}|Elm,{C}|Oak,{D}"


@pytest.mark.parametrize(
    "rows",
    [
        *[f"{FOUR}|{label},275,630" for label in ("Total", "Yhteensä", "合計", "")],
        f"World,275,630|{FOUR}",
        f"{FOUR}||Total,275,631|Source: office 12",
        f"{FOUR}|Average,68.8,157.5",
        f"{FOUR}|Sum,275,630|Mean,68.75,157.5|Min,40,95|Max,110,245|Count,4,4",
        f"1,{A}|2,{B}|3,{C}|4,{D}|Alle,275,630",
        f"N,{A}|N,{B}|North in all,95,225|S,{C}|S,{D}|South in all,180,405",
        f"Ash,{A}|Box,{B}|Välisumma,95,225|Elm,{C}|Oak,{D}|Välisumma,180,405|Kaikki,275,630",
        f"N,{A}|N,{B}|N Average,47.5,112.5|S,{C}|S,{D}|S Average,90,202.5",
        f"Ash,{A}|Box,{B}|Subtotal,95,225|Elm,{C}|Oak,{D}",
        f"{FOUR}|Moyenne,68.75,157.5|St. dev.,30.1,64.1",
        f"a,{A}|a,{B}|Sum,95,225|b,{C}|Sum,{C}|N,165,385|c,{D}|Sum,{D}|Sum,275,630",
    ],
)
def test_read_columns_drops_certain_summaries(rows, read_text, capsys):
    assert read_text("name,a,b\n" + rows.replace("|", "\n"), "a", "b") == HOUSES
    assert "total" in capsys.readouterr().out


def test_read_columns_finds_summary_label_in_any_column(read_text, capsys):
    assert read_text(f"a,b,c\n{A},\n{B},\n{C},\n{D},\n275,630,Toplam") == HOUSES
    assert read_text(f"a,b\n{A}\n{B}\n{C}\n{D}\n275,630") == HOUSES
    by_year = "N,2020,11\nS,2020,14\nTotal,2020,25\nN,2021,19\nS,2021,26\nTotal,2021,45"
    assert read_text(by_year, 1, 2)[1] == [11, 14, 19, 26]
    with pytest.raises(InputError, match=r"summary_lines=\[3, 6\]"):
        read_text(by_year.replace("Total", "Alle"), 1, 2)
    assert read_text(f"a,b\n{A}\n{B}\nTotal 2020,225\n{C}\n{D}\n2021 total,405") == HOUSES
    assert "total or summary of other rows (lines 4, 7)" in capsys.readouterr().out


@pytest.mark.parametrize(
    "rows",
    [
        "Poor,50,100|Good,70,140|Average,60,120|Good,90,200",
        "Good,50,100|Poor,60,140|Average,110,190|Average,70,150",
        "Total,1,5|Total,2,5|Total,3,10",
        "Ann,5,9|Bo,7,12|Max,6,11",
        "Fiat 500,21,110|Fiat 500 Estate,21,110|Opel,23,93|Saab,18,175",
        "a,1,2.9|b,2,6.2|c,4,12.1|d,8,23.8|e,16,48.3|f,32,95|g,64,191",
        "a,5,2.2|b,10,3.9|c,15,5.1|d,30,7.7",
        "Std 1,1,0.1|Std 2,2,0.21|Std 3,3,0.3|Std 4,4,0.41|Std 5,5,0.5",
        "1,7,-0.14|2,7,-0.09|3,7,-0.05|4,7,0",
        "centre,20,7|low,10,4|low,10,5|high,30,9|high,30,10",
        "Ann,1,0|Bo,0,1|Cy,1,1|Max,1,1|Di,0,0",
        "a,0,0|b,1,2|c,2,4|d,3,6",
        "up,1,10|up,2,20|down,3,30",
        "a,1,1|b,1,1|c,2,2|d,4,4|e,8,8|f,16,16",
        "a,5,5|b,5,5|c,5,5|d,5,5",
        "a,0,0|a,0,0|a,0,0|,0,0",
        "1,1,2|2,2,4|3,3,6|4,6,12",
        "a,1,4|b,3,8|c,3,8",
        "centre,20,7|low,10,4|high,30,9|low,10,5|high,30,10",
    ],
)
def test_read_columns_keeps_rows_that_resemble_summaries(rows, read_text):
    cells = [row.split(",") for row in rows.split("|")]
    expected = [[float(row[position]) for row in cells] for position in (1, 2)]
    assert read_text("name,a,b\n" + rows.replace("|", "\n"), "a", "b") == expected


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        *[(f"{FOUR}|{label},68.8,157.5", [6]) for label in ("Keskiarvo", "平均", "")],
        (f"{FOUR}|Total,66.1,630", [6]),
        (f"{FOUR}|Total,250,590", [6]),
        (f"{FOUR}|Yhteensä,265,610", [6]),
        (f"{FOUR}|Average,66,152", [6]),
        (f"{FOUR}|Whole town,275,157.5", [6]),
        (f"{FOUR}|Total,275,630|Variance,906,4108", [6, 7]),
        (f"Whole town,275,157.5|{FOUR}", [2]),
        (f"Total,260,600|{FOUR}", [2]),
        (f"Ash,{A}|Box,{B}|Pine,95,225|Elm,{C}|Oak,{D}", [4]),
        (f"Ash,{A}|Box,{B}|Subtotal,80,190|Elm,{C}|Oak,{D}|Subtotal,180,405", [4, 7]),
        (f"1,{A}|2,{B}|3,{C}|4,{D}|Średnia,68.75,157.5|Suma,275,630", [6, 7]),
        (f"North,95,225|Ash,{A}|Box,{B}|South,180,405|Elm,{C}|Oak,{D}", [2, 5]),
        (f"S,{A}|S,{B}|S,{C}|S Razem,165,385|N,{D}|N Razem,{D}|Razem,275,630", [5, 7, 8]),
    ],
)
def test_read_columns_stops_at_possible_summary_with_working_advice(rows, lines, read_text):
    text = "name,a,b\n" + rows.replace("|", "\n")
    with pytest.raises(InputError, match="may be a total or summary") as error:
        read_text(text, "a", "b")
    if_summary, if_data = parse_advice(error.value)
    assert if_summary == {"summary_lines": lines}
    assert read_text(text, "a", "b", **if_summary) == HOUSES
    assert len(read_text(text, "a", "b", **if_data)[0]) > len(HOUSES[0])


def test_read_columns_stops_at_grand_total_over_unrecognised_subtotals(read_text):
    rows = f"N,{A}|N Razem,{A}|S,{B}|S,{C}|S,{D}|S Razem,235,535|Razem,275,630"
    with pytest.raises(InputError, match="summary of other rows on line 7"):
        read_text(rows.replace("|", "\n"), 1, 2)


def test_read_columns_keeps_every_row_with_empty_summary_lines(read_text):
    text = f"a,b\n{A}\n{B}\n{C}\n165,385"
    assert read_text(text)[0] == [40, 55, 70]
    assert read_text(text, summary_lines=[])[0] == [40, 55, 70, 165]
    assert read_text(text, summary_lines=[2])[0] == [55, 70, 165]


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ("7.2|-999|7.9|7.4", -999),
        ("315.7|-99.99|380.2|420.1", -99.99),
        ("-12|-9999|25|3", -9999),
        ("-12|-99.9|25|-99.9|3", -99.9),
        ("34|999|81|999|29", 999),
        ("7.2|-888|7.9|7.4", -888),
        ("7.2|9999|7.9|7.4", 9999),
        ("0|0|-999|0", -999),
        ("950|999|1020", None),
        ("10|12|15|999", None),
        ("9.99|999.99|14.99|999.99|19.99", None),
        ("5|40|300|999|999", None),
        ("1012.1|999|1012.4|999", None),
        ("-91|-99|-92|-99", None),
        ("-3|-10|-45|-99", None),
        ("250|-99|4000|1200", None),
        ("0|999|0|999", None),
        ("7.2|-4500|7.9|123456", None),
    ],
)
def test_read_columns_drops_missing_code_and_keeps_real_value(cells, code, read_text, capsys):
    values = [float(cell) for cell in cells.split("|")]
    assert read_text(format_column(cells, ","))[1] == [value for value in values if value != code]
    assert (f"code {code}" in capsys.readouterr().out) == (code is not None)
    assert read_text(format_column(cells, ","), missing=[])[1] == values


def test_read_columns_drops_codes_given_in_missing(read_text):
    assert read_text(format_column("5|-1|7|0"), missing=[-1])[1] == [5, 7, 0]


def test_read_columns_stops_at_possible_missing_code_with_working_advice(read_text):
    text = format_column("210|-999|1450|880|640")
    with pytest.raises(InputError, match="-999 on line 3 may be a missing-value code") as error:
        read_text(text)
    results = [read_text(text, **advice)[1] for advice in parse_advice(error.value)]
    assert results == [[210, 1450, 880, 640], [210, -999, 1450, 880, 640]]


def generate_table(rng):
    """Return lines with subtotals and lookalikes, and the line numbers and values of the data."""
    lines, data, scale = ["name,a,b"], {}, rng.choice([4, 30, 5000])
    for _ in range(rng.integers(1, 4)):
        rows = rng.integers(1, scale, (rng.integers(1, 7), 2))
        rows[-1] = rows[rng.choice([0, -1, -1])]  # sometimes a replicate
        for row in rows.tolist():
            name = rng.choice(["Std", "Std rep", "Average", "Max", f"site {len(lines)}"])
            lines.append(f"{name},{row[0]},{row[1]}")
            data[len(lines)] = row
        if rng.random() < 0.5:
            total = rows.sum(axis=0) + rng.choice([0, 0, scale // 10])
            lines.append(f"{rng.choice(['Total', 'Razem', ''])},{total[0]},{total[1]}")
        lines += rng.choice(["", "North", "a,b"], rng.integers(2)).tolist()
    return lines, data


def is_exact_summary(lines, number):
    """Return whether a line is one statistic, in both columns, of two or more lines beside it."""
    pairs = {n: line.split(",")[1:] for n, line in enumerate(lines, 1) if re.search(r",\d", line)}
    values, index = np.array(list(pairs.values()), float), list(pairs).index(number)
    groups = [values[start:index] for start in range(index - 1)] + [values[1:]] * (index == 0)
    statistics = (f(group, axis=0) for group in groups for f in (np.sum, np.mean, np.max))
    return any((abs(statistic - values[index]) <= 0.5).all() for statistic in statistics)


@pytest.mark.slow
def test_read_columns_keeps_each_data_line_or_proves_it_a_summary_or_stops(read_text, capsys):
    outcomes = Counter()
    for seed in range(500):
        lines, data = generate_table(np.random.default_rng(seed))
        text = "\n".join(lines)
        try:
            result = read_text(text, "a", "b")
        except InputError as error:
            outcomes["stopped"] += 1
            assert re.search(r"line|Line", str(error)), seed
            assert all(read_text(text, "a", "b", **advice) for advice in parse_advice(error)), seed
            capsys.readouterr()
            continue
        listed = re.search(r"summary of other rows \((.*?)\)", capsys.readouterr().out)
        dropped = set(map(int, re.findall(r"\d+", listed[1]))) if listed else set()
        pairs = [(n, line.split(",")) for n, line in enumerate(lines, 1) if re.search(r",\d", line)]
        assert result == [[int(row[i]) for n, row in pairs if n not in dropped] for i in (1, 2)], (
            seed
        )
        assert all(is_exact_summary(lines, number) for number in dropped & set(data)), seed
        outcomes["dropped" if dropped else "whole"] += 1
    assert min(outcomes[key] for key in ("stopped", "dropped", "whole")) >= 20, outcomes


@pytest.mark.parametrize("total", ["Company,83,24.6", "Yhteensä,115,34.7"])
def test_read_columns_stops_at_total_that_misses_rows_at_one_end(total, read_text):
    text = f"site,a,b\nUlm,12,3.4\nBonn,17,5.1\nKiel,23,6.9\nJena,31,9.2\nHof,44,13.5\n{total}"
    with pytest.raises(InputError, match=r"summary_lines=\[7\]"):
        read_text(text, "a", "b")
    assert read_text(text, "a", "b", summary_lines=[7])[0] == [12, 17, 23, 31, 44]
