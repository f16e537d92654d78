"""Fast sums of ``w/(z - t)`` over many atoms, in fixed point on Python's integers.

From afar, a cluster of neighbouring atoms acts through a short series in its moments. So a point
costs about the logarithm of the number of atoms.
"""

from __future__ import annotations

from bisect import bisect
from functools import cached_property

__all__ = ["Cluster"]

_DIRECT = 48
#: The real and imaginary parts of the sum of ``w/(z - t)``, and of the sum of ``w/(z - t)**2``.
Sums = tuple[int, int, int, int]


class Cluster:
    """Sorted points and their weights, each an integer in units of ``2**-bits``."""

    def __init__(self, atoms: list[tuple[int, int]], bits: int) -> None:
        self.atoms, self.bits = atoms, bits
        self.centre = (atoms[0][0] + atoms[-1][0]) // 2
        self.radius = atoms[-1][0] - self.centre

    @cached_property
    def _halves(self) -> list[Cluster]:
        cut = bisect(self.atoms, (self.centre + 1,))
        return [Cluster(part, self.bits) for part in (self.atoms[:cut], self.atoms[cut:])]

    @cached_property
    def _moments(self) -> list[int]:
        bits = self.bits
        points = [(point - self.centre << bits) // self.radius for point, _ in self.atoms]
        terms, moments = [weight for _, weight in self.atoms], []
        for _ in range(3 * bits // 8 + 1):
            moments.append(sum(terms))
            terms = [term * point >> bits for term, point in zip(terms, points, strict=True)]
        return moments

    def sums(self, x: int, y: int) -> Sums:
        """Return the sums at ``z = x + iy``, to three quarters of the bits or better."""
        bits, a, b, c, d = self.bits, 0, 0, 0, 0
        if len(self.atoms) <= _DIRECT or not self.radius:
            for point, weight in self.atoms:
                gap = x - point
                size = gap * gap + y * y
                real, imaginary = (gap << 2 * bits) // size, (-y << 2 * bits) // size
                p, q = weight * real >> bits, weight * imaginary >> bits
                a, b, c, d = (
                    a + p,
                    b + q,
                    c + p * real - q * imaginary,
                    d + p * imaginary + q * real,
                )
            return a, b, c >> bits, d >> bits
        size = (x - self.centre) ** 2 + y * y
        if size < 16 * self.radius**2:
            left, right = (half.sums(x, y) for half in self._halves)
            return left[0] + right[0], left[1] + right[1], left[2] + right[2], left[3] + right[3]
        real, imaginary = (x - self.centre << 2 * bits) // size, (-y << 2 * bits) // size
        u, v = self.radius * real >> bits, self.radius * imaginary >> bits
        gained = max(2, bits - (abs(u) + abs(v)).bit_length())  # by each term
        for k in range(3 * bits // 4 // gained, -1, -1):
            moment = self._moments[k]
            a, b = moment + (a * u - b * v >> bits), a * v + b * u >> bits
            c, d = moment * (k + 1) + (c * u - d * v >> bits), c * v + d * u >> bits
        c, d = c * real - d * imaginary >> bits, c * imaginary + d * real >> bits
        return (
            a * real - b * imaginary >> bits,
            a * imaginary + b * real >> bits,
            c * real - d * imaginary >> bits,
            c * imaginary + d * real >> bits,
        )
