"""Merging vertices, which relates sums over all maps to sums over injective maps."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from freemoments.graphs.canonical import Edges, canonical, relabelled
from freemoments.graphs.multigraph import Multigraph

__all__ = ["quotients"]


@lru_cache(maxsize=20_000)
def quotients(graph: Multigraph) -> Mapping[Multigraph, tuple[int, int]]:
    """Map each graph that merging vertices gives, the roots kept apart, to two coefficients.

    The first expands the sum over all maps into injective sums, and the second (a Möbius function)
    does the reverse. Every sum is averaged over the order of the roots.

    >>> {g.formula: numbers for g, numbers in quotients(Multigraph([(0, 2), (1, 2)])).items()}
    {'Y_ij (Y_ii + Y_jj)': (2, -2), '(Y^2)_ij': (1, 1)}
    """
    partial = [(list(range(graph.roots)), graph.roots, 1)]
    for _ in range(graph.roots, graph.vertices):
        partial = [
            ([*labels, label], max(used, label + 1), sign * (-labels.count(label) or 1))
            for labels, used, sign in partial
            for label in range(used + 1)
        ]
    found: dict[Edges, tuple[int, int]] = {}
    for labels, _, sign in partial:
        edges = canonical(relabelled(graph.edges, labels), graph.roots)
        count, moebius = found.get(edges, (0, 0))
        found[edges] = count + 1, moebius + sign
    return MappingProxyType(
        {Multigraph.from_canonical(e, graph.roots): x for e, x in found.items()}
    )
