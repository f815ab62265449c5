"""Unusual and invalid inputs, through every public function that takes data."""

import numpy as np
import pytest

import coursekit as ck
from tests.support.dependencies import import_optional

X, Y = [1.0, 2, 3, 4, 6], [2.0, 5, 9, 18, 35]
XY_FUNCTIONS = {
    "mse": ck.mse,
    "fit": lambda x, y: ck.fit_polynomial(x, y, 2).coefficients,
    "sweep": lambda x, y: ck.degree_sweep(x, y, 2).validation_mse,
    "k-fold": lambda x, y: ck.degree_sweep(x, y, 1, folds=2).validation_mse,
    "validation": lambda x, y: ck.degree_sweep(X, Y, 2, validation=(x, y)).validation_mse,
    "descent": lambda x, y: ck.gradient_descent(x, y, 0, 0, 0.01, 10),
    "steps": lambda x, y: ck.descent_steps(x, y, 0, 0, 0.01, 10).cost,
    "explorer": lambda x, y: ck.degree_explorer(x, y).render_frame(2).caption,
    "report": lambda x, y: repr(ck.report(x, y)),
    "plot": lambda x, y: ck.plots.curves(x, y).png,
}
X_FUNCTIONS = [
    lambda x: ck.polynomial_features(x, 2),
    ck.Scaler.fit,
    ck.Scaler.fit(X).transform,
    ck.largest_stable_rate,
    ck.fit_polynomial(X, Y, 1).predict,
]
INVALID_VECTORS = [
    [1, 2, np.nan, 4, 6],
    [1, 2, -np.inf, 4, 6],
    [1, 2, None, 4, 6],
    [1, 2, "three", 4, 6],
    np.ma.array(X, mask=[0, 0, 1, 0, 0]),
    np.array(["2020", "2021", "NaT", "2022", "2023"], "datetime64[D]"),
]
each_function = pytest.mark.parametrize("call", XY_FUNCTIONS.values(), ids=XY_FUNCTIONS)


@each_function
def test_check_array_ignores_the_container_and_dtype(call):
    expected = call(X, Y)
    for x, y in [
        (np.array(X, np.int8), np.array(Y, np.uint8)),
        (np.array(X, np.float32), np.reshape(Y, (-1, 1))),
    ]:
        assert np.array_equal(call(x, y), expected)


@each_function
def test_check_array_reads_pandas_by_position(call):
    pd = import_optional("pandas")
    assert np.array_equal(call(pd.Series(X, index=range(5, 0, -1)), pd.DataFrame(Y)), call(X, Y))
    with pytest.raises(ValueError, match=r"\[2\] is"):
        call(pd.Series([1, 2, pd.NA, 4, 6], dtype="Int64"), Y)


@each_function
def test_check_xy_names_the_index_of_an_invalid_value(call):
    for invalid in INVALID_VECTORS:
        with pytest.raises(ValueError, match=r"\b[xXy]\[2\] is"):
            call(invalid, Y)
        with pytest.raises(ValueError, match=r"(y|predicted)\[2\] is"):
            call(X, invalid)


@pytest.mark.parametrize("call", X_FUNCTIONS)
def test_check_array_names_the_index_of_an_invalid_x(call):
    for invalid in INVALID_VECTORS:
        with pytest.raises(ValueError, match=r"[xX]\[2\] is"):
            call(invalid)


@each_function
def test_check_xy_rejects_invalid_shapes_and_types(call):
    for y, message in [
        (Y[:4], "pair up"),
        ([], "empty"),
        ([Y, Y], "one column"),
        ([1j] * 5, "real numbers, not complex"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(X, y)


@each_function
def test_public_functions_leave_their_arguments_unchanged(call):
    x, y = np.array(X), np.array(Y)
    call(x, y)
    assert (x.tolist(), y.tolist()) == (X, Y)


@pytest.mark.parametrize(
    "call",
    [ck.fit_polynomial, ck.degree_sweep, lambda x, y, d: ck.degree_explorer(x, y, max_degree=d)],
)
def test_fits_reject_degrees_and_sizes_past_the_limits(call):
    with pytest.raises(ValueError, match="2 distinct value.*degree 1 at most"):
        call([1, 1, 2, 2], [1, 2, 3, 4], 2)
    for degree in -1, 2.5, "2", True, np.nan, np.inf, 101, 10**400:
        with pytest.raises(ValueError, match="degree must be"):
            call(X, Y, degree)
    with pytest.raises(ValueError, match="past the limit"):
        call(np.arange(10**6), np.arange(10**6), 100)
    for size in 1e200, 1e-200:
        with pytest.raises(ValueError, match="Change its units"):
            call(X, np.array(Y) * size, 1)


def test_check_array_converts_dates_to_decimal_years():
    dates = np.array(["2020-01-01", "2020-07-02", "2022-01-01"], "datetime64[ns]")
    assert ck.polynomial_features(dates, 1).ravel().tolist() == [2020, 2020.5, 2022]
