"""The analyses of variance against statsmodels, on unbalanced data."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from causelab.app.analysis.stats import anova
from causelab.app.analysis.stats.result import TooFewData


def columns(frame, names):
    return {name: frame[name].to_numpy() for name in names}


def repeated(frame, between, within, effect):
    factors = columns(frame, between), columns(frame, within)
    return anova.repeated(frame.y.to_numpy(), frame.person.to_numpy(), *factors, effect)


def term(effect):
    return ":".join(f"C({name}, Sum)" for name in effect)


def type_three(frame, formula):
    return anova_lm(ols(formula, frame).fit(), typ=3)


def mixed_frame(people=37):
    rng = np.random.default_rng(1)
    groups = rng.choice(3, people, p=[0.5, 0.3, 0.2])
    rows = [
        (p, g, u, v, rng.normal(base + 0.3 * g * u + 0.2 * v, 1 + u))
        for p, (g, base) in enumerate(zip(groups, rng.normal(size=people), strict=True))
        for u in range(3)
        for v in range(2)
    ]
    return pd.DataFrame(rows, columns=["person", "g", "u", "v", "y"])


@pytest.mark.parametrize("effect", ["a", "b", "c", "ab", "bc", "abc"])
def test_factorial_is_type_three(effect):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.choice(3, 150, p=[0.5, 0.3, 0.2])})
    frame["b"], frame["c"] = rng.random(150) < 0.4 + 0.1 * frame.a, rng.choice(2, 150)
    frame["y"] = rng.normal(frame.a * 0.4 + frame.b * frame.c)
    table = type_three(frame, "y ~ C(a, Sum) * C(b, Sum) * C(c, Sum)")
    expected, error = table.loc[term(effect)], table.loc["Residual"]

    result = anova.factorial(frame.y.to_numpy(), columns(frame, "abc"), effect)

    assert (result.statistic, result.p) == pytest.approx((expected.F, expected["PR(>F)"]))
    assert result.df == (expected.df, error.df)
    assert result.effect.value == pytest.approx(expected.sum_sq / (expected.sum_sq + error.sum_sq))


@pytest.mark.parametrize("effect", ["u", "v", "uv"])
def test_repeated_measures(effect):
    frame = mixed_frame()
    expected = AnovaRM(frame, "y", "person", ["u", "v"]).fit().anova_table.loc[":".join(effect)]
    assert repeated(frame, "", "uv", effect).statistic == pytest.approx(expected["F Value"])


def test_greenhouse_geisser_shrinks_the_degrees_of_freedom():
    frame = mixed_frame()
    covariance = frame.pivot_table("y", "person", "u").cov().to_numpy()
    centre = np.eye(3) - 1 / 3
    roots = np.linalg.eigvalsh(centre @ covariance @ centre)
    epsilon = roots.sum() ** 2 / (2 * np.sum(roots**2))

    result = repeated(frame, "", "u", "u")

    assert epsilon < 0.98
    assert result.df == pytest.approx((2 * epsilon, 72 * epsilon))
    assert result.p == pytest.approx(stats.f.sf(result.statistic, *result.df))


def test_mixed_between_effect_is_tested_on_each_persons_mean():
    frame = mixed_frame()
    means = frame.groupby(["person", "g"], as_index=False).y.mean()
    expected = type_three(means, "y ~ C(g, Sum)").loc[term("g")]
    assert repeated(frame, "g", "uv", "g").p == pytest.approx(expected["PR(>F)"])


@pytest.mark.parametrize("effect", ["u", "ug"])
def test_mixed_within_effects(effect):
    frame = mixed_frame().query("v == 0")
    codes = {"u": np.eye(3)[:, :2] - np.eye(3)[:, 2:]}
    u, g = codes["u"][frame.u], codes["u"][frame.g]
    frame = frame.assign(u0=u[:, 0], u1=u[:, 1], g0=g[:, 0], g1=g[:, 1])
    fit = ols("y ~ C(person) + u0 + u1 + (u0 + u1):(g0 + g1)", frame).fit()
    tested = {"u": "u0, u1", "ug": "u0:g0, u0:g1, u1:g0, u1:g1"}[effect]
    assert repeated(frame, "g", "u", effect).statistic == pytest.approx(fit.f_test(tested).fvalue)


@pytest.mark.parametrize("effect", ["u", "v", "uv"])
def test_incomplete_design_where_each_person_has_three_of_nine_cells(effect):
    rng = np.random.default_rng(2)
    squares = list(permutations(range(3)))
    rows = [
        (p, u, v, rng.normal(base + 0.4 * u))
        for p, base in enumerate(rng.normal(0, 2, 41))
        for u, v in enumerate(squares[rng.integers(6)])
    ]
    frame = pd.DataFrame(rows, columns=["person", "u", "v", "y"])
    table = type_three(frame, "y ~ C(person) + C(u, Sum) * C(v, Sum)")

    result = repeated(frame, "", "uv", effect)

    assert result.statistic == pytest.approx(table.F[term(effect)])
    assert result.df == (table.df[term(effect)], table.df["Residual"])


def test_a_person_with_a_missing_answer_is_left_out_and_counted():
    frame = mixed_frame()
    result = repeated(frame.iloc[1:], "g", "uv", "u")
    assert result.statistic == pytest.approx(repeated(frame.iloc[6:], "g", "uv", "u").statistic)
    assert (result.n, "Leaves out 1" in result.note) == (36, True)


@pytest.mark.parametrize(
    ("y", "a", "b", "words"),
    [
        ([1, 2, 3, 4], [0, 0, 1, 1], [0, 1, 0, 1], "more than one person"),
        ([1, 2, 3, 4], [0, 0, 1, 1], [0, 1, 0, 0], "no data"),
        ([0.1] * 8, [0, 0, 1, 1] * 2, [0, 1] * 4, "do not vary"),
        ([], [], [], "no data"),
    ],
)
def test_thin_data_get_words(y, a, b, words):
    with pytest.raises(TooFewData, match=words):
        anova.factorial(np.array(y, float), {"a": np.array(a), "b": np.array(b)}, "a")


def test_eta_squared_interval_covers_the_true_effect():
    rng, group = np.random.default_rng(3), np.repeat([0, 1, 2], 20)
    true = np.var(group * 0.5) / (np.var(group * 0.5) + 1)
    intervals = [
        anova.factorial(rng.normal(group * 0.5), {"g": group}, "g").effect.interval()
        for _ in range(500)
    ]
    assert np.mean([low <= true <= high for low, high in intervals]) == pytest.approx(
        0.95, abs=0.03
    )
