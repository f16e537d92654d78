"""Large rational Hankel systems: Euclid's algorithm modulo primes, then an exact certificate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from flint import fmpq_poly, fmpz, fmpz_poly, nmod, nmod_poly

from freemoments.exact.ring import Native
from freemoments.exact.scalar import Scalar

__all__ = ["solve_modular"]


def _primes() -> Iterator[int]:
    for candidate in range(2**62 - 1, 2**61, -2):
        if fmpz(candidate).is_prime():
            yield candidate


def _solve_modulo(series: Native, right: Native, size: int) -> tuple[Native, Native] | None:
    """Return the solution and the determinant (up to a sign that depends on ``size`` alone).

    ``series`` lists the moments from the power ``2*size`` down, and has constant term 1. Modulo
    ``x**(2*size + 1)``, each remainder is ``series`` times an orthogonal polynomial; the last two
    of these give the inverse of the matrix, by the Christoffel-Darboux formula.
    """
    older, remainder = nmod_poly([1], series.modulus()).left_shift(2 * size + 1), series
    leading = nmod(1, series.modulus())
    for _ in range(size):
        if not remainder:
            return None
        leading *= remainder.leading_coefficient()
        older, remainder = remainder, older % remainder
    if older.degree() != size + 1:
        return None
    inverse = series.inverse_series_trunc(size + 1)
    lower, upper = older.mul_low(inverse, size + 1), remainder.mul_low(inverse, size + 1)
    solution = upper * lower.mul_low(right, size) - lower * upper.mul_low(right, size)
    return solution.right_shift(size) * (-1) ** size, leading**2 / older.leading_coefficient()


def _determinant_denominator(moments: Sequence[Native], size: int) -> tuple[Native, int, Native]:
    """Return ``T``, ``e`` and ``L`` such that ``T**e * L**size`` times any minor is an integer."""
    growth, rest = fmpz(1), fmpz(1)
    for k, moment in enumerate(moments[1:7], 1):
        left = (moment**2 * growth**k).q
        growth *= left.root(k) if left.root(k) ** k == left else left if k < 3 else 1
    for k, moment in enumerate(moments):
        rest = rest.lcm((moment * growth ** (k // 2)).q)
    return growth, size * (size - 1) // 2, rest


def _combine(residues: Sequence[tuple[Native, int]]) -> tuple[list[Native], Native]:
    """Chinese remaindering of whole polynomials, to the integers nearest zero."""
    modulus = prod((prime for _, prime in residues), start=fmpz(1))
    layer = [
        (fmpz_poly(list(map(int, (residue / nmod(modulus // prime, prime)).coeffs()))), fmpz(prime))
        for residue, prime in residues
    ]
    while len(layer) > 1:
        pairs = zip(layer[::2], layer[1::2], strict=False)
        layer = [(a * q + b * p, p * q) for (a, p), (b, q) in pairs] + layer[len(layer) & ~1 :]
    half = modulus // 2
    return [(number + half) % modulus - half for number in layer[0][0].coeffs()], modulus


def solve_modular(
    moments: Sequence[Scalar], right: Sequence[Scalar]
) -> tuple[list[Scalar], Scalar] | None:
    """Return numerators and their common denominator, or ``None`` if a leading minor may be zero.

    The matrix is invertible modulo a prime, hence invertible, and the answer is returned only after
    it has been multiplied back exactly.
    """
    size = len(right)
    series = fmpq_poly([0, 0, *(moment._top for moment in reversed(moments))])
    column = fmpq_poly([value._top for value in reversed(right)])
    integer_series, integer_column = series.numer(), column.numer()
    growth, exponent, rest = _determinant_denominator([moment._top for moment in moments], size)
    residues: list[tuple[Native, int]] = []
    determinant, modulus, failures, spare, settled = fmpz(), fmpz(1), 0, 4, 0
    for prime in _primes():
        scale, column_scale = nmod(series.denom(), prime), nmod(column.denom(), prime)
        solved = None
        if scale and column_scale:
            reduced = nmod_poly(integer_series, prime) / scale + 1
            solved = _solve_modulo(reduced, nmod_poly(integer_column, prime), size)
        if solved is None:
            if (failures := failures + 1) > 2 + len(residues):
                break
            continue
        multiple = solved[1] * nmod(growth, prime) ** exponent * nmod(rest, prime) ** size
        residues.append((solved[0] * multiple, prime))
        step = int((multiple - nmod(determinant, prime)) / nmod(modulus, prime))
        determinant += modulus * (step - prime if 2 * step > prime else step)
        modulus *= prime
        settled = 0 if step else settled + 1
        if settled < spare:
            continue
        numerators, _ = _combine(residues)
        product = (integer_series * fmpz_poly(numerators)).right_shift(size + 1).truncate(size)
        if product == integer_column * (determinant * series.denom()):
            numerators += [fmpz()] * (size - len(numerators))
            common = Scalar(int(determinant * column.denom()))
            return [Scalar(int(number)) for number in numerators], common
        spare = 2 * spare + len(residues) // 8
    return None
