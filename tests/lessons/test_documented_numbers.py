"""The course's numbers as literals, so that refreshing the notebooks cannot hide a regression."""

import numpy as np

import coursekit as ck

DISTANCE, MINUTES = ck.delivery_orders()
X = ck.polynomial_features(DISTANCE, 2)
SCALER = ck.Scaler.fit(X)
X_SCALED = SCALER.transform(X)
CENTRED_POWERS = ck.polynomial_features(DISTANCE - DISTANCE.mean(), 2)
X_CENTRED = ck.Scaler.fit(CENTRED_POWERS).transform(CENTRED_POWERS)


def round_decimals(values, decimal_count):
    return np.round(values, decimal_count).tolist()


def round_significant(values, digit_count):
    return [float(f"{value:.{digit_count}g}") for value in values]


def test_delivery_orders_match_documented_values():
    assert DISTANCE.tolist() == [2, 4, 6, 8, 10, 12]
    assert MINUTES.tolist() == [11, 21, 35, 53, 75, 101]


def test_gradient_descent_stops_short_of_least_squares_line():
    w, b = ck.gradient_descent(DISTANCE, MINUTES, 0, 0, 0.001, 20_000)
    assert round_decimals([w, b], 4) == [8.9623, -13.3406]
    assert round_decimals(w * DISTANCE + b, 1) == [4.6, 22.5, 40.4, 58.4, 76.3, 94.2]
    assert round_decimals(MINUTES - w * DISTANCE - b, 1) == [6.4, -1.5, -5.4, -5.4, -1.3, 6.8]
    assert round_decimals(ck.fit_polynomial(DISTANCE, MINUTES, 1).coefficients, 3) == [-13.667, 9]


def test_gradient_descent_on_scaled_features_recovers_true_parameters():
    assert X[:, 1].tolist() == [4, 16, 36, 64, 100, 144]
    assert round_decimals([SCALER.mean, SCALER.std], 3) == [[7, 60.667], [3.416, 48.849]]
    w, b = ck.gradient_descent(X_SCALED, MINUTES, [0, 0], 0, 0.1, 5000)
    assert round_decimals(X_SCALED @ w + b, 3) == [11, 21, 35, 53, 75, 101]
    assert round_decimals([*w, b], 2) == [6.83, 24.42, 49.33]
    assert round_decimals(np.append(*SCALER.unscale(w, b)), 3) == [2, 0.5, 5]


def test_gradient_descent_on_centred_features_reverses_order_of_weights():
    w, b = ck.gradient_descent(X_CENTRED, MINUTES, [0, 0], 0, 0.3, 2000)
    assert round_decimals([*w, b], 2) == [30.74, 4.99, 49.33]
    assert round_decimals(X_CENTRED @ w + b, 3) == MINUTES.tolist()


def test_largest_stable_rate_matches_documented_values():
    rates = map(ck.largest_stable_rate, [DISTANCE, X, X_SCALED, X_CENTRED])
    assert round_significant(rates, 4) == [0.03253, 0.0003266, 1.011, 2]


def test_polynomial_features_have_documented_conditioning():
    matrices = [np.column_stack([np.ones(6), features]) for features in (DISTANCE, X, X_SCALED)]
    line, raw, scaled = (np.linalg.cond(A.T @ A) for A in matrices)
    assert (round(line), round(raw), round(scaled, 1)) == (324, 128_692, 93.9)
    correlations = [np.corrcoef(features.T)[0, 1] for features in (X, X_SCALED, X_CENTRED)]
    assert round_decimals(correlations, 3) == [0.979, 0.979, 0]


def test_degree_sweep_with_test_data_matches_documented_errors():
    x, y, x_test, y_test = ck.noisy_quadratic()
    sweep = ck.degree_sweep(x, y, 19, validation=(x_test, y_test))
    degrees, test_errors = [1, 2, 3, 5, 15], sweep.validation_mse
    assert round_decimals(sweep.train_mse[degrees], 3) == [3.846, 0.592, 0.387, 0.368, 0.139]
    assert round_decimals(test_errors[degrees], 3) == [2.988, 1.095, 1.207, 1.256, 5.080]
    assert round_decimals(test_errors[[12, 13]], 3) == [1.447, 1.363]
    assert round_decimals(sweep.train_mse[19], 3) == 0
    assert round_significant([test_errors[19]], 3) == [1.14e5]
    assert sweep.best_degree == 2


def test_degree_sweep_with_leave_one_out_matches_documented_errors():
    x, y, _, _ = ck.noisy_quadratic()
    sweep = ck.degree_sweep(x, y, 19)
    assert round_decimals(sweep.validation_mse[[1, 2, 5, 19]], 3) == [5.056, 0.814, 0.620, np.inf]
    assert round_decimals(sweep.validation_mse[3], 4) == 0.5465
    assert round_significant([sweep.validation_mse[15]], 3) == [5.44e4]
    assert (sweep.best_degree, sweep.simplest_good_degree) == (3, 3)


def test_predict_extrapolates_noisy_quadratic_to_documented_values():
    x, y, _, _ = ck.noisy_quadratic()
    assert round(ck.fit_polynomial(x, y, 2).predict(4, extrapolate=True), 2) == 5.87
    assert round(ck.fit_polynomial(x, y, 15).predict(4, extrapolate=True), -4) == -110_000


def test_degree_sweep_on_auto_mpg_matches_published_errors():
    x, y = ck.auto_mpg()
    assert (len(x), x.sum(), round(y.sum(), 1)) == (392, 40952, 9190.8)
    sweep = ck.degree_sweep(x, y, 10)
    expected = [24.2315, 19.2482, 19.3350, 19.4244, 19.0332]
    assert round_decimals(sweep.validation_mse[1:6], 4) == expected
    assert (sweep.best_degree, sweep.simplest_good_degree) == (7, 2)


def test_fit_polynomial_on_mauna_loa_matches_documented_forecasts():
    x, y = ck.mauna_loa_co2()
    assert x.tolist() == list(range(1959, 2002)) and round(y[-1], 1) == 370.9
    models = [ck.fit_polynomial(x[x <= 1990], y[x <= 1990], degree) for degree in (1, 2, 8)]
    forecasts = [model.predict(2001, extrapolate=True) for model in models]
    assert round_decimals(forecasts, 1) == [365.4, 377.0, -555.8]
    assert round_decimals(ck.degree_sweep(x, y, 6).train_mse[6], 4) == 0.2037
