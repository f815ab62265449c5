"""Finds the rows that summarise other rows.

A row is certainly a summary if, in both columns, it equals a statistic of two or more rows above it
to the printed digits, and chance cannot explain that. With partial evidence it is possibly one.
The statistic is the one that the row's label names, and otherwise the sum.
"""

import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from .._units import Floats
from .cells import get_cell, is_missing_word, is_number_like
from .grid import Indices
from .table import Table

Statistic = Callable[[Floats], Any]

NEIGHBOUR_COUNT = 12  # this many rows are a row's neighbours, or the foot of the table
WINDOW_SIZE = 4096  # rows that are searched at one time
MAX_MEAN_GROUP = 200  # in a longer group, some row equals the running mean by chance
MIN_GROUP = 3  # fewer rows give partial evidence by chance too often
MIN_DIGITS = 4  # a match of fewer significant digits, in both columns together, may be chance
STALE_TOLERANCE = 0.1  # a summary that was not updated is still this near, as a share
CANDIDATE_TOLERANCE = 1 / 3  # a row this near the sums is worth a look at its label
MEAN_TOLERANCE = 0.05  # in standard deviations, because any mid-scale rating is a rounded mean
ROUND_OFF = 1e-9
STATISTICS: dict[str, Statistic] = {  # by the words that name them in English, German and French
    r"\w*tota(?:l|ls|le|les|ux|al)|sums?|\w*summ[ea]|suma|somme|\w*ergebnis|\w*gesamt": np.sum,
    r"mean|average|avg|mittel|mittelwert|durchschnitt|moyenne": np.mean,
    r"m[eé]diane?": np.median,
    r"min|minimum": np.min,
    r"max|maximum": np.max,
    r"count": len,
    r"st\w*\W*dev\w*|std|sd": lambda group: np.std(group, ddof=min(1, len(group) - 1)),
}
KEYWORD = re.compile(rf"\b(?:({')|('.join(STATISTICS)}))\b", re.IGNORECASE)


class Verdict(IntEnum):
    """How strong the evidence is that a row is a summary."""

    DATA = 0
    POSSIBLE = 1
    CERTAIN = 2


class Context(NamedTuple):
    """The evidence about a row, other than its arithmetic."""

    label: str  # the words that the row has and its neighbours lack
    is_unusual: bool  # the label, or an empty line, breaks a pattern that the neighbours keep
    is_at_end: bool  # the row is the last, or directly follows a summary
    is_repeated: bool  # the previous summary has a word of the label


class Comparison(NamedTuple):
    """A row's value in one column, beside the group of values that it may summarise."""

    value: float
    resolution: float
    group: Floats

    def equals(self, statistic: Statistic, slack: float = 1) -> bool:
        """Return whether the value is `statistic` of the group, within `slack` rounding errors."""
        error = abs(self.value - statistic(self.group))
        return bool(error <= slack * self.resolution / 2 + ROUND_OFF * abs(self.value))

    def is_near(self, statistic: Statistic) -> bool:
        """Return whether the value is within STALE_TOLERANCE of `statistic` of the group."""
        return bool(abs(self.value - statistic(self.group)) <= STALE_TOLERANCE * abs(self.value))

    def is_largest(self) -> bool:
        """Return whether the value is larger in size than any of the group, as a total would be."""
        return bool(abs(self.value) > np.abs(self.group).max())

    def find_partial_sums(self) -> set[int]:
        """Return each n for which the value is the sum of the first n rows, or the last -n."""
        return {
            order * int(count)
            for order in (1, -1)
            for count in 1
            + np.flatnonzero(
                np.isclose(self.group[::order].cumsum(), self.value, ROUND_OFF, self.resolution / 2)
            )
            if count >= MIN_GROUP
        }

    def continues_series(self) -> bool:
        """Return whether the value continues an arithmetic series or a doubling one."""
        before, last = self.group[-2:][[0, -1]]
        error = min(abs(self.value - 2 * last), abs(self.value - 2 * last + before))
        return bool(error <= ROUND_OFF * abs(self.value))

    def count_digits(self) -> int:
        """Return the number of significant digits in the value."""
        return len(f"{abs(self.value):.9e}".partition("e")[0].replace(".", "").rstrip("0"))


def classify_rows(table: Table, values: Floats, resolutions: Floats) -> Indices:
    """Return a Verdict for each of `table.rows`. The arrays have one row for x and one for y."""
    verdicts = SummarySearch(table, table.rows, values, resolutions).classify_rows()
    if verdicts.any():
        # A few rows after the last total are more likely to be statistics than data.
        start = np.flatnonzero(verdicts)[-1] + 1
        is_pair = np.isfinite(values[:, start:]).all(axis=0)
        if is_pair.sum() < min(NEIGHBOUR_COUNT, start / 2):
            verdicts[start:] = Verdict.POSSIBLE * is_pair
    elif any(map(_may_start_with_total, values, resolutions[:, 0])):
        # Subtotals above their rows are never certain.
        search = SummarySearch(table, table.rows[::-1], values[:, ::-1], resolutions[:, ::-1])
        above = search.classify_rows()[::-1]
        if above[0]:
            return np.minimum(above, Verdict.POSSIBLE) if above[1:].any() else above
    return verdicts


def _may_start_with_total(column: Floats, resolution: float) -> bool:
    """Return whether the first value is larger than the next few, and is not the mean."""
    is_largest = np.isfinite(column[0]) and not (np.abs(column[:MIN_GROUP]) > abs(column[0])).any()
    return bool(is_largest) and not Comparison(column[0], resolution, column).equals(np.nanmean)


class SummarySearch:
    """One pass over `rows`, which compares each likely row with the rows since the last summary."""

    def __init__(self, table: Table, rows: Indices, values: Floats, resolutions: Floats) -> None:
        self.grid, self.rows, self.values, self.resolutions = table.grid, rows, values, resolutions
        self.verdicts = np.zeros(len(rows), dtype=np.int8)
        self.starts = [0]  # the first row, and the row after each summary
        self.last_pair = int(np.flatnonzero(np.isfinite(values).all(axis=0)).max(initial=0))
        # Cells past the first unnamed, empty column are remarks beside the table.
        width = max(table.positions) + 1
        while get_cell(table.names, width) or get_cell(table.body[0], width):
            width += 1
        self.get_row = lru_cache(lambda index: table.grid.get_row(int(rows[index]))[:width])
        # The last pair, and a row near it that has a keyword, are candidates whatever their values.
        self.foot = range(max(0, self.last_pair - NEIGHBOUR_COUNT), len(rows))
        self.is_candidate = np.zeros(len(rows), dtype=bool)
        for index in self.foot[: 2 * NEIGHBOUR_COUNT]:
            self.is_candidate[index] = index == self.last_pair or self._has_keyword(index)

    def classify_rows(self) -> Indices:
        """Return a Verdict for each row."""
        for start in self.starts:  # each summary extends this list
            for index in self._iterate_candidates(start):
                if verdict := self._classify_row(index, start):
                    self.verdicts[index] = verdict
                    self.starts.append(index + 1)
                    break
        return self.verdicts

    def _has_keyword(self, index: int) -> bool:
        """Return whether a row names a statistic."""
        return bool(KEYWORD.search(" ".join(self.get_row(index))))

    def _iterate_candidates(self, start: int) -> Iterator[int]:
        """Yield the rows from `start` that equal the sum above in one column, or resemble it."""
        totals, row_count = np.zeros((2, 1)), len(self.rows)
        edges = chain([start], range(start + MAX_MEAN_GROUP, row_count, WINDOW_SIZE), [row_count])
        for first, stop in pairwise(edges):
            is_missing = np.isnan(self.values[:, first:stop])
            values = np.where(is_missing, 0, self.values[:, first:stop])
            sums, sizes = totals + values.cumsum(axis=1) - values, np.abs(values)
            errors = np.abs(values - sums)
            tolerances = self.resolutions[:, first:stop] / 2 + ROUND_OFF * sizes
            is_match = ((errors <= tolerances) & (errors < sizes)).any(axis=0)
            is_match |= ((errors < CANDIDATE_TOLERANCE * sizes) | is_missing).all(axis=0)
            if first == start:
                means = sums / np.maximum(1, (~is_missing).cumsum(axis=1) - 1)
                is_match |= (np.abs(values - means) <= tolerances).all(axis=0)
                is_match[:1] = True  # one summary often follows another
            yield from (first + np.flatnonzero(is_match | self.is_candidate[first:stop])).tolist()
            totals += values.sum(axis=1, keepdims=True)

    def _classify_row(self, index: int, start: int) -> Verdict:
        """Compare a row with its group, with the groups that enclose it, and with all rows."""
        if not index:
            return Verdict.DATA
        starts = {start, 0} if index in self.foot else {start}
        sizes = np.abs(self.values[:, index - 1 : index + 1])
        if index == start and (self._has_keyword(index) or (sizes[:, 1] >= sizes[:, 0]).any()):
            starts.update(self.starts[-NEIGHBOUR_COUNT:])
        groups = [group for first in starts - {index} if (group := self._compare(index, first))]
        if not groups:
            return Verdict.DATA
        context = self._get_context(index, start)
        verdict = max(_weigh_evidence(comparisons, context) for comparisons in groups)
        # A row that lacks a number is left out in any case.
        return Verdict.CERTAIN if verdict and np.isnan(sizes[:, 1]).any() else verdict

    def _compare(self, index: int, start: int) -> list[Comparison]:
        """Compare each value of a row with the data from `start` down to it."""
        is_data = self.verdicts[start:index] == 0
        groups = [column[is_data & ~np.isnan(column)] for column in self.values[:, start:index]]
        comparisons = map(Comparison, self.values[:, index], self.resolutions[:, index], groups)
        return [each for each in comparisons if len(each.group) and not np.isnan(each.value)]

    def _get_context(self, index: int, start: int) -> Context:
        """Compare a row's text with that of the rows round it."""
        above = range(max(0, index - NEIGHBOUR_COUNT), index)
        neighbours = [self.get_row(other) for other in above if not self.verdicts[other]]
        below = self.get_row(index + 1) if index < self.last_pair else []
        is_unusual = self.grid.is_blank[self.rows[[index - 1, index]] - 1].tolist() == [False, True]
        words: list[str] = []
        for position, text in enumerate(self.get_row(index)):
            column = [get_cell(row, position) for row in neighbours]
            if text in column or is_number_like(text) or is_missing_word(text):
                continue
            words += [word for word in text.split() if word not in " ".join(column).split()]
            is_numeric = all(map(is_number_like, column))
            is_regular = is_numeric or 2 * len(set(column)) <= len(column)
            if all(column) and (text != get_cell(below, position) or not below):
                is_unusual |= is_regular if text else position == 0 or not is_numeric
        previous = " ".join(self.get_row(start - 1) if start else []).split()
        is_at_end = index in (start, self.last_pair)
        return Context(" ".join(words), is_unusual, is_at_end, not set(words).isdisjoint(previous))


def _weigh_evidence(comparisons: list[Comparison], context: Context) -> Verdict:
    """Return the verdict on a row as a summary of one group."""
    # A constant column, such as the year beside a year's subtotal, is no evidence either way.
    varied = [each for each in comparisons if (each.group != each.value).any()]
    row_count = min(int(np.count_nonzero(each.group)) for each in comparisons)
    is_precise = sum(each.count_digits() for each in varied) >= MIN_DIGITS
    is_apart = context.is_unusual or context.is_at_end or context.is_repeated
    keyword = KEYWORD.search(context.label)
    statistic = list(STATISTICS.values())[(keyword.lastindex or 1) - 1] if keyword else None
    if statistic is np.sum:
        # The rounding errors of n printed terms add up to about √n times that of one.
        if all(each.equals(np.sum, len(each.group) ** 0.5) for each in varied):
            return Verdict.CERTAIN
        return Verdict(is_apart or any(each.is_largest() for each in comparisons))
    if statistic and row_count > 1 and all(each.is_near(statistic) for each in comparisons):
        is_match = all(each.equals(statistic) for each in comparisons)
        is_supported = is_apart or (is_precise and row_count >= MIN_GROUP)
        return Verdict.CERTAIN if is_match and is_supported else Verdict(context.is_at_end)
    if len(comparisons) < 2 or not varied or row_count < 2:
        return Verdict(not varied and context.is_repeated)  # the total of a group of one row
    is_series = (all if context.is_unusual else any)(each.continues_series() for each in varied)
    if not is_series and all(each.equals(np.sum) for each in varied):
        # Any one of these may be chance, but two are not.
        clues = [is_apart, is_precise, row_count >= MIN_GROUP and (is_apart or is_precise)]
        clue_count = sum(clues) + (bool(context.label) and not is_precise)
        limit = Verdict.CERTAIN if len(varied) == 2 else bool(context.label)
        return Verdict(min(clue_count, limit))
    is_marked = context.is_at_end or (context.is_unusual and is_precise)
    is_testable = row_count >= MIN_GROUP and len(varied) == 2
    return Verdict(is_marked and is_testable and _is_partial_match(varied))


def _is_partial_match(comparisons: list[Comparison]) -> bool:
    """Return whether a row has a sum in one column, means in both, or outdated sums in both."""
    # A round sum may be the next dose of 1, 2, 3, 4, 10, unless the other column is like a rate.
    has_rate = not all(each.is_largest() for each in comparisons)
    for each in comparisons:
        is_sum = each.equals(np.sum) and each.is_largest() and not each.continues_series()
        if is_sum and (has_rate or each.count_digits() > 1):
            return True
    if all(each.equals(np.mean) for each in comparisons):
        return all(
            abs(each.value - each.group.mean()) <= MEAN_TOLERANCE * each.group.std()
            for each in comparisons
        )
    if any(each.continues_series() for each in comparisons):
        return False
    # A total that missed the rows inserted at one end still adds up the same rows in both columns.
    if not has_rate and set.intersection(*map(Comparison.find_partial_sums, comparisons)):
        return True
    # A grand total is half the sum of the rows above if those include subtotals.
    is_half = all(each.equals(lambda group: group.sum() / 2) for each in comparisons)
    is_grand = (
        is_half and not has_rate and sum(each.count_digits() for each in comparisons) >= MIN_DIGITS
    )
    is_doubling = any(each.is_near(lambda group: 2 * group[-1]) for each in comparisons)
    return not is_doubling and (is_grand or all(each.is_near(np.sum) for each in comparisons))
