"""The unit and the scale of x, from the fit to `predict`."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck
from coursekit._predictor import Predictor
from coursekit._units import to_decimal_years

DAY_COUNTS = np.arange(500.0)


@pytest.mark.parametrize("start", ["2023-12-01", "2024-12-01", "2099-12-01", "1999-06-01"])
def test_fit_polynomial_is_exact_in_elapsed_time_across_a_leap_year(start):
    dates = np.datetime64(start) + np.arange(500)
    assert ck.fit_polynomial(dates, DAY_COUNTS, 1).predict(dates) == approx(DAY_COUNTS, abs=1e-7)
    sweep = ck.degree_sweep(dates[::2], DAY_COUNTS[::2], 1, validation=(dates, DAY_COUNTS))
    assert sweep.validation_mse[1] < 1e-14


def test_inverse_transform_inverts_transform():
    years = to_decimal_years(np.datetime64("2023-12-01") + np.arange(500))
    dated = Predictor.from_data(np.datetime64("2023-12-01"), years)
    logged = Predictor(dated.unit, dated.x_range, log_offset=0.5)
    for predictor in dated, logged:
        transformed = predictor.transform(years)
        assert (transformed != years).any()
        assert predictor.inverse_transform(transformed) == approx(years, rel=1e-14)


def test_predict_accepts_a_date_for_a_model_of_plain_years():
    model = ck.fit_polynomial([2020, 2021, 2022], [0, 10, 20], 1)
    assert model.predict("2020-07-02") == approx(5)


def test_predict_rejects_a_value_of_another_unit():
    model = ck.fit_polynomial([0, 3600, 7200], [0, 1, 2], 1)
    with pytest.raises(ValueError, match="x is '01:00', not a finite number"):
        model.predict("01:00")
