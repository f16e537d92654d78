"""Readable formulas for the polynomial of a multigraph."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from freemoments.graphs.canonical import Edges, components

__all__ = ["LATEX", "TEXT", "Style", "contracted", "formula", "raised"]

_LETTERS = "ijklmpqstuvwxyzabcdefghno" + "ABCDEFGHIJKLMNOPQRSTUVWXZ" + "r" * 32

#: A walk of some length between two vertices, summed over the vertices on the way.
Strand = tuple[int, int, int]


class Style(NamedTuple):
    """Format strings for the parts of a formula."""

    entry: str
    power: str
    trace: str
    summation: str
    gap: str


TEXT = Style("{}_{}{}", "{}^{}", "Tr({})", "sum_{}", " ")
LATEX = Style("{}_{{{}{}}}", "{}^{{{}}}", r"\operatorname{{Tr}}({})", r"\sum_{{{}}}", r"\,")


def contracted(edges: Edges, vertices: Iterable[int]) -> list[Strand]:
    """Join the two edges at each of ``vertices`` that has just two, and no loop."""
    strands = [(a, b, 1) for a, b in edges]
    for vertex in vertices:
        touching = [strand for strand in strands if vertex in strand[:2]]
        if len(touching) == 2 and all(a != b for a, b, _ in touching):
            a, b = sorted(x + y - vertex for x, y, _ in touching)
            strands = [strand for strand in strands if vertex not in strand[:2]]
            strands.append((a, b, touching[0][2] + touching[1][2]))
    return strands


def raised(text: str, times: int, style: Style) -> str:
    """Write a power."""
    return text if times == 1 else style.power.format(text, times)


def _entries(strands: Iterable[Strand], style: Style) -> list[str]:
    counts = Counter(strands)
    factors = []
    for a, b, length in sorted(counts, key=lambda s: (s[0] == s[1], s)):
        matrix = "Y" if length == 1 else f"({raised('Y', length, style)})"
        entry = style.entry.format(matrix, _LETTERS[a], _LETTERS[b])
        factors.append(raised(entry, counts[a, b, length], style))
    return factors


def _factors(strands: list[Strand], style: Style) -> list[str]:
    """List the entries among the roots, then one factor for each connected set of summed indices."""
    inner = tuple((max(a, 2) if a > 1 else b, b) for a, b, _ in strands if b > 1)
    sums = []
    for part in components(inner)[1:]:
        summed = sorted({vertex for edge in part for vertex in edge})
        names = {0: 0, 1: 1} | {vertex: place for place, vertex in enumerate(summed, 2)}
        own = [(names[a], names[b], length) for a, b, length in strands if b in summed]
        if len(own) == 1 and own[0][0] == own[0][1]:
            sums.append(style.trace.format(raised("Y", own[0][2], style)))
        else:
            sign = style.summation.format(_LETTERS[2 : 2 + len(summed)])
            sums.append(f"({sign} {style.gap.join(_entries(own, style))})")
    fixed = _entries((strand for strand in strands if strand[1] <= 1), style)
    return fixed + [raised(text, times, style) for text, times in Counter(sorted(sums)).items()]


def _joined(factors: list[str], style: Style) -> str:
    is_one_sum = (
        len(factors) == 1 and factors[0][0] + factors[0][-1] == "()" and "sum" in factors[0]
    )
    return factors[0][1:-1] if is_one_sum else style.gap.join(factors) or "1"


def formula(edges: Edges, roots: int, is_symmetric: bool, style: Style) -> str:
    """Write the entry of a graph's polynomial, with walks as powers of ``Y`` and cycles as traces.

    >>> formula(((0, 2), (1, 2), (3, 3)), 2, True, TEXT)
    '(Y^2)_ij Tr(Y)'
    """
    if roots == 1:  # the letter j stays unused
        edges = tuple((a + (a > 0), b + (b > 0)) for a, b in edges)
    strands = contracted(edges, range(max((b for _, b in edges), default=0), 1, -1))
    own = _factors(strands, style)
    if is_symmetric:
        return _joined(own, style)
    swapped = [(*sorted(1 - v if v < 2 else v for v in (a, b)), length) for a, b, length in strands]
    mirror = _factors([(a, b, length) for a, b, length in swapped], style)
    common = [factor for factor in own if factor in mirror]
    sides = [_joined([f for f in side if f not in common], style) for side in (own, mirror)]
    return style.gap.join([*common, f"({' + '.join(sides)})"]) if common else " + ".join(sides)
