"""Rewriting a limiting estimator from the centred basis into sums over all maps.

Each sum over all maps is, exactly, a combination of centred sums with no more edges and vertices.
The centred sums have bounded norms, so a coefficient that tends to zero may be dropped. Working
down from the largest graph, just those terms are kept that cancel a coefficient which does not.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from freemoments.ensembles.entries import EntryAverages, even_subgraphs, falling
from freemoments.exact.polynomials import at_infinity
from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.exact.vectors import common_denominator, dot, total
from freemoments.graphs.canonical import canonical
from freemoments.graphs.multigraph import Multigraph
from freemoments.graphs.quotients import quotients

__all__ = ["in_all_map_sums"]

#: Coefficients, by graph and by twice the power of ``n``.
_Expansion = dict[tuple[Multigraph, int], Scalar]


def in_all_map_sums(
    centred: Mapping[Multigraph, Scalar], averages: EntryAverages
) -> dict[tuple[Multigraph, Fraction], Scalar]:
    """Return coefficients by graph and power of ``n``; each sum is averaged over the roots' order."""

    @cache
    def injective(graph: Multigraph) -> _Expansion:
        """A monomial is the sum, over its even parts, of their mean times the rest centred."""
        parts: dict[Multigraph, list[Scalar]] = defaultdict(list)
        for picked, rest, ways in even_subgraphs(graph.edges):
            smaller = Multigraph.from_canonical(canonical(rest, 2), 2)
            parts[smaller].append(averages.monomial_mean(picked) * ways)
        result: _Expansion = {}
        for smaller, means in parts.items():
            spare = falling(averages.n - smaller.vertices, graph.vertices - smaller.vertices)
            value = total(means) * spare / averages.r.sqrt() ** (graph.degree - smaller.degree)
            for power, coefficient in at_infinity(value, "n", -graph.degree).items():
                result[smaller, int(2 * power) + smaller.vertices - 2] = coefficient
        return result

    @cache
    def all_maps(graph: Multigraph, lowest: int) -> _Expansion:
        result: _Expansion = {}
        for merged, (count, _) in quotients(graph).items():
            for key, coefficient in injective(merged).items():
                if key[1] >= lowest:
                    result[key] = result.get(key, ZERO) + coefficient * count
        return result

    @cache
    def rewritten(graph: Multigraph, halves: int) -> _Expansion:
        """One centred sum times a power of ``n``, up to terms that vanish."""
        shift = halves - (graph.vertices - 2)
        result: _Expansion = {(graph, shift): ONE}
        for (smaller, power), coefficient in all_maps(graph, -shift).items():
            if smaller != graph and coefficient:
                for key, value in rewritten(smaller, power + shift).items():
                    result[key] = result.get(key, ZERO) - coefficient * value
        return result

    denominator = common_denominator(list(centred.values()))
    columns: dict[tuple[Multigraph, int], list[tuple[Scalar, Scalar]]] = defaultdict(list)
    for graph, coefficient in centred.items():
        numerator = coefficient * denominator
        for key, value in rewritten(graph, 0).items() if coefficient else ():
            columns[key].append((numerator, value))
    # The estimator and the entries were both multiplied by sqrt(n).
    return {
        (graph, Fraction(halves + graph.degree - 1, 2)): value / denominator
        for (graph, halves), pairs in columns.items()
        if (value := dot((a for a, _ in pairs), (b for _, b in pairs)))
    }
