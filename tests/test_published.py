"""Values from the OEIS, from Semerjian's paper, and from separate programs, through the commands."""

import pytest

from freemoments import Scalar

EXAMPLE = '--signal "centered_wishart(alpha)" --noise "semicircle(Delta)"'
POINT = "--set alpha=4 --set Delta=1/2"
SMALL = "--finite --set n=8 --set r=4 --set Delta=1/2"
GRAPHS = "equivariant --group permutation --degree"
SEMICIRCLES = '--let "a=semicircle(1)" --let "b=semicircle(1)"'


@pytest.mark.parametrize(
    ("line", "key", "values"),
    [
        # OEIS A350499, A000699, A001263, A062993, A027307 and A035309.
        (
            'cumulants "generic_moments()" --order 3',
            "cumulants",
            "mu_1, mu_2-mu_1^2, mu_3-3*mu_1*mu_2+2*mu_1^3",
        ),
        (
            "cumulants gaussian --order 14",
            "cumulants",
            "0, 1, 0, 1, 0, 4, 0, 27, 0, 248, 0, 2830, 0, 38232",
        ),
        (
            'moments "marchenko_pastur(q)" --order 4',
            "moments",
            "1, 1+q, 1+3*q+q^2, 1+6*q+6*q^2+q^3",
        ),
        (
            'moments "marchenko_pastur(1)*marchenko_pastur(1)" --order 8',
            "moments",
            "1, 3, 12, 55, 273, 1428, 7752, 43263",
        ),
        (
            f'moments "a*b+b*a" {SEMICIRCLES} --order 12',
            "moments",
            "0, 2, 0, 10, 0, 66, 0, 498, 0, 4066, 0, 34970",
        ),
        ('expect "Tr(A^8)" --let A=gue', "value", "14*n^5 + 70*n^3 + 21*n"),
        # The rest were computed from the definitions by separate programs.
        (f"denoise {EXAMPLE} --degree 5 {POINT}", "rhs", "0, 1, 2, 7, 21, 285/4"),
        (f"denoise {EXAMPLE} --degree 5 {POINT}", "mmse", "18833441/98654067"),
        (
            'denoise --channel multiplicative --signal "atoms(1: 1/2, 3: 1/2)" '
            '--noise "marchenko_pastur(1/2)" --degree 2',
            "coefficients",
            "1, 10/13, -1/13",
        ),
        (f"{GRAPHS} 4 --x rademacher --b gaussian {POINT}", "mmse", "20213/103727"),
        (f"{GRAPHS} 4 --x rademacher --b rademacher {POINT}", "mmse", "170360073/936879626"),
        (
            f"{GRAPHS} 5 --x rademacher --b rademacher {POINT}",
            "mmse",
            "69740631734441005377/427939305938283503029",
        ),
        (f"{GRAPHS} 6 --x rademacher --b gaussian {POINT}", "mmse", "898461324209/4710048578339"),
        (f"{GRAPHS} 3 --x rademacher --b rademacher {SMALL}", "mmse", "2883447/13345298"),
        (
            f"equivariant --group orthogonal --degree 3 {SMALL}",
            "mmse",
            "265488213750041/978843396837008",
        ),
        (
            f"equivariant --group orthogonal --scalar --degree 3 {SMALL}",
            "mmse",
            "821519145/3023510968",
        ),
        ('expect "Tr(A^8)" --let A=goe', "value", "14*n^5 + 93*n^4 + 374*n^3 + 690*n^2 + 509*n"),
        (
            'expect "Tr(A^3)" --let A=real_wishart',
            "value",
            "n*r*(n^2 + r^2 + 3*n*r + 3*n + 3*r + 4)",
        ),
    ],
)
def test_exact_values(data, line, key, values):
    found = data(line)[key]
    assert list(map(Scalar, found if isinstance(found, list) else [found])) == list(
        map(Scalar, values.split(","))
    )


@pytest.mark.parametrize(
    ("line", "key", "expected"),
    [
        ("partitions 12 --count", "count", 208012),
        ("graphs --degree 5 --no-inversion", "counts", [5, 26, 121, 563, 2588]),
        ("graphs --degree 6 --no-loops", "counts", [1, 1, 4, 8, 26, 62]),
        ("graphs --degree 5 --diagonal", "counts", [2, 6, 15, 42, 109]),
        (
            f"fluctuations --order 3 {POINT}",
            "covariance",
            [["3", "8", "75/2"], ["8", "41", "168"], ["75/2", "168", "765"]],
        ),
    ],
)
def test_counts_and_matrices(data, line, key, expected):
    assert data(line)[key] == expected


def test_the_cubic_denoiser(data):
    a, d = Scalar("alpha"), Scalar("Delta")
    u, root = 1 + d, a.sqrt()
    tops = [
        -root * d * u**2 * (u**2 + a),
        u**2 * (u**3 + 2 * a * d * (2 - d)),
        root * d * (u**3 + 2 * a),
        a * d * (d**2 - 1),
        d * u**2 * (u**3 + 2 * a * d),
    ]
    bottom = u**6 + 3 * a * d * u**3 + a**2 * d * (1 + d**2)
    found = data(f"denoise {EXAMPLE} --degree 3")
    assert [Scalar(text) * bottom for text in [*found["coefficients"], found["mmse"]]] == tops


def test_the_cubic_multigraph_estimator(data):
    found = data(f"{GRAPHS} 3 --b rademacher {POINT}")
    assert found["mmse"] == "2655/13502"
    assert [(term["edges"], term["coefficient"], term["n_power"]) for term in found["terms"]] == [
        ([[0, 1]], "12261/27004", "0"),
        ([[0, 2], [1, 2]], "1820/6751", "0"),
        ([[0, 2], [1, 3], [2, 3]], "-240/6751", "0"),
        ([[0, 1]] * 3, "177/13502", "1"),
    ]


def test_the_limit_with_a_narrow_gap(data):
    found = data(f"babp {EXAMPLE} --set alpha=4 --set Delta=1/10 --at 2 --digits 25")
    assert found["support"] == [
        ["-1.061245502363063988795415", "0.02495283551670233412245388"],
        ["0.1029902547858692483431932", "4.033302412060492406329768"],
    ]
    assert (found["mmse"], found["atoms"]) == ("0.04268044786528457938556574", [])
    point = {
        "at": "2",
        "density": "0.06508856277934876226365655",
        "denoiser": "1.919842843349741379802331",
    }
    assert found["points"] == [point]
