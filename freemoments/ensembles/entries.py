"""Exact averages of multigraph polynomials, when ``X`` and ``B`` have independent entries.

Monomials are in the entries of ``sqrt(n r) Y``, whose means are polynomials in ``r``, ``Delta`` and
the moments of the entries.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations, permutations, product
from math import comb, prod
from typing import Any

from freemoments.errors import InputError
from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.exact.vectors import aligned, dot, total
from freemoments.graphs.canonical import Edges, canonical_labellings, components, relabelled
from freemoments.graphs.multigraph import Multigraph
from freemoments.graphs.quotients import quotients

__all__ = ["EntryAverages", "even_subgraphs", "falling"]


def falling(top: Scalar, count: int) -> Scalar:
    """Return ``top (top - 1) ...``, with ``count`` factors."""
    return prod((top - k for k in range(count)), start=ONE)


def even_subgraphs(edges: Edges) -> list[tuple[Edges, Edges, int]]:
    """List each way to pick edges that meet every vertex evenly: those, the rest, and how often."""
    groups = list(Counter(edges).items())
    partial: list[tuple[int, Edges, Edges, int]] = [(0, (), (), 1)]
    for place, (edge, times) in enumerate(groups):
        flip = 1 << edge[0] ^ 1 << edge[1]
        still_open = sum({1 << vertex for later, _ in groups[place + 1 :] for vertex in later})
        partial = [
            (parity, picked + (edge,) * k, rest + (edge,) * (times - k), ways * comb(times, k))
            for odd, picked, rest, ways in partial
            for k in range(times + 1)
            if not (parity := odd ^ flip * (k % 2)) & ~still_open
        ]
    return [(picked, rest, ways) for _, picked, rest, ways in partial]


@lru_cache(maxsize=400_000)
def _shape(part: Edges) -> Edges:
    return canonical_labellings(part, 0)[0]


@lru_cache(maxsize=400_000)
def _shapes(edges: Edges) -> tuple[Edges, ...]:
    return tuple(sorted(map(_shape, components(edges)[1:])))


@cache
def _matchings(roots: int, first: int, second: int) -> list[tuple[int, list[int]]]:
    """List the ways to place a graph on ``second`` vertices over one on ``first``, with their size."""
    found = []
    for count in range(min(first, second) - roots + 1):
        for shared in combinations(range(roots, second), count):
            for images in permutations(range(roots, first), count):
                known = dict(zip((*range(roots), *shared), (*range(roots), *images), strict=True))
                fresh = iter(range(first, first + second))
                labels = [known[v] if v in known else next(fresh) for v in range(second)]
                found.append((first + second - roots - count, labels))
    return found


@dataclass(frozen=True)
class EntryAverages:
    """The model at finite size. The entries' moments are listed from order 0."""

    n: Scalar
    r: Scalar
    noise: Scalar
    x_moments: tuple[Scalar, ...]
    b_moments: tuple[Scalar, ...]
    _signal: dict[Edges, Scalar] = field(default_factory=dict, compare=False, repr=False)
    _observed: dict[Edges, Scalar] = field(default_factory=dict, compare=False, repr=False)
    _columns: dict[tuple[tuple[int, int], ...], Scalar] = field(
        default_factory=dict, compare=False, repr=False
    )

    def __post_init__(self) -> None:
        values = aligned([self.n, self.r, self.noise, *self.x_moments, *self.b_moments])
        n, r, noise, *moments = values
        x, b = tuple(moments[: len(self.x_moments)]), tuple(moments[len(self.x_moments) :])
        self.__dict__.update(n=n, r=r, noise=noise, x_moments=x, b_moments=b)

    def __reduce__(self) -> tuple[object, ...]:
        return _shared, (self.n, self.r, self.noise, self.x_moments, self.b_moments)

    def _column_mean(self, edges: Edges) -> Scalar:
        """The mean of the product of ``x_a x_b - [a = b]`` over the edges, for one column ``x``."""
        ends = Counter(vertex for a, b in edges if a != b for vertex in (a, b))
        loops = Counter(a for a, b in edges if a == b)
        key = tuple(sorted((ends[vertex], loops[vertex]) for vertex in {*ends, *loops}))
        if key not in self._columns:
            factors = (
                total(
                    self.x_moments[d + 2 * j] * (comb(k, j) * (-1) ** (k - j)) for j in range(k + 1)
                )
                for d, k in key
            )
            self._columns[key] = prod(factors, start=ONE)
        return self._columns[key]

    def _signal_mean(self, edges: Edges) -> Scalar:
        """The mean for ``X X^T - r``, a sum of ``r`` independent columns.

        Its generating function is ``f**r``, and ``f * (f**r)' = r * f' * f**r`` gives a recurrence.
        """
        result = ONE
        for shape in _shapes(edges):
            if shape not in self._signal:
                marked, weights, means = shape.count(shape[0]), [], []
                for picked, rest, ways in even_subgraphs(shape):
                    if picked and (column := self._column_mean(picked)):
                        times = picked.count(shape[0])
                        weights.append(column * (self.r * (times * ways) + (times - marked) * ways))
                        means.append(self._signal_mean(rest))
                self._signal[shape] = dot(weights, means) / marked
            result *= self._signal[shape]
        return result

    def _with_noise(self, edges: Edges, signal_only: Edges = ()) -> Scalar:
        groups = list(Counter(edges).items())
        weights, means = [], []
        for halves in product(*(range(times // 2 + 1) for _, times in groups)):
            weight, rest = (self.noise * self.r) ** sum(halves), signal_only
            for ((a, b), times), half in zip(groups, halves, strict=True):
                rest += ((a, b),) * (times - 2 * half)
                if half:
                    weight *= self.b_moments[2 * half] * (comb(times, 2 * half) << half * (a == b))
            weights.append(weight)
            means.append(self._signal_mean(tuple(sorted(rest))))
        return dot(weights, means)

    def _observed_mean(self, shapes: tuple[Edges, ...]) -> Scalar:
        for shape in shapes:
            if shape not in self._observed:
                self._observed[shape] = self._with_noise(shape)
        return prod((self._observed[shape] for shape in shapes), start=ONE)

    def monomial_mean(self, edges: Edges) -> Scalar:
        """Return the mean of the product, over the edges, of entries at distinct indices."""
        return self._observed_mean(_shapes(edges))

    def injective_gram(self, first: Multigraph, second: Multigraph) -> Scalar:
        """Return ``E <m_G, m_H>`` for sums over injective maps, averaged over the roots' order."""
        if first.roots != second.roots:
            return ZERO
        is_single = first.is_symmetric or second.is_symmetric
        swapped = (
            relabelled(first.edges, [1, 0, *range(2, first.vertices)]) if not is_single else ()
        )
        placed = Counter(
            (size, relabelled(second.edges, labels))
            for size, labels in _matchings(first.roots, first.vertices, second.vertices)
        )
        by_size: dict[int, Counter[tuple[Edges, ...]]] = {}
        for (size, edges), count in placed.items():
            for own in (first.edges,) if is_single else (first.edges, swapped):
                by_size.setdefault(size, Counter())[_shapes(tuple(sorted(own + edges)))] += count
        places = {size: falling(self.n - 1, size - 1) for size in by_size}
        return total(
            places[size] * dot(map(Scalar, counts.values()), map(self._observed_mean, counts))
            for size, counts in by_size.items()
            if places[size]
        ) / (1 if is_single else 2)

    def injective_right_side(self, graph: Multigraph) -> Scalar:
        """Return ``E <S, m_G>``, as :meth:`injective_gram` does."""
        mean = self._with_noise(graph.edges, ((0, graph.roots - 1),))
        return falling(self.n - 1, graph.vertices - 1) * mean

    def signal_norm(self) -> Scalar:
        """Return ``E <S, S>``, for ``S`` itself."""
        off, on = (self._signal_mean((edge, edge)) for edge in ((0, 1), (0, 0)))
        return ((self.n - 1) * off + on) / (self.n * self.r)

    def _require_degree(self, *graphs: Multigraph) -> None:
        highest = len(self.b_moments) // 2
        if any(graph.degree > highest for graph in graphs):
            raise InputError(f"these averages were made for graphs of degree {highest} at most")

    def _unscaled(self, value: Scalar, degree: int) -> Scalar:
        return value / (self.n * self.r).sqrt() ** degree

    def gram(self, first: Multigraph, second: Multigraph) -> Scalar:
        """Return ``E <b_G, b_H>``, where ``<A, B>`` is ``(1/n) sum_ij A_ij B_ij``."""
        self._require_degree(first, second)
        value = total(
            self.injective_gram(g, h) * (a * b)
            for g, a in _injective_parts(first)
            for h, b in _injective_parts(second)
        )
        return self._unscaled(value, first.degree + second.degree)

    def right_side(self, graph: Multigraph) -> Scalar:
        """Return ``E <S, b_G>``."""
        self._require_degree(graph)
        value = total(self.injective_right_side(g) * count for g, count in _injective_parts(graph))
        return self._unscaled(value, graph.degree + 1)


def _injective_parts(graph: Multigraph) -> Iterator[tuple[Multigraph, int]]:
    for merged, (count, _) in quotients(graph).items():
        yield merged, count * (1 if graph.is_symmetric else 2)


@lru_cache(maxsize=2)
def _shared(*fields: Any) -> EntryAverages:
    """A worker process keeps one object for each model, and so keeps its averages between tasks."""
    return EntryAverages(*fields)
