"""Tanh-sinh quadrature against a density, which may be singular at the ends of its interval.

mpmath's own rule jumps from end to end, and keeps no nodes. Here they are visited in order, so that
each solution starts the next, and they are kept, so that any function can be integrated later.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from freemoments.numeric.precision import NotConverged, Precision, Real

__all__ = ["Node", "Sample", "integrate"]

_DEEPEST = 40


class Sample(NamedTuple):
    """The density and the denoiser at a point; ``steepness`` grows near a singularity."""

    density: Real
    denoiser: Real
    steepness: Real


class Node(NamedTuple):
    """A point of a discrete law that stands for a continuous one."""

    point: Real
    mass: Real
    denoiser: Real


def integrate(
    precision: Precision,
    sample: Callable[[Real], Sample],
    ends: Sequence[Real],
    scale: Real,
    depth: int = 0,
) -> list[Node]:
    """Return nodes that integrate the density, and it times the denoiser squared, to the tolerance.

    ``scale`` is the denoiser's typical size. The step is halved until two rules agree; each halving
    about doubles the digits. If they make slow headway, the interval is cut where it is steepest.
    """
    mp, (low, high) = precision.mp, ends
    width, negligible = high - low, precision.tolerance / 1000
    found: list[tuple[Real, Real, Sample]] = []
    reach = {low: mp.inf, high: mp.inf}
    sums: list[tuple[Real, Real]] = []
    usual, change = 3 + (precision.digits // 4).bit_length(), mp.inf
    for level in range(2, usual + 5):
        step = mp.ldexp(1, -level)
        for end, direction in ((low, 1), (high, -1)):
            for k in count(1, 2) if sums else count(int(end == high)):
                if k * step > reach[end]:
                    break
                growth = mp.exp(mp.pi * mp.sinh(k * step))
                distance = width / (1 + growth)
                if distance < mp.eps * 10**6 * max(abs(end), width * mp.eps):
                    raise NotConverged(f"the integral near {mp.nstr(end, 8)}")
                point = end + direction * distance
                values = sample(point)
                weight = mp.pi * mp.cosh(k * step) * distance * growth / (1 + growth)
                found.append((point, weight * values.density, values))
                if not sums and k > 4 and found[-1][1] < negligible * (distance < width / 10**6):
                    reach[end] = k * step
        squares = mp.fsum(mass * values.denoiser**2 for _, mass, values in found) / scale**2
        sums.append((step * mp.fsum(mass for _, mass, _ in found), step * squares))
        before = change
        change = max(abs(a - b) for a, b in zip(*sums[-2:], strict=True)) if sums[1:] else mp.inf
        if (
            change
            < negligible + (precision.tolerance / max(*sums[-1], negligible)) ** 0.75 * sums[-1][0]
        ):
            return [
                Node(point, step * mass, values.denoiser) for point, mass, values in found if mass
            ]
        if level >= usual and change > before / 20:
            break
    if depth == _DEEPEST:
        raise NotConverged(f"the integral near {mp.nstr(low, 8)}")
    cut = max(
        found, key=lambda item: item[2].steepness * ((item[0] - low) * (high - item[0])) ** 2
    )[0]
    return [
        node
        for part in ((low, cut), (cut, high))
        for node in integrate(precision, sample, part, scale, depth + 1)
    ]
