"""Finding the support of a law: from its exact equation if it has one, and else by a search."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from freemoments.exact.elimination import complex_roots, norm
from freemoments.exact.scalar import Scalar
from freemoments.laws.algebraic import annihilating_factor, singular_polynomial
from freemoments.laws.law import Law
from freemoments.numeric.precision import NotConverged, Precision, Real
from freemoments.numeric.transforms import Transform

__all__ = ["Search", "Singularities", "density_at", "from_candidates", "singularities"]

Interval = tuple[Real, Real]
_OFF_CENTRE = 0.4876543  # the exact middle of a gap is often a zero of the transform


def density_at(transform: Transform, x: Real) -> Real:
    """Return the density, which is exactly 0 where it cannot be told from rounding error."""
    value, precision = transform(x)[0], transform.precision
    if value.imag <= precision.noise * abs(value):
        return precision.mp.zero
    return value.imag / (precision.mp.pi * abs(value) ** 2)


class Singularities(NamedTuple):
    """The real poles and branch points of an equation, and the real parts of those just off it."""

    on_axis: list[Real]
    near_axis: list[Real]


def singularities(equation: Scalar, law: Law, precision: Precision) -> Singularities:
    """Locate where the solutions of the law's equation in ``z`` and ``G`` can be singular."""
    rational = annihilating_factor(norm(equation), law, "z", "G")
    roots = complex_roots(singular_polynomial(rational, "z", "G"), precision.mp.prec)
    real = sorted(x for x, y in roots if not y)
    span = real[-1] - real[0] if real else 0
    near = [x for x, y in roots if 0 < y < span / 50]
    return Singularities(list(map(precision.real, real)), list(map(precision.real, near)))


def from_candidates(transform: Transform, candidates: list[Real]) -> list[Interval]:
    """Test one point between each two candidates for an edge; nothing can change between them."""
    intervals: list[Interval] = []
    for low, high in pairwise(candidates):
        is_in_reach = abs(low + high) < 2 * transform.reach
        if is_in_reach and density_at(transform, low + (high - low) * _OFF_CENTRE):
            is_continued = bool(intervals) and intervals[-1][1] == low
            intervals.append((intervals.pop()[0] if is_continued else low, high))
    return intervals


class Search:
    """Bisection, guided by the mass above a point of a gap, which subordination gives exactly.

    So no interval is missed, however narrow. An interval that is found may still hold a narrow gap;
    the quadrature closes in on that, and :meth:`split` then takes it out.
    """

    def __init__(self, transform: Transform) -> None:
        self.transform, self.precision = transform, transform.precision
        # Where a support has no end, the intervals that are too light to matter are left out.
        self._lightest = (
            self.precision.tolerance / 100 if transform.is_cut_off else self.precision.noise
        )

    def _mass_above(self, x: Real) -> Real:
        """The continuous mass above a point of a gap."""
        level = self.transform.level(x) % 1
        if min(level, 1 - level) < self.precision.noise:
            level = int(self.transform(x)[0].real < 0)
        return level - sum(weight for point, weight in self.transform.atoms if point > x)

    def everywhere(self) -> list[Interval]:
        """Return intervals that cover the continuous part."""
        return self._between(-1.01 * self.transform.reach, 1.02 * self.transform.reach)

    def _between(self, low: Real, high: Real) -> list[Interval]:
        intervals, pending = [], [((low, self._mass_above(low)), (high, self._mass_above(high)))]
        while pending:
            left, right = pending.pop()
            if left[1] - right[1] < self._lightest:
                continue
            if right[0] - left[0] < self.precision.noise * self.transform.reach:
                raise NotConverged("the search for the support")
            middle = left[0] + (right[0] - left[0]) * _OFF_CENTRE
            if density_at(self.transform, middle):
                (start, before), (stop, after) = (
                    self._edge(middle, end[0]) for end in (left, right)
                )
                intervals.append((start, stop))
            else:
                before = after = middle
            pending += [
                (left, (before, self._mass_above(before))),
                ((after, self._mass_above(after)), right),
            ]
        return sorted(intervals)

    def split(self, interval: Interval, gap: Real) -> list[Interval]:
        """Take out of an interval the gap around a point."""
        parts = []
        for end in interval:
            inside = end + (gap - end) * _OFF_CENTRE
            while not density_at(self.transform, inside):
                inside = end + (inside - end) * _OFF_CENTRE
                if abs(inside - end) < self.precision.tolerance * abs(gap - end):
                    raise NotConverged("the search for the support")
            parts.append(self._edge(inside, gap))
        (stop, after), (start, before) = parts
        return [(interval[0], stop), *self._between(after, before), (start, interval[1])]

    def _edge(self, inside: Real, outside: Real) -> tuple[Real, Real]:
        """Return an edge between two points, and a point of the gap that it bounds.

        Near an edge the density is a power of the distance, so its ratio to its derivative is linear.
        The secant of that ratio aims at the edge, and each step stops short of it by a shrinking part.
        """
        transform, precision, size = self.transform, self.precision, abs(outside - inside)

        if inside * outside < 0:  # an edge at 0 is common, and may be no power
            near = precision.tolerance * inside / 100
            if density_at(transform, near) and not density_at(transform, -near):
                return precision.mp.zero, -near

        def ratio(x: Real) -> Real:
            value, slope = transform(x)
            return (1 / value).imag / ((slope / value**2).imag or precision.noise)

        known, shortfall = [(inside, ratio(inside))], precision.mp.mpf(0.25)
        for _ in range(10 * precision.mp.prec):
            aim = None
            if len(known) > 1 and known[-1][1] != known[-2][1]:
                (a, p), (b, q) = known[-2:]
                aim = b - q * (b - a) / (q - p)
                aim = aim if 0 < (aim - inside) / (outside - inside) < 1 else None
            if aim is not None and abs(aim - inside) < precision.tolerance * size / 100:
                is_zero = abs(aim) < precision.tolerance * size / 100
                beyond = aim + (aim - inside)
                if not density_at(transform, beyond):
                    return aim * (not is_zero), beyond
                aim = None
            if aim is None:
                trial = inside + (outside - inside) * _OFF_CENTRE
            else:
                least = precision.tolerance * size / 1000 / abs(inside - aim)
                trial = aim + (inside - aim) * max(shortfall, least)
            if density_at(transform, trial):
                inside, shortfall = trial, shortfall**1.3 if aim is not None else shortfall
                known.append((trial, ratio(trial)))
            else:
                outside, shortfall = trial, max(precision.mp.sqrt(shortfall), 0.01) / 2
        raise NotConverged(f"the edge near {precision.mp.nstr(inside, 8)}")
