"""Canonical labels for small multigraphs whose first vertices are interchangeable roots."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

__all__ = ["Edges", "canonical", "canonical_labellings", "components", "relabelled", "vertex_count"]

#: Sorted pairs ``(a, b)`` with ``a <= b``, repeated by multiplicity.
Edges: TypeAlias = tuple[tuple[int, int], ...]


def vertex_count(edges: Edges, roots: int) -> int:
    """Count the vertices, roots included, of a graph whose labels leave no gap."""
    return max([roots, *(b + 1 for _, b in edges)])


def relabelled(edges: Iterable[tuple[int, int]], labels: Sequence[int] | dict[int, int]) -> Edges:
    """Rename the vertices, and restore the order of the edges."""
    pairs = [(x, y) if (x := labels[a]) <= (y := labels[b]) else (y, x) for a, b in edges]
    pairs.sort()
    return tuple(pairs)


def components(edges: Edges, tied: Iterable[int] = ()) -> list[Edges]:
    """Split into connected parts. The first, which may be empty, has all the ``tied`` vertices."""
    masks = [sum(1 << vertex for vertex in tied)]
    for a, b in edges:
        merged, apart = 1 << a | 1 << b, []
        for mask in masks[1:]:
            if mask & merged:
                merged |= mask
            else:
                apart.append(mask)
        masks = [masks[0] | merged, *apart] if masks[0] & merged else [masks[0], *apart, merged]
    return [tuple([edge for edge in edges if mask >> edge[0] & 1]) for mask in masks]


def _leaves(neighbours: list[list[int]], keys: list[int], shift: int) -> Iterator[list[int]]:
    """Refine a colouring until it is stable, then split its first tie in every way."""
    size, count = len(keys), 0
    while True:
        ranks = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        colours = [ranks[key] for key in keys]
        if len(ranks) == size:
            yield colours
            return
        if len(ranks) == count:
            break
        count = len(ranks)
        weights = [1 << shift * colour for colour in colours]
        keys = [
            colour << shift * size | sum([weights[other] for other in adjacent])
            for colour, adjacent in zip(colours, neighbours, strict=True)
        ]
    tie = min(colour for colour in colours if colours.count(colour) > 1)
    for chosen in range(size):
        if colours[chosen] == tie:
            keys = [2 * colour + (vertex != chosen) for vertex, colour in enumerate(colours)]
            yield from _leaves(neighbours, keys, shift)


def canonical_labellings(edges: Edges, roots: int) -> tuple[Edges, list[dict[int, int]]]:
    """Return the canonical edges, and every renaming of the vertices that gives them.

    There are as many renamings as automorphisms. The vertices below ``roots`` stay below it.
    """
    vertices = sorted({*range(roots), *(vertex for edge in edges for vertex in edge)})
    dense = edges
    if vertices and vertices[-1] >= len(vertices):
        dense = relabelled(edges, {vertex: place for place, vertex in enumerate(vertices)})
    shift = (2 * len(edges)).bit_length()
    neighbours: list[list[int]] = [[] for _ in vertices]
    keys = [(place >= roots) << 2 * shift + 1 for place in range(len(vertices))]
    for a, b in dense:
        neighbours[a].append(b)
        neighbours[b].append(a)
        keys[a] -= 1 if a != b else 1 << shift
        keys[b] -= a != b
    leaves = [(relabelled(dense, labels), labels) for labels in _leaves(neighbours, keys, shift)]
    best = min(code for code, _ in leaves)
    return best, [
        dict(zip(vertices, labels, strict=True)) for code, labels in leaves if code == best
    ]


def canonical(edges: Edges, roots: int) -> Edges:
    """Return the same edges for isomorphic graphs, and only for them.

    The part with the roots comes first, then each other component, in increasing order.

    >>> canonical(((0, 1), (1, 1)), 2) == canonical(((0, 0), (0, 1)), 2)
    True
    """
    rooted, *others = components(edges, range(roots))
    result = canonical_labellings(rooted, roots)[0]
    for part in sorted(canonical_labellings(part, 0)[0] for part in others):
        start = vertex_count(result, roots)
        result += tuple((a + start, b + start) for a, b in part)
    return result
