"""Tests of the reports and the own-data cell of lesson 09, and of the examples in the README."""

import re

import numpy as np
import pytest

import coursekit as ck
from tests.support.lessons import ROOT, find_cell_source, find_python_blocks, read_lesson, run_cell

SAMPLE_PATH = str(ROOT / "notebooks" / "bike_hires.csv")
COLUMN_ARGUMENTS = "x=x_column, y=y_column"
OPTION_PATTERN = r"""\b(\w+)=("[^"]*"|'[^']*'|\[[^\]]*\]|\w+)"""


def run_own_data_cell(last_line="print(result)", arguments=COLUMN_ARGUMENTS, **settings):
    """Run the own-data cell in an empty namespace, as in a fresh kernel, and return that namespace.

    `settings` replace its variables, and `arguments` follow the path in `ck.read_columns`.
    """
    source = find_cell_source("09", "\npath = ")
    assert COLUMN_ARGUMENTS in source
    source = source.replace(COLUMN_ARGUMENTS, arguments)
    for name, value in settings.items():
        [line] = re.findall(rf"(?m)^{name} = .*", source)
        source = source.replace(line, f"{name} = {value!r}")
    namespace = {}
    run_cell(source.removesuffix("result") + last_line, namespace)
    return namespace


def write_table(directory, rows, header="a;b"):
    """Write `rows` to a semicolon-separated file, and return its path."""
    path = directory / "mine.csv"
    path.write_text(f"{header}\n" + "".join(f"{x};{y}\n" for x, y in rows), encoding="utf-8")
    return str(path)


def find_printed_equation(output):
    [equation] = re.findall(r"(?m)^ +(y = .*)$", output)
    return equation


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(k, 2 * k + 1) for k in range(4)], "y = 1 + 2*x"),
        ([(year, (year - 2010) ** 2) for year in range(2000, 2021)], "y = 1*(x - 2010)**2"),
        ([(k % 2, 5 + k % 2) for k in range(12)], "y = 5 + 1*x"),
        ([(k, 7) for k in range(9)], "y = 7"),
        ([(f"2024-03-{k:02}", k) for k in range(1, 9)], "days since 2024-03-01"),
    ],
)
def test_own_data_cell_reports_on_another_file(rows, expected, tmp_path, capsys):
    path = write_table(tmp_path, rows, header="cost in $;<y> $")
    run_own_data_cell(path=path, x_column="cost in $", y_column=1)
    output = capsys.readouterr().out
    assert "mine.csv" in output.splitlines()[0]
    assert expected in output


@pytest.mark.parametrize(
    ("function_name", "compute_y"),
    [("np.log", lambda x: 3 * np.log(x) - 4), ("np.exp", lambda x: 200 * np.exp(-x / 150))],
)
def test_own_data_cell_runs_a_pasted_equation_with_a_log(
    function_name, compute_y, tmp_path, capsys
):
    x = np.geomspace(1, 1000, 40)
    y = compute_y(x) * np.random.default_rng(0).normal(1, 0.005, len(x))
    settings = {"path": write_table(tmp_path, zip(x, y, strict=True)), "x_column": 0, "y_column": 1}
    run_own_data_cell(**settings)
    equation = find_printed_equation(capsys.readouterr().out)
    assert function_name in equation

    namespace = run_own_data_cell(f"x = 20\n{equation}", **settings)
    assert namespace["y"] == pytest.approx(compute_y(20), rel=0.01)
    assert namespace["y"] == pytest.approx(namespace["result"].predict(20), rel=1e-4)


def test_own_data_cell_runs_a_pasted_equation_in_elapsed_days(tmp_path, capsys):
    rows = [(f"2024-03-{day:02}", 5 + 2 * day) for day in range(3, 29)]
    settings = {"path": write_table(tmp_path, rows), "x_column": "a", "y_column": "b"}
    run_own_data_cell(**settings)
    equation = find_printed_equation(capsys.readouterr().out)
    assert equation.endswith("# days since 2024-03-03")

    namespace = run_own_data_cell(f"days = 7\n{equation}", **settings)
    assert namespace["y"] == pytest.approx(25)
    assert namespace["result"].predict("2024-03-10") == pytest.approx(25)


@pytest.mark.parametrize(
    ("option", "content"),
    [
        ("x", b"1,10\n2,21\n3,29\n4,42\n"),
        ("decimal", b"a;b\n1;1,100\n2;2,210\n3;3,290\n4;4,420\n"),
        ("day_first", b"a,b\n01/02/2024,10\n02/03/2024,21\n03/04/2024,29\n04/05/2024,42\n"),
        ("summary_lines", b"a,b\n1,10\n2,21\n3,29\n4,42\n10,99\n"),
        ("missing", b"a,b\n1,1200\n2,2100\n3,-999\n4,4200\n5,4900\n"),
        ("header_line", b"a,b\n1,10\n2,21\n3,29\n4,42\n\na,b\n1,5\n2,6\n3,9\n4,11\n"),
    ],
)
def test_own_data_cell_accepts_the_advice_of_read_columns(option, content, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_bytes(content)
    settings = {"path": str(path), "x_column": "a", "y_column": "b"}
    with pytest.raises(ValueError, match=f"{option}=") as error:
        run_own_data_cell(**settings)

    advice = dict(re.findall(OPTION_PATTERN, str(error.value)))
    options = {"x": "x_column", "y": "y_column"} | advice
    arguments = ", ".join(f"{name}={value}" for name, value in options.items())
    assert len(run_own_data_cell(arguments=arguments, **settings)["x"]) >= 4


@pytest.mark.slow
def test_own_data_cell_runs_each_suggested_last_line(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(cell.source for cell in read_lesson("09").cells)
    last_lines = re.findall(r"(?m)^\| `(.*?)` \|", text)
    assert len(last_lines) == 5
    for last_line in last_lines:
        run_own_data_cell(last_line, path=SAMPLE_PATH)
    assert "*A2^2" in capsys.readouterr().out
    assert (tmp_path / "curve.png").exists()


def test_own_data_cell_uses_a_fixed_degree():
    assert run_own_data_cell(path=SAMPLE_PATH, degree=4)["result"].degree == 4


def test_own_data_cell_prints_no_report_for_a_missing_file(capsys):
    with pytest.raises(ValueError, match="bike_hire.csv"):
        run_own_data_cell(path="bike_hire.csv")
    assert capsys.readouterr().out == ""


def test_readme_examples_print_the_values_in_their_comments(capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    blocks = find_python_blocks((ROOT / "README.md").read_text(encoding="utf-8"))
    namespace = {}
    for block in blocks:
        exec(block, namespace)
    expected = re.findall(r"print\(.*\)  # (.*)", "".join(blocks))
    assert expected and capsys.readouterr().out.splitlines() == expected


def test_report_on_the_cars_matches_the_description_in_lesson_09():
    result = ck.report(*ck.auto_mpg())
    assert (result.degree, result.log_x, result.log_y, result.trusted) == (2, False, True, True)
    assert "weighted least squares" in " ".join(str(result).split())
    assert 4 < result.typical_miss < 5
    assert result.predict(400, extrapolate=True) > 40


def test_report_prints_each_phrase_that_lesson_09_explains():
    x = np.arange(30)
    with_outlier = x + np.random.default_rng(0).normal(size=30) + 100 * (x == 9)
    reports = ck.report(*ck.auto_mpg()), ck.report(x, with_outlier), ck.report(x, x % 2)
    output = " ".join(" ".join(map(str, reports)).split())
    text = "\n".join(cell.source for cell in read_lesson("09").cells)
    phrases = re.findall(r'(?m)^\| "([^"…]*)', text)
    assert len(phrases) == 4
    assert [phrase for phrase in phrases if phrase not in output] == []
