"""`polynomial_features` and `Scaler`."""

import numpy as np
import pytest
from pytest import approx

import coursekit as ck

X = ck.polynomial_features(range(1, 11), 2)


def test_polynomial_features_does_not_overflow_on_integers():
    assert ck.polynomial_features([2020], 6)[0, -1] == approx(2020**6)
    with pytest.raises(ValueError, match="too large"):
        ck.polynomial_features([1e9], 40)


def test_scaler_constructor_names_the_fit_method():
    with pytest.raises(ValueError, match=r"ck\.Scaler\.fit\(X\)"):
        ck.Scaler(X)


@pytest.mark.parametrize("constant", [0, 0.1, 1e300])
def test_transform_maps_a_constant_column_to_zero(constant):
    table = np.column_stack([X[:, 0], np.full(10, constant)])
    scaled = ck.Scaler.fit(table).transform(table)
    assert (scaled[:, 1] == 0).all() and scaled[:, 0].std() == approx(1)


def test_fit_treats_variation_by_round_off_as_constant():
    assert ck.Scaler.fit([0.1 + 0.2, 0.3, 0.3]).transform(0.31) == approx(0.01)
    assert ck.Scaler.fit(1.7e9 + np.array([0, 0.001])).transform(1.7e9) == approx(-1, rel=1e-3)


def test_transform_uses_the_training_statistics():
    scaler = ck.Scaler.fit([[0, 10], [2, 30]])
    assert scaler.transform([3, 0]) == approx([2, -2])
    with pytest.raises(ValueError, match="fitted to 2 column"):
        scaler.transform([[1], [2]])


def test_unscale_preserves_predictions():
    scaler = ck.Scaler.fit(X)
    w, b = scaler.unscale([3, -4], 7)
    assert X @ w + b == approx(scaler.transform(X) @ [3, -4] + 7)
    assert ck.Scaler.fit([1, 5]).unscale(4, 1) == approx((2, -5))
