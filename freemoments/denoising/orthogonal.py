"""The best orthogonally equivariant polynomial: powers of ``Y`` times traces of powers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod

from freemoments.denoising.projection import (
    check_unknowns,
    first_correction,
    project,
    project_in_the_limit,
)
from freemoments.ensembles.loop_equations import LoopEquations
from freemoments.ensembles.traces import GaussianModel
from freemoments.exact.linear import Matrix
from freemoments.exact.scalar import ONE, Scalar, symbol
from freemoments.exact.substitution import substitute
from freemoments.exact.vectors import dot, parameters_of
from freemoments.graphs.formula import LATEX, TEXT, Style, raised

__all__ = [
    "TraceMonomial",
    "TraceTerm",
    "best_at_finite_size",
    "best_in_the_limit",
    "centred_system",
    "finite_system",
    "trace_monomials",
]


@dataclass(frozen=True)
class TraceMonomial:
    """The estimator ``Y**power`` times ``Tr(Y**k)`` for each ``k`` in ``traces``."""

    power: int
    traces: tuple[int, ...] = ()

    @property
    def degree(self) -> int:
        """The degree in the entries of ``Y``."""
        return self.power + sum(self.traces)

    def _written(self, style: Style) -> str:
        factors = [raised("Y", self.power, style)] if self.power else []
        for k, times in Counter(self.traces).items():
            factors.append(raised(style.trace.format(raised("Y", k, style)), times, style))
        return style.gap.join(factors) or "1"

    @property
    def formula(self) -> str:
        """The estimator as text. With no power of ``Y``, it is a multiple of the identity."""
        return self._written(TEXT)

    def to_latex(self) -> str:
        """Write the estimator as LaTeX mathematics."""
        return self._written(LATEX)


@dataclass(frozen=True)
class TraceTerm:
    """One term of an estimator."""

    monomial: TraceMonomial
    coefficient: Scalar
    n_power: Fraction = Fraction(0)

    @property
    def formula(self) -> str:
        """The term's monomial, as text."""
        return self.monomial.formula


def _integer_partitions(size: int, least: int = 1) -> Iterator[tuple[int, ...]]:
    if not size:
        yield ()
    for part in range(size, least - 1, -1):
        yield from ((part, *rest) for rest in _integer_partitions(size - part, part))


def trace_monomials(degree: int, scalar: bool = False) -> list[TraceMonomial]:
    """List the basis: the powers of ``Y``, then (unless ``scalar``) the rest by degree.

    >>> [monomial.formula for monomial in trace_monomials(2)]
    ['1', 'Y', 'Y^2', 'Tr(Y)', 'Y Tr(Y)', 'Tr(Y^2)', 'Tr(Y)^2']
    """
    return [TraceMonomial(power) for power in range(degree + 1)] + [
        TraceMonomial(size - weight, traces)
        for size in range(1, 0 if scalar else degree + 1)
        for weight in range(1, size + 1)
        for traces in _integer_partitions(weight)
    ]


class _Means:
    """Means for ``S`` and ``Y``, each multiplied by ``sqrt(n r)``."""

    def __init__(self, n: Scalar, r: Scalar, noise: Scalar) -> None:
        self.equations = LoopEquations(n)
        self.model = GaussianModel(self.equations, r, noise)

    def __call__(self, signals: int, power: int, traces: tuple[int, ...]) -> Scalar:
        """Return the mean of ``tr(S**signals Y**power)`` times the traces."""
        signal, observed = self.model.signal, self.model.observed
        words = [signal * signals + observed * power, *(observed * k for k in traces)]
        return self.equations.mean(words) / self.equations.n


def finite_system(
    basis: list[TraceMonomial], n: Scalar, r: Scalar, noise: Scalar
) -> tuple[Matrix, list[Scalar], Scalar]:
    """Return ``M``, ``R`` and the signal's norm, with ``S`` and ``Y`` multiplied by ``sqrt(n r)``."""
    mean = _Means(n, r, noise)
    gram = [[mean(0, a.power + b.power, a.traces + b.traces) for b in basis] for a in basis]
    return gram, [mean(1, a.power, a.traces) for a in basis], mean(2, 0, ())


def best_at_finite_size(
    basis: list[TraceMonomial], n: Scalar, r: Scalar, noise: Scalar
) -> tuple[Scalar, tuple[TraceTerm, ...]]:
    """Return the MMSE, and a coefficient for each member of the basis."""
    check_unknowns(len(basis), len(parameters_of([n, r, noise])))
    best = project(*finite_system(basis, n, r, noise))
    root = (n * r).sqrt()
    pairs = zip(basis, best.coefficients, strict=True)
    return best.mmse / (n * r), tuple(TraceTerm(a, c * root ** (a.degree - 1)) for a, c in pairs)


def centred_system(
    basis: list[TraceMonomial], alpha: Scalar, noise: Scalar
) -> tuple[Matrix, list[Scalar], Scalar]:
    """Return ``M``, ``R`` and the signal's norm, exactly in ``n``, with each trace minus its mean."""
    n = symbol("n")
    mean = _Means(n, symbol("r") if alpha.parameters else n / alpha, noise)

    @cache
    def centred(signals: int, power: int, traces: tuple[int, ...]) -> Scalar:
        groups = list(Counter(traces).items())
        weights, means = [], []
        for counts in product(*(range(times + 1) for _, times in groups)):
            pairs = list(zip(groups, counts, strict=True))
            factors = ((-n * mean(0, k, ())) ** (m - j) * comb(m, j) for (k, m), j in pairs)
            weights.append(prod(factors, start=ONE))
            means.append(mean(signals, power, tuple(k for (k, _), j in pairs for _ in range(j))))
        value = substitute(dot(weights, means), {"r": n / alpha})
        return value * (alpha.sqrt() / n) ** (signals + power + sum(traces))

    gram = [
        [centred(0, a.power + b.power, tuple(sorted(a.traces + b.traces))) for b in basis]
        for a in basis
    ]
    return gram, [centred(1, a.power, a.traces) for a in basis], centred(2, 0, ())


def best_in_the_limit(
    basis: list[TraceMonomial], alpha: Scalar, noise: Scalar
) -> tuple[Scalar, tuple[TraceTerm, ...], Scalar]:
    """Return the limit of the MMSE, the coefficients of the centred basis, and the ``1/n`` term."""
    system = centred_system(basis, alpha, noise)
    best = project_in_the_limit(*system)
    terms = tuple(map(TraceTerm, basis, best.coefficients))
    return best.mmse, terms, first_correction(*system, best)
