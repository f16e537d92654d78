"""Resultants, and the roots of a polynomial in one parameter."""

from __future__ import annotations

from fractions import Fraction

from flint import fmpq, fmpq_poly

from freemoments.exact.polynomials import split_fraction
from freemoments.exact.ring import Native
from freemoments.exact.scalar import Scalar, from_native, symbol
from freemoments.exact.vectors import common_ring

__all__ = ["complex_roots", "derivative", "norm", "resultant"]


def resultant(first: Scalar, second: Scalar, name: str) -> Scalar:
    """Eliminate a parameter from the numerators of two values.

    >>> resultant(Scalar("x^2 - a"), Scalar("x - b"), "x")
    -a + b**2
    """
    ring = common_ring([first, second, symbol(name)])
    assert ring is not None
    left, right = (split_fraction(value)[0]._in(ring)[0] for value in (first, second))
    return from_native(ring, left.resultant(right, ring.index[name]))


def derivative(polynomial: Scalar, name: str) -> Scalar:
    """Differentiate a polynomial by a parameter that is not under a root."""
    ring = common_ring([polynomial, symbol(name)])
    assert ring is not None
    return from_native(ring, polynomial._in(ring)[0].derivative(ring.index[name]))


def norm(polynomial: Scalar) -> Scalar:
    """Multiply a polynomial by its conjugates, which leaves no root of a number in it."""
    while (ring := (polynomial := polynomial._trimmed())._ring) is not None and ring.roots:
        polynomial *= from_native(ring, 2 * polynomial._top.subs({0: 0}) - polynomial._top)
    return polynomial


def _rational(ball_part: Native) -> Native:
    mantissa, exponent = ball_part.man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _refined(factor: Native, ball: Native, bits: int) -> Native:
    """Bisect a ball that holds exactly one root, which is simple and irrational."""
    centre, radius = _rational(ball.mid()), _rational(ball.rad())
    is_rising = factor(centre + radius) > 0
    while radius * 2**bits > abs(centre):
        radius /= 2
        centre += -radius if (factor(centre) > 0) == is_rising else radius
    return centre


def complex_roots(polynomial: Scalar, bits: int) -> list[tuple[Fraction, Fraction]]:
    """List the distinct roots of a rational polynomial in one parameter, as pairs ``(x, y)``.

    A real root has ``y == 0``; it is exact if rational, and else right to ``bits`` leading bits.
    The others are only located roughly.
    """
    polynomial = polynomial._trimmed()
    if polynomial._ring is None:
        return []
    by_power = {int(power): number for (power,), number in polynomial._top.terms()}
    dense: Native = fmpq_poly([by_power.get(power, 0) for power in range(max(by_power) + 1)])
    roots = []
    for factor, _ in dense.factor()[1]:
        if factor.degree() == 1:
            roots.append((-factor[0] / factor[1], fmpq()))
            continue
        for ball, _ in factor.complex_roots():
            if ball.imag.is_zero():
                roots.append((_refined(factor, ball.real, bits), fmpq()))
            else:
                roots.append((_rational(ball.real.mid()), _rational(ball.imag.mid())))
    return [(Fraction(int(x.p), int(x.q)), Fraction(int(y.p), int(y.q))) for x, y in roots]
