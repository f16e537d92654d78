"""Hankel systems in one or two parameters, with each polynomial packed into one variable.

``x**e * y**j`` becomes ``t**(e*stride + j)``, where FLINT multiplies and divides in nearly linear
time. Packing is a ring homomorphism, and it is injective on polynomials whose degree in ``y`` is
within a proven bound, so the result is exact. The stride grows with the size of the minors.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from operator import floordiv

from flint import fmpz_poly

from freemoments.exact.recurrence import next_minors
from freemoments.exact.ring import Native, Ring
from freemoments.exact.scalar import Scalar, from_native

__all__ = ["solve_packed"]

_Terms = dict[tuple[int, ...], Native]


class _Packing:
    """When ``period`` is 2, each polynomial is even or odd in ``x``, which halves the stride."""

    def __init__(self, period: int, degree: int) -> None:
        self.period, self.stride = period, degree // period + 1

    def pack(self, terms: _Terms) -> Native:
        dense = [0] * (max((e * self.stride + j for e, j in terms), default=0) + 1)
        for (e, j), number in terms.items():
            dense[e * self.stride + j] = number
        return fmpz_poly(dense)

    def _blocks(self, packed: Native, parity: int) -> list[list[Native]]:
        dense, length = packed.coeffs(), self.period * self.stride
        starts = range(parity % self.period * self.stride, len(dense), length)
        return [dense[start : start + length] for start in starts]

    def unpack(self, packed: Native, parity: int) -> _Terms:
        return {
            (parity % self.period + self.period * place, j): number
            for place, block in enumerate(self._blocks(packed, parity))
            for j, number in enumerate(block)
            if number
        }

    def repack(self, row: Sequence[Native], parity: int, wider: _Packing) -> list[Native]:
        """Move a row, whose entries alternate in parity, to a wider stride."""
        if wider.stride == self.stride:
            return list(row)
        padding, result = [0] * (self.period * (wider.stride - self.stride)), []
        for place, packed in enumerate(row, parity):
            dense = [0] * (place % self.period * wider.stride)
            for block in self._blocks(packed, place):
                dense += block + padding
            result.append(fmpz_poly(dense))
        return result


def solve_packed(
    ring: Ring, moments: Sequence[Scalar], right: Sequence[Scalar]
) -> tuple[list[Scalar], Scalar] | None:
    """Return numerators and their common denominator, or ``None`` if a leading minor is zero.

    The values are polynomials in ``ring``, which has one or two generators, and ``moments[0]`` is a
    number.
    """
    size, natives = len(right), [value._in(ring)[0] for value in (*moments, *right)]
    scale = lcm(*(int(number.q) for native in natives for number in native.coeffs()))
    order = slice(None, None, -1 if ring.names[-1] in ring.halved else 1)
    data: list[_Terms] = [
        {(*map(int, key[order]), 0)[:2]: number.p for key, number in (native * scale).terms()}
        for native in natives
    ]
    given, wanted = data[:-size], data[-size:]
    odd = next((e - p for p, terms in enumerate(wanted) for e, _ in terms), 0) % 2
    graded = [*enumerate(given), *enumerate(wanted, odd)]
    period = 2 if all((e - k) % 2 == 0 for k, terms in graded for e, _ in terms) else 1
    # In y, moment k has degree at most slope*k, and right[p] at most slope*p + excess.
    slope = max(Fraction(j, k or 1) for k, terms in enumerate(given) for _, j in terms)
    excess = max(
        [Fraction(0), *(j - slope * p for p, terms in enumerate(wanted) for _, j in terms)]
    )

    def packing_at(k: int) -> _Packing:
        return _Packing(period, int(slope * (k * k + 2 * size - 2 - k) + excess))

    packing = packing_at(0)
    row, column = [packing.pack(terms) for terms in given], [packing.pack(t) for t in wanted]
    older, pivot = [fmpz_poly()] * len(row), fmpz_poly([1])
    echelon = []
    for k in range(size):
        if not row[0]:
            return None
        echelon.append((packing, row[: size - k], column[:1]))
        if k + 1 < size:
            wider = packing_at(k + 1)
            older, row, (pivot,) = (
                packing.repack(part, 0, wider) for part in (older, row, [pivot])
            )
            head, *column = packing.repack(column, odd + k, wider)
            column = [
                (row[0] * b - a * head) // pivot for a, b in zip(row[1:], column, strict=False)
            ]
            older, row, pivot = row, next_minors(older, row, pivot, floordiv), row[0]
            packing = wider
    determinant, numerators = row[0], column
    for k in range(size - 2, -1, -1):
        narrower, row, column = echelon[k]
        pivot, *row = narrower.repack(row, 0, packing)
        known = narrower.repack(column, odd + k, packing)[0] * determinant
        for entry, numerator in zip(row, numerators, strict=True):
            known -= entry * numerator
        numerators.insert(0, known // pivot)

    def restore(packed: Native, parity: int) -> Scalar:
        terms = packing.unpack(packed, parity).items()
        width = len(ring.names)
        return from_native(ring, ring.context.from_dict({k[:width][order]: c for k, c in terms}))

    return [restore(n, p) for p, n in enumerate(numerators, odd)], restore(determinant, 0)
