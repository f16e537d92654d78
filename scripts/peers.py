"""The benchmark's problems as one would solve them directly, in Sage, or in SymPy."""

from fractions import Fraction
from functools import cache
from importlib import import_module

import flint
import sympy
from sympy.polys.ring_series import rs_series_inversion, rs_series_reversion


def direct_partitions(size):
    @cache
    def of(first, last):
        if first > last:
            return [()]
        found = [((first,), *rest) for rest in of(first + 1, last)]
        for second in range(first + 1, last + 1):
            for block, *rest in of(second, last):
                found += [((first, *block), *inside, *rest) for inside in of(first + 1, second - 1)]
        return found

    return of(1, size)


# In each system, z M(z) and z / C(z) are inverse series.


def direct_round_trip(moments):
    order, cap = len(moments), flint.ctx.cap
    flint.ctx.cap = order + 2

    def series(values):
        return flint.fmpq_series(values, prec=order + 2)

    def listed(values):
        return (values.coeffs() + [0] * order)[1 : order + 1]

    try:
        given = series([0, 1, *(flint.fmpq(m.numerator, m.denominator) for m in moments)])
        cumulants = listed(series(given.reversion().coeffs()[1:]).inv())
        back = series([0, *series([1, *cumulants]).inv().coeffs()]).reversion()
        return cumulants, listed(series(back.coeffs()[1:]))
    finally:
        flint.ctx.cap = cap


@cache
def _sage():
    import_module("sage.all__sagemath_flint")
    return import_module("sage.all__sagemath_modules")


def sage_round_trip(moments):
    order, sage = len(moments), _sage()
    ring = sage.PolynomialRing(sage.QQ, "z")
    given = ring([0, 1, *map(sage.QQ, moments)])
    series = given.revert_series(order + 2).shift(-1).inverse_series_trunc(order + 1)
    back = series.inverse_series_trunc(order + 1).shift(1).revert_series(order + 2)
    return series.padded_list(order + 1)[1:], back.padded_list(order + 2)[2:]


def sympy_round_trip(moments):
    order = len(moments)
    ring, z = sympy.ring("z", sympy.QQ)
    given = z + sum(sympy.QQ(m.numerator, m.denominator) * z**k for k, m in enumerate(moments, 2))
    series = rs_series_inversion(rs_series_reversion(given, z, order + 2, z) // z, z, order + 1)
    back = rs_series_reversion(z * rs_series_inversion(series, z, order + 1), z, order + 2, z)
    cumulants = [series.coeff(z**k) for k in range(1, order + 1)]
    return cumulants, [ring(back).coeff(z**k) for k in range(2, order + 2)]


def _lagrange(moments, one, divide):
    """The coefficient of z^n in M^(1-n), by Miller's recurrence for a power, over 1 - n."""
    order, power = len(moments), [one]
    for k in range(1, order + 1):
        terms = (((2 - order) * j - k) * moments[j - 1] * power[k - j] for j in range(k, 0, -1))
        power.append(divide(sum(terms), k))
    return divide(power[order], 1 - order)


def direct_cumulant(order):
    context = flint.fmpz_mpoly_ctx.get(("m", order), "lex")
    return _lagrange(context.gens(), context.constant(1), lambda value, k: value / k)


def sage_cumulant(order):
    ring = _sage().PolynomialRing(_sage().QQ, order, "m")
    return _lagrange(ring.gens(), ring(1), lambda value, k: value / k)


def polynomial_system(denoiser):
    """The Hankel system, in s = sqrt(alpha) and d = Delta."""
    context = flint.fmpz_mpoly_ctx.get(("s", "d"), "lex")
    s = sympy.Symbol("s", positive=True)

    @cache
    def convert(value):
        polynomial = sympy.Poly(value.to_sympy().subs("alpha", s**2), s, sympy.Symbol("Delta"))
        return context.from_dict({powers: int(c) for powers, c in polynomial.terms()})

    return [list(map(convert, row)) for row in denoiser.hankel], list(map(convert, denoiser.rhs))


def bareiss(matrix, right):
    rows, size, previous = [[*row, b] for row, b in zip(matrix, right, strict=True)], len(right), 1
    for k, top in enumerate(rows):
        for row in rows[k + 1 :]:
            row[k + 1 :] = [
                (top[k] * row[j] - row[k] * top[j]) / previous for j in range(k + 1, size + 1)
            ]
        previous = top[k]
    numerators = [rows[-1][size]]
    for k in range(size - 2, -1, -1):
        known = sum(a * x for a, x in zip(rows[k][k + 1 : size], numerators, strict=True))
        numerators.insert(0, (previous * rows[k][size] - known) / rows[k][k])
    return numerators, previous


def read_bareiss(solution):
    numerators, determinant = solution
    return [Fraction(int(value(3, 2)), int(determinant(3, 2))) for value in numerators]


def sage_solver(matrix, right):
    sage = _sage()
    ring = sage.PolynomialRing(sage.QQ, "s,d")

    def convert(value):
        return ring({tuple(map(int, powers)): int(c) for powers, c in value.terms()})

    rows, column = [list(map(convert, row)) for row in matrix], list(map(convert, right))
    return lambda: sage.matrix(ring, rows).solve_right(sage.vector(ring, column))
