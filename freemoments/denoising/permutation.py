"""The best permutation-equivariant polynomial, at finite size and in the limit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial

from freemoments.denoising.projection import check_unknowns, project, project_in_the_limit
from freemoments.denoising.runs import Run
from freemoments.denoising.uncentring import in_all_map_sums, with_fewer_loops
from freemoments.ensembles.entries import EntryAverages
from freemoments.ensembles.wick_limit import WickLimit
from freemoments.exact.linear import Matrix
from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.exact.vectors import parameters_of
from freemoments.graphs.enumeration import multigraphs, networks
from freemoments.graphs.multigraph import Multigraph
from freemoments.graphs.quotients import quotients

__all__ = ["GraphTerm", "best_at_finite_size", "best_in_the_limit"]


@dataclass(frozen=True)
class GraphTerm:
    """The term ``coefficient * n**n_power * b_G`` of an estimator."""

    graph: Multigraph
    coefficient: Scalar
    n_power: Fraction = Fraction(0)

    @property
    def formula(self) -> str:
        """The graph's polynomial, as text."""
        return self.graph.formula


@cache
def _finite_basis(degree: int) -> list[Multigraph]:
    return [*multigraphs(degree), Multigraph([], 1), *multigraphs(degree, diagonal=True)]


@cache
def _limit_basis(degree: int, all_graphs: bool) -> list[Multigraph]:
    return list(multigraphs(degree)) if all_graphs else networks(degree)


def _row(
    basis: Callable[[], list[Multigraph]],
    gram: Callable[[Multigraph, Multigraph], Scalar],
    right_side: Callable[[Multigraph], Scalar],
    index: int,
) -> list[Scalar]:
    """One graph's right side, then its products with those before it that have as many roots."""
    *earlier, graph = basis()[: index + 1]
    alike = [other for other in (*earlier, graph) if other.roots == graph.roots]
    return [right_side(graph), *(gram(graph, other) for other in alike)]


def _system(rows: Sequence[list[Scalar]]) -> tuple[Matrix, list[Scalar]]:
    places = range(len(rows))
    return [[rows[max(i, j)][1 + min(i, j)] for j in places] for i in places], [r[0] for r in rows]


def _averaged_to_summed(graph: Multigraph, coefficient: Scalar) -> Scalar:
    return coefficient if graph.is_symmetric else coefficient / 2


def best_at_finite_size(
    averages: EntryAverages, degree: int, run: Run
) -> tuple[Scalar, tuple[GraphTerm, ...]]:
    """Return the MMSE over all graphs, diagonal ones included, and the terms that reach it."""
    graphs = _finite_basis(degree)
    split = sum(graph.roots == 2 for graph in graphs)
    values = [averages.n, averages.r, averages.noise, *averages.x_moments, *averages.b_moments]
    check_unknowns(max(split, len(graphs) - split), len(parameters_of(values)))
    task = partial(
        _row, partial(_finite_basis, degree), averages.injective_gram, averages.injective_right_side
    )
    problem = {"task": "finite", "values": values, "graphs": [(g.roots, g.edges) for g in graphs]}
    rows = run.rows(task, len(graphs), problem)
    scale, mmse = averages.n * averages.r, averages.signal_norm()
    coefficients = dict.fromkeys(graphs, ZERO)
    for part in (slice(split), slice(split, None)):  # the diagonal is orthogonal to the rest
        best = project(*_system(rows[part]), mmse * scale)
        mmse = best.mmse / scale
        for graph, value in zip(graphs[part], best.coefficients, strict=True):
            for merged, (_, moebius) in quotients(graph).items() if value else ():
                coefficients[merged] += value * moebius
    return mmse, tuple(
        GraphTerm(graph, _averaged_to_summed(graph, value * scale.sqrt() ** (graph.degree - 1)))
        for graph, value in coefficients.items()
        if value
    )


def best_in_the_limit(
    model: WickLimit,
    averages: EntryAverages,
    degree: int,
    run: Run,
    all_graphs: bool,
    x_is_sign: bool,
) -> tuple[Scalar, tuple[GraphTerm, ...]]:
    """Return the limit of the MMSE, and off-diagonal terms that reach it.

    ``averages`` is the same model at a symbolic ``n``. Unless ``all_graphs`` is set, the basis is
    cut to the networks, since no other graph is coupled to the signal. If the entries of ``X`` are
    signs, the diagonal of ``Y`` is pure noise, and some graphs with loops may be redundant.
    """
    graphs = _limit_basis(degree, all_graphs)
    values = [model.alpha, model.noise, *model.cumulants]
    is_gaussian = not any(model.cumulants[2:]) or not model.noise
    check_unknowns(degree if is_gaussian else len(networks(degree)), len(parameters_of(values)))
    task = partial(_row, partial(_limit_basis, degree, all_graphs), model.gram, model.right_side)
    problem = {
        "task": "limit",
        "values": [*values, *averages.x_moments],
        "graphs": [graph.edges for graph in graphs],
    }
    best = project_in_the_limit(*_system(run.rows(task, len(graphs), problem)), ONE)
    centred = {graphs[place]: best.coefficients[place] for place in best.kept}
    sums = in_all_map_sums(centred, averages)
    sums = with_fewer_loops(sums, averages) if x_is_sign else sums
    terms = [
        GraphTerm(graph, _averaged_to_summed(graph, value), power)
        for (graph, power), value in sums.items()
    ]
    return best.mmse, tuple(sorted(terms, key=lambda term: (term.graph.sort_key, -term.n_power)))
