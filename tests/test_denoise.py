import pickle
import random

import oracles
import pytest
import sympy

import freemoments as fm
from freemoments import Scalar
from freemoments.exact.vectors import dot


def random_law(rng, least=-4):
    points = rng.sample(range(least, least + 9), 3)
    return fm.atoms(zip(points, ["1/2", "1/3", "1/6"], strict=True))


@pytest.mark.parametrize("channel", ["additive", "multiplicative"])
@pytest.mark.parametrize("seed", range(5))
def test_against_the_definition(seed, channel):
    rng, degree = random.Random(seed), 2 if channel == "multiplicative" else 3
    signal, noise = random_law(rng, 1), random_law(rng, -3)
    cumulants = {
        x: [c.to_fraction() for c in law.cumulants(6)]
        for x, law in zip("sz", (signal, noise), strict=True)
    }
    words = {"sz": 1} if channel == "multiplicative" else {"s": 1, "z": 1}
    moments = [
        oracles.polynomial_moment(words, order, cumulants) for order in range(2 * degree + 1)
    ]
    powers = [[""]]
    for _ in range(degree):
        powers.append([word + more for word in powers[-1] for more in words])
    right = [sum(oracles.word_trace("s" + word, cumulants) for word in own) for own in powers]
    expected = oracles.least_squares(
        [moments[p : p + degree + 1] for p in range(degree + 1)], right
    )
    error = oracles.word_trace("ss", cumulants) - sum(
        c * r for c, r in zip(expected, right, strict=True)
    )
    best = fm.denoise(signal, noise, degree, channel=channel)
    assert (list(best.rhs), list(best.coefficients), best.mmse) == (right, expected, error)
    if noise.moment(1):
        again = fm.denoise(None, noise, degree, observed=best.observed, channel=channel)
        assert (again.coefficients, again.mmse) == (best.coefficients, best.mmse)


@pytest.mark.parametrize("noise", ["marchenko_pastur(q)", "semicircle(v)"])
def test_the_right_side_is_a_mixed_moment(noise):
    s, z = fm.parse_law("free_poisson(t, 2)"), fm.parse_law(noise)
    assert list(fm.denoise(s, z, 8, solve=False).rhs) == [
        (s * (s + z) ** p).moment(1) for p in range(9)
    ]
    right = fm.denoise(s, z, 6, channel="multiplicative", solve=False).rhs
    assert list(right) == [(s * (s * z) ** p).moment(1) for p in range(7)]


@pytest.mark.parametrize("alpha", ["9/4", "2", "3/7"])
def test_setting_before_and_after_solving_agree(alpha):
    values = {"alpha": alpha, "Delta": "2/3"}
    laws = "centered_wishart(alpha)", "semicircle(Delta)"
    after, before = fm.denoise(*laws, 5), fm.denoise(*laws, 5, set=values)
    assert [c.subs(values) for c in (*after.coefficients, after.mmse)] == [
        *before.coefficients,
        before.mmse,
    ]
    assert after.subs(values).coefficients == before.coefficients


def test_a_singular_matrix_gives_the_lowest_degree_and_says_so():
    best = fm.denoise("atoms(1: 1/4, 2: 1/4, 7: 1/2)", "atoms(3: 1)", 5)
    assert (best.coefficients, best.mmse) == ((-3, 1, 0, 0, 0, 0), 0)
    assert "only 3 atoms" in best.to_text()


def test_degree_zero_is_the_mean():
    best = fm.denoise("bernoulli(p)", "semicircle(1)", 0)
    assert (best.coefficients, best.mmse) == ((Scalar("p"),), Scalar("p*(1-p)"))


def test_one_object_may_be_both_laws():
    law = fm.semicircle(1)
    best = pickle.loads(pickle.dumps(fm.denoise(law, law, 2)))
    assert best(4) == 2
    assert "--let" not in best.to_text()


def test_orthogonal_polynomials():
    law = fm.centered_wishart("alpha") + fm.semicircle("Delta")
    moments, polynomials = (Scalar(1), *law.moments(8)), fm.orthogonal_polynomials(law, 4)
    determinants = fm.hankel_determinants(law, 4)
    for k in range(1, 5):
        products = [dot(polynomials[k], moments[j:]) for j in range(k + 1)]
        assert products == [0] * k + [determinants[k] / determinants[k - 1]]
    assert fm.recurrence(fm.gaussian(), 5).b == (1, 1, 2, 3, 4)


def test_hankel_determinants_of_numbers_that_are_no_law():
    moments = [1, 0, 0, 1, 2, 3, 4]
    expected = [sympy.Matrix(k, k, lambda i, j: moments[i + j]).det() for k in range(1, 5)]
    assert list(fm.hankel_determinants(fm.from_moments(moments[1:]), 3)) == expected
