"""The limit of the Gram matrix in the centred basis, which ``docs/universality.md`` derives.

``w_G`` is the injective sum of the Wick product of the entries of ``sqrt(n) Y``, divided by
``sqrt(n)`` for each free vertex. In the limit, two graphs meet only through common *skeletons*:
each replaces some of its walks by single strands of signal, at a factor ``sqrt(alpha)`` for each
vertex that goes, and the two are then paired, edge by edge of the underlying simple graph.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations
from math import comb, factorial, prod

from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.exact.vectors import dot, total
from freemoments.graphs.canonical import Edges, canonical_labellings
from freemoments.graphs.formula import contracted
from freemoments.graphs.multigraph import Multigraph

__all__ = ["WickLimit"]

#: On one edge of a skeleton: how many edges of the graph itself, and how many strands.
_Load = tuple[int, int]
#: The number of vertices that went, and the loads, under each labelling of the skeleton.
_Fitting = tuple[int, list[tuple[_Load, ...]]]

_labellings = lru_cache(maxsize=100_000)(canonical_labellings)


@lru_cache(maxsize=20_000)
def _skeletons(graph: Multigraph) -> dict[Edges, list[_Fitting]]:
    degrees = Counter(vertex for edge in graph.edges for vertex in edge)
    passing = [v for v in range(2, graph.vertices) if degrees[v] == 2 and (v, v) not in graph.edges]
    found: dict[Edges, list[_Fitting]] = {}
    for count in range(len(passing) + 1):
        for gone in combinations(passing, count):
            strands = contracted(graph.edges, gone)
            if any(a in gone for a, _, _ in strands):  # a cycle must keep one of its vertices
                continue
            loads = Counter((a, b, length > 1) for a, b, length in strands)
            skeleton, labellings = _labellings(tuple(sorted({key[:2] for key in loads})), 2)
            placements = []
            for labels in labellings:
                back = {new: old for old, new in labels.items()}
                pairs = (sorted((back[a], back[b])) for a, b in skeleton)
                placements.append(tuple((loads[a, b, False], loads[a, b, True]) for a, b in pairs))
            found.setdefault(skeleton, []).append((count, placements))
    return found


@dataclass(frozen=True)
class WickLimit:
    """``cumulants`` are the classical ones of ``B``, from order 1. Only loops involve ``X``."""

    alpha: Scalar
    noise: Scalar
    cumulants: tuple[Scalar, ...]
    x_fourth_moment: Scalar
    _known: dict[tuple[object, ...], Scalar] = field(
        default_factory=dict, compare=False, repr=False
    )

    def _noise_product(self, left: int, right: int, is_loop: bool) -> Scalar:
        """Sum over the partitions of copies of one noise entry in which each block has both sides."""
        if not left or not right or (left + right) % 2:
            return ZERO if left or right else ONE
        if (key := (left, right, is_loop)) not in self._known:
            self._known[key] = total(
                self.cumulants[a + b - 1]
                * (self.noise * (1 + is_loop)) ** ((a + b) // 2)
                * self._noise_product(left - a, right - b, is_loop)
                * (comb(left - 1, a - 1) * comb(right, b))
                for a in range(1, left + 1)
                for b in range(2 - a % 2, right + 1, 2)
            )
        return self._known[key]

    def _edge_product(self, first: _Load, second: _Load, is_loop: bool) -> Scalar:
        """Each edge is noise or signal; the signal is Gaussian in the limit, and pairs up."""
        if (key := (first, second, is_loop)) not in self._known:
            variance = self.x_fourth_moment - 1 if is_loop else ONE
            (left, left_strands), (right, right_strands) = first, second
            self._known[key] = total(
                self._noise_product(a, b, is_loop)
                * variance**pairs
                * (comb(left, a) * comb(right, b) * factorial(pairs))
                for a in range(left + 1)
                for b in range(right + 1)
                if (pairs := left - a + left_strands) == right - b + right_strands
            )
        return self._known[key]

    def _paired(
        self, first: dict[Edges, list[_Fitting]], second: dict[Edges, list[_Fitting]]
    ) -> Scalar:
        counts = Counter(
            (gone + also_gone, tuple(sorted(zip(own[0], other, loops, strict=True))))
            for skeleton in first.keys() & second.keys()
            for loops in [[a == b for a, b in skeleton]]
            for gone, own in first[skeleton]
            for also_gone, others in second[skeleton]
            for other in others
        )
        if not counts:
            return ZERO
        root = self.alpha.sqrt()
        values = (
            prod((self._edge_product(*edge) for edge in edges), start=root**gone)
            for gone, edges in counts
        )
        return dot(map(Scalar, counts.values()), values) / 2  # the two orders of the roots

    def gram(self, first: Multigraph, second: Multigraph) -> Scalar:
        """Return the limit of ``E w_G w_H`` at one off-diagonal entry."""
        return self._paired(_skeletons(first), _skeletons(second))

    def right_side(self, graph: Multigraph) -> Scalar:
        """Return the limit of ``E sqrt(n) S w_G``: the signal is one strand between the roots."""
        return self._paired({((0, 1),): [(0, [((0, 1),)])]}, _skeletons(graph))
