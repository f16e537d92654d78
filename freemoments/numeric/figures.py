"""The three pictures, drawn with matplotlib and none of its global state."""

from __future__ import annotations

from collections.abc import Sequence
from math import cos, isfinite, pi
from typing import TYPE_CHECKING, Any, NamedTuple

from freemoments.exact.scalar import Scalar
from freemoments.numeric.limit import Limit
from freemoments.numeric.matrices import polynomial_values
from freemoments.numeric.precision import Precision, optional_module

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Curve", "draw_denoisers", "draw_errors", "new_figure"]

_DASHES = ["--", "-.", ":", (0, (6, 1.5)), (0, (3, 1, 1, 1, 1, 1))]
_MARKERS = "os^Dv"
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]


class Curve(NamedTuple):
    """Exact or many-digit points, and a level that they tend to."""

    label: str
    x: Sequence[Any]
    y: Sequence[Any]
    level: Any = None


def new_figure(columns: int = 1, rows: int = 1) -> Figure:
    """Return a figure the size of a printed one, so that its lettering needs no scaling."""
    figure: type[Figure] = optional_module("matplotlib.figure", "plot").Figure
    size = (max(5.2, 3.7 * columns), 3.5 if rows == 1 else 4.6)
    return figure(figsize=size, layout="constrained")


def _floats(values: Sequence[Any]) -> list[float]:
    real = Precision(5).real
    return [float(real(value) if isinstance(value, Scalar) else value) for value in values]


def _style(place: int) -> dict[str, Any]:
    colour, dashes = _COLOURS[place % len(_COLOURS)], _DASHES[place % len(_DASHES)]
    return {"color": colour, "linestyle": dashes, "linewidth": 1.4}


def _panel(above: Any, below: Any, limit: Limit, polynomials: dict[int, Sequence[Scalar]]) -> None:
    mp, peaks = limit.precision.mp, []
    heights: list[float] = []
    intervals = limit.intervals
    if limit.pointwise.observed.is_whole_line:
        seen = [node.point for node in limit.nodes if node.mass > 1e-6]
        intervals = [(min(seen), max(seen))]
    for low, high in intervals:
        count = max(30, 300 // len(intervals))
        points = [
            low + (high - low) * mp.mpf(1 - cos(pi * (k + 0.5) / count)) / 2 for k in range(count)
        ]
        samples = list(map(limit.pointwise.sample, points))
        x, density = _floats(points), _floats([sample.density for sample in samples])
        values = _floats([sample.denoiser for sample in samples])
        above.plot(x, values, color="black", linewidth=2.2, label=None if heights else "BABP")
        below.fill_between(x, density, facecolor="0.85", edgecolor="black", linewidth=1)
        heights += values
        peaks.append(max(density[count // 12 : -count // 12]))
    atoms = [atom for atom in limit.atoms if atom.mass > 1e-4]
    for place, atom in enumerate(atoms):
        at, mass, value = _floats(atom)
        above.plot([at], [value], "ko", markersize=4, label=None if heights or place else "BABP")
        below.axvline(at, color="black", linewidth=1.5)
        below.annotate(
            f" atom {mass:.2g}", (at, 0.86), xycoords=("data", "axes fraction"), fontsize=8
        )
    heights += _floats([atom.denoiser for atom in atoms])
    ends = _floats(
        [*(end for interval in intervals for end in interval), *(a.point for a in atoms)]
    )
    margin = (max(ends) - min(ends)) / 50 or 1
    left, right = min(ends) - margin, max(ends) + margin
    grid = [left + (right - left) * k / 1200 for k in range(1201)]
    for place, (degree, coefficients) in enumerate(polynomials.items()):
        values = [v if isfinite(v) else float("nan") for v in polynomial_values(coefficients, grid)]
        above.plot(grid, values, label=f"$D = {degree}$", **_style(place))
    room = (max(heights) - min(heights)) / 4 or 1
    above.set(xlim=(left, right), ylim=(min(heights) - room, max(heights) + room))
    below.set(xlabel=r"eigenvalue $\lambda$ of $Y$", ylim=(0, 1.25 * max(peaks, default=1)))


def draw_denoisers(panels: Sequence[tuple[str, Limit, dict[int, Sequence[Scalar]]]]) -> Figure:
    """Draw, for each titled panel, the polynomials and their limit above the density of ``Y``."""
    figure = new_figure(len(panels), 2)
    axes = figure.subplots(2, len(panels), sharex="col", height_ratios=[5, 2], squeeze=False)
    for (title, limit, polynomials), above, below in zip(panels, *axes, strict=True):
        _panel(above, below, limit, polynomials)
        above.set_title(title)
    axes[0, 0].set_ylabel(r"denoiser $\mathcal{D}(\lambda)$")
    axes[1, 0].set_ylabel("density")
    axes[0, 0].legend(frameon=False)
    return figure


def draw_errors(title: str, axis: str, curves: Sequence[Curve], is_discrete: bool) -> Figure:
    """Draw errors against the degree, each with its limit as a line, or against a parameter."""
    figure = new_figure()
    axes: Any = figure.subplots()
    for place, (label, x, y, level) in enumerate(curves):
        style = {"color": "black", "linewidth": 2} if label == "BABP" else _style(place)
        if is_discrete:
            style |= {"marker": _MARKERS[place % len(_MARKERS)], "markersize": 4, "linestyle": "-"}
        axes.plot(_floats(x), _floats(y), label=label, **style)
        if level is not None:
            axes.axhline(float(level), color=style["color"], linestyle="--", linewidth=1)
    if is_discrete:
        axes.plot([], [], "k--", linewidth=1, label=r"BABP, $D \to \infty$")
        axes.xaxis.get_major_locator().set_params(integer=True)
    axes.set(title=title, xlabel=axis, ylabel="MMSE")
    figure.legend(loc="outside lower center", ncols=4, frameon=False, columnspacing=1.2)
    return figure
