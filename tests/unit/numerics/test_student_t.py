"""Critical values of Student's t distribution."""

import pytest
from pytest import approx

from coursekit._numerics.student_t import compute_t_critical
from tests.support.dependencies import import_optional


@pytest.mark.parametrize("dof", [1, 2, 3, 7, 30, 1000, 10**7])
def test_compute_t_critical_matches_scipy(dof):
    distribution = import_optional("scipy.stats").t
    for level in 0.01, 0.5, 0.95, 0.999, 1 - 1e-7:
        expected = distribution.isf((1 - level) / 2, dof)
        assert compute_t_critical(level, dof) == approx(expected, rel=1e-7)


def test_compute_t_critical_matches_printed_tables():
    actual = [round(compute_t_critical(0.95, dof), 3) for dof in (1, 10, 10**6)]
    assert actual == [12.706, 2.228, 1.96]
