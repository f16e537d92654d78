"""TikZ drawings of multigraphs and partitions."""

from __future__ import annotations

from collections import Counter
from itertools import combinations, pairwise, permutations

from freemoments.graphs.canonical import Edges, components
from freemoments.graphs.multigraph import Multigraph

__all__ = ["draw_graph", "draw_partition"]

_BEGIN = r"\begin{tikzpicture}[baseline=-2.5pt, x=1pt, y=1pt, line width=0.5pt]"
_END = r"\end{tikzpicture}"


def _around(edges: Edges, roots: int) -> list[int]:
    """Order the vertices along a walk that leaves the second root for last, to avoid crossings."""
    order: list[int] = []
    pending = [*reversed(range(roots))] or [edges[0][0]]
    while pending:
        if (vertex := pending.pop()) not in order:
            order.append(vertex)
            adjacent = {a + b - vertex for a, b in edges if vertex in (a, b)}
            pending += sorted(adjacent, key=lambda other: (other >= roots, -other))
    if len(order) > 7 or roots < 2:
        return order
    pairs = list(combinations(set(edges), 2))

    def crossings(candidate: list[int]) -> int:
        spans = (
            (sorted(map(candidate.index, e)), sorted(map(candidate.index, f))) for e, f in pairs
        )
        return sum(a < c < b < d or c < a < d < b for (a, b), (c, d) in spans)

    if crossings(order) or order[-1] != 1:
        others = ([0, *middle, 1] for middle in permutations(v for v in order if v > 1))
        order = min(others, key=crossings)
    return order


def _component(edges: Edges, roots: int) -> str:
    order = _around(edges, roots)
    size = len(order)
    radius = 0 if size == 1 else 13 if size < 4 else 5 + 3 * min(size, 7)
    angles = {v: (270 - (180 + 360 * place) // size) % 360 for place, v in enumerate(order)}
    lines = [rf"\coordinate (v{v}) at ({angle}:{radius});" for v, angle in angles.items()]
    for (a, b), times in Counter(edges).items():
        for k in range(times):
            if a == b:
                reach = 4 + k * 2 if times < 4 else 4 + k
                lines.append(rf"\draw (v{a}) ++({angles[a]}:{reach}) circle ({reach});")
            else:
                bend = (2 * k + 1 - times) * min(18, 80 // times)
                lines.append(rf"\draw (v{a}) to[bend left={bend}] (v{b});")
    for vertex, angle in angles.items():
        is_root = vertex < roots
        lines.append(rf"\draw[fill={'black' if is_root else 'white'}] (v{vertex}) circle (2);")
        if is_root:
            has_loop = (vertex, vertex) in edges
            side = angle + (0 if not has_loop else 105 if 90 < angle < 270 else -105)
            label = rf"node[inner sep=0, font=\scriptsize] {{${'ij'[vertex]}$}}"
            lines.append(rf"\path (v{vertex}) ++({side}:7) {label};")
    margin = r"\path (current bounding box.north) ++(0,2) (current bounding box.south) ++(0,-2);"
    return "\n".join([_BEGIN, *lines, margin, _END])


def draw_graph(graph: Multigraph) -> str:
    """Draw each component on a circle. Roots are filled and labelled; summed vertices are hollow."""
    rooted, *others = components(graph.edges, range(graph.roots))
    return "\n".join([_component(rooted, graph.roots), *(_component(part, 0) for part in others)])


def draw_partition(blocks: tuple[tuple[int, ...], ...], width: int) -> str:
    """Draw points on a line, with an arc between neighbours in a block, within ``width`` points."""
    size = sum(map(len, blocks))
    step = min(1000, 100 * (width - 4) // max(size, 1))  # in hundredths of a point
    unit = f"{step // 100}.{step % 100:02}pt"
    lines = [rf"\begin{{tikzpicture}}[x={unit}, y={unit}, line width=0.5pt]"]
    for a, b in (pair for block in blocks for pair in pairwise(block)):
        height = f"{(b - a) // 2}.{5 * ((b - a) % 2)}"
        lines.append(rf"\draw ({a},0) .. controls ({a},{height}) and ({b},{height}) .. ({b},0);")
    if size:
        points = ",".join(map(str, range(1, size + 1)))
        lines.append(rf"\foreach \x in {{{points}}} \fill (\x,0) circle (0.12);")
    return "\n".join([*lines, _END])
