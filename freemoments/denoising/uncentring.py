"""Rewriting a limiting estimator from the centred basis into sums over all maps.

Each sum over all maps is, exactly, a combination of centred sums with no more edges and vertices.
The centred sums have bounded norms, so a coefficient that tends to zero may be dropped. Working
down from the largest graph, just those terms are kept that cancel a coefficient which does not.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

from freemoments.ensembles.entries import EntryAverages, even_subgraphs, falling
from freemoments.exact.hankel import solve_hankel
from freemoments.exact.polynomials import at_infinity
from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.exact.vectors import common_denominator, dot, total
from freemoments.graphs.canonical import canonical
from freemoments.graphs.multigraph import Multigraph
from freemoments.graphs.quotients import quotients

__all__ = ["in_all_map_sums", "with_fewer_loops"]

#: Coefficients, by graph and by twice the power of ``n``.
_Expansion = dict[tuple[Multigraph, int], Scalar]
#: Coefficients, by graph and by the power of ``n``.
_Terms = dict[tuple[Multigraph, Fraction], Scalar]


def in_all_map_sums(centred: Mapping[Multigraph, Scalar], averages: EntryAverages) -> _Terms:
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


def with_fewer_loops(terms: _Terms, averages: EntryAverages) -> _Terms:
    """Simplify for ``Y_ii = sqrt(2 Delta/n) B``: if ``B`` has ``k`` values, ``k`` loops are too many."""

    @cache
    def relation(k: int) -> tuple[Scalar, ...] | None:
        moments = averages.b_moments
        best = solve_hankel(moments[: 2 * k - 1], moments[k : 2 * k])
        return best.values if best.explained == moments[2 * k] else None

    result: _Terms = {}
    pending = list(terms.items())
    while pending:
        (graph, power), value = pending.pop()
        loops = Counter(edge for edge in graph.edges if edge[0] == edge[1])
        loop, k = max(loops.items(), key=lambda item: item[1], default=((0, 0), 0))
        if k < 2 or (lower := relation(k)) is None:
            result[graph, power] = result.get((graph, power), ZERO) + value
            continue
        others = [edge for edge in graph.edges if edge != loop]
        for j in range(k % 2, k, 2):
            pairs = (k - j) // 2
            key = Multigraph(others + [loop] * j), power - pairs
            pending.append((key, value * lower[j] * (2 * averages.noise) ** pairs))
    return {key: value for key, value in result.items() if value}
