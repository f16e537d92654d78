"""Lists of non-crossing partitions and of multigraphs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from freemoments.graphs.enumeration import multigraphs
from freemoments.graphs.multigraph import Multigraph
from freemoments.partitions.noncrossing import Partition, count_partitions, noncrossing_partitions
from freemoments.problems.statement import Statement
from freemoments.report.model import Arcs, Block, Column, Math, Quantities, Report, Table
from freemoments.report.result import Result

__all__ = ["GRAPH_SUMS", "Graphs", "Partitions", "list_graphs", "list_partitions"]

GRAPH_SUMS = (
    "A graph stands for the sum, over all maps of its vertices that send the roots 0 and 1 to "
    r"$i \ne j$, of the product of the entries of $Y$ along its edges. If exchanging the roots gives "
    "another sum, the two are added. In drawings the roots are filled."
)


@dataclass(frozen=True, repr=False)
class Partitions(Result):
    """The ``count`` of some non-crossing partitions, and a stream of the ``partitions``."""

    size: int
    blocks: int | None
    pairs: bool
    is_listed: bool
    count: int

    @property
    def partitions(self) -> Iterator[Partition]:
        """A new stream of the partitions."""
        return noncrossing_partitions(self.size, self.blocks, self.pairs)

    def report(self) -> Report:
        words = ["partitions", self.size, *["--blocks", self.blocks] * (self.blocks is not None)]
        words += ["--pairs"] * self.pairs + ["--count"] * (not self.is_listed)
        title = f"Non-crossing {'pairings' if self.pairs else 'partitions'} of {self.size} points"
        title += "" if self.blocks is None else f" with {self.blocks} blocks"
        label = Math("count", r"\mathrm{count}")
        blocks: list[Block] = [Quantities("count", "", "", self.count, label=label, is_count=True)]
        if self.is_listed:
            columns = Column(None, "diagram", is_drawing=True), Column("blocks", "blocks")
            rows = lambda: ((Arcs(p), p) for p in self.partitions)  # noqa: E731
            blocks.append(Table("partitions", "Partitions", columns, rows, "cell"))
        convention = (
            "The points are numbered from 1, and blocks are ordered by their least points. "
            "Partitions are ordered by the greatest point in the block of 1."
        )
        return Statement(tuple(map(str, words))).report(title, [convention], blocks)


def list_partitions(
    size: int, blocks: int | None = None, pairs: bool = False, count: bool = False
) -> Partitions:
    """List NC(size), its members with ``blocks`` blocks, or its pairings; or only ``count`` them.

    >>> list_partitions(6, blocks=2).count
    15
    """
    if not count:
        noncrossing_partitions(size, blocks, pairs)  # refuses a list that is too long
    return Partitions(size, blocks, pairs, not count, count_partitions(size, blocks, pairs))


@dataclass(frozen=True, repr=False)
class Graphs(Result):
    """The ``graphs`` up to a degree, and their ``counts`` for the degrees from 1."""

    statement: Statement
    counts: tuple[int, ...]
    graphs: tuple[Multigraph, ...]

    def report(self) -> Report:
        columns = (
            Column("degree", "degree", 5),
            Column(None, "graph", 14, is_drawing=True),
            Column("edges", None),
            Column("automorphisms", "aut.", 4),
            Column("formula", None),
            Column(None, "formula", 18),
        )
        rows = [
            (g.degree, g, g.edges, g.automorphisms, text, Math(text, g.to_latex()))
            for g in self.graphs
            for text in [g.formula]
        ]
        words = self.statement.command
        conventions = [
            "A graph stands for the sum, over all maps of its vertices that send the root 0 to $i$, "
            "of the product of the entries of $Y$ along its edges. The constant is not listed."
            if "--diagonal" in words
            else GRAPH_SUMS,
            "Vertices may have any degree."
            if "--no-inversion" in words
            else "By inversion symmetry every vertex has even degree, a loop counting 2"
            + ("." if "--diagonal" in words else ", except that the two roots have odd degree."),
            "Automorphisms (aut.) are permutations of the vertices, and may exchange the roots.",
            "Graphs are ordered by degree, then by fewer loops, then by more vertices, then by edges.",
        ]
        blocks: list[Block] = [
            Quantities("counts", "Graphs of each degree", "N", self.counts, 1, 1, is_count=True),
            Table("graphs", "Graphs", columns, lambda: rows),
        ]
        title = f"Permutation-equivariant polynomials to degree {len(self.counts)}"
        return self.statement.report(title, conventions, blocks)


def list_graphs(
    degree: int, *, inversion: bool = True, loops: bool = True, diagonal: bool = False
) -> Graphs:
    """List the multigraphs with 1 to ``degree`` edges.

    >>> list_graphs(3).counts
    (1, 3, 12)
    """
    graphs = tuple(multigraphs(degree, inversion=inversion, loops=loops, diagonal=diagonal))
    counts = Counter(graph.degree for graph in graphs)
    flags = {"--no-inversion": not inversion, "--no-loops": not loops, "--diagonal": diagonal}
    words = ("graphs", "--degree", str(degree), *(flag for flag, is_set in flags.items() if is_set))
    return Graphs(Statement(words), tuple(counts[d] for d in range(1, degree + 1)), graphs)
