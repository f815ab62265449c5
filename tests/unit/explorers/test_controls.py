"""Validation and labels of a control's values."""

import numpy as np
import pytest

from coursekit.explorers.controls import Control


@pytest.mark.parametrize(
    "values, expected",
    [
        (np.arange(-0.3, 0.15, 0.1), ["-0.3", "-0.2", "-0.1", "0", "0.1"]),
        ([-1.0, 0.001, 1.0], ["-1", "0.001", "1"]),
        ([1e-12, 1, 10_000], ["1e-12", "1", "10000"]),
        ([2024.0001, 2024.0002], ["2024.0001", "2024.0002"]),
        (["even", "Chebyshev"], ["even", "Chebyshev"]),
    ],
)
def test_control_labels_are_short_and_distinct(values, expected):
    assert Control("a", values).labels == expected


def test_control_matches_start_despite_round_off():
    values = np.arange(0, 1, 0.1)
    assert 0.3 not in values
    assert Control("a", values, start=0.3).initial_index == 3


def test_control_to_dict_replaces_underscores_in_name():
    actual = Control("learning_rate", [0.1, 1], start=1).to_dict()
    assert actual == {"name": "learning rate", "labels": ["0.1", "1"], "initial_index": 1}


@pytest.mark.parametrize(
    "values, start, message",
    [
        (5, None, "a must be a list of values.* not 5"),
        ("abc", None, "a must be a list of values"),
        ([], None, "from 1 to"),
        (range(10**12), None, "100,000 values"),
        ([[1, 2]], None, "a number or a string, not list"),
        (np.array([0], "M8[ns]"), None, "a number or a string, not datetime64"),
        ([1, 2], 3, "3 is not one of the values of a, which run from 1 to 2"),
    ],
)
def test_control_rejects_invalid_values(values, start, message):
    with pytest.raises(ValueError, match=message):
        Control("a", values, start)
