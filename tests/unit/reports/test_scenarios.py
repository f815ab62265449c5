"""`ck.report` on the kinds of data that people bring, over seeded samples."""

import pytest

from tests.support.scenarios import SCENARIOS, compute_mean_score

SAMPLE_COUNT = 150


@pytest.mark.slow
@pytest.mark.parametrize("name", SCENARIOS)
def test_report_scores_within_the_limits_of_each_scenario(name):
    scenario = SCENARIOS[name]
    assert scenario.minimum <= compute_mean_score(scenario.trial, SAMPLE_COUNT) <= scenario.maximum
