"""Applying denoisers to real matrices, through NumPy."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from string import ascii_letters
from typing import TYPE_CHECKING, Any

from freemoments.errors import InputError
from freemoments.exact.scalar import Scalar
from freemoments.graphs.multigraph import Multigraph
from freemoments.numeric.precision import Precision, optional_module

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

__all__ = ["apply_graphs", "apply_polynomial", "polynomial_values", "symmetric_array"]


def symmetric_array(matrix: ArrayLike) -> NDArray[Any]:
    """Return a float copy of a real, square, finite matrix that is symmetric up to rounding."""
    numpy = optional_module("numpy", "matrices")
    try:
        given = numpy.asarray(matrix)
        array = (given.real if given.dtype.kind == "c" else given).astype(float)
    except (TypeError, ValueError):
        raise InputError("the matrix must be a square array of real numbers") from None
    if given.dtype.kind == "c" and given.imag.any():
        raise InputError("the matrix must be real, but it has complex entries")
    if array.ndim != 2 or array.shape[0] != array.shape[1] or not array.size:
        raise InputError(f"the matrix must be square, but its shape is {array.shape}")
    if not numpy.isfinite(array).all() or numpy.ma.is_masked(matrix):
        raise InputError("the matrix must be finite, but it holds nan, inf or a masked entry")
    rounding = numpy.finfo(given.dtype if given.dtype.kind == "f" else float).eps
    if abs(array - array.T).max() > min(1000 * rounding, 0.01) * abs(array).max():
        raise InputError("the matrix must be symmetric; if that is meant, pass (A + A.T) / 2")
    result: NDArray[Any] = (array + array.T) / 2
    return result


def _require_numbers(values: Iterable[Scalar]) -> None:
    for name in (name for value in values for name in value.parameters):
        raise InputError(f"the parameter {name} is left symbolic; give it a value first, with subs")


def polynomial_values(coefficients: Sequence[Scalar], points: Iterable[float]) -> list[float]:
    """Evaluate a polynomial with as many digits as its terms cancel, and round only the result."""
    _require_numbers(coefficients)
    points, rough = list(points), Precision(5)
    largest = rough.mp.mpf(max(map(abs, points), default=0))
    sizes = [abs(rough.real(c)) * largest**power for power, c in enumerate(coefficients)]
    cancelled = rough.mp.log10(max(sizes) / min(filter(None, sizes))) if any(sizes) else 0
    precision = Precision(8 + int(cancelled) // 3)
    descending = [precision.real(c) for c in reversed(coefficients)]
    values = []
    for point in map(precision.mp.mpf, points):
        value = precision.mp.zero
        for coefficient in descending:
            value = value * point + coefficient
        values.append(float(value))
    return values


def apply_polynomial(coefficients: Sequence[Scalar], matrix: ArrayLike) -> NDArray[Any]:
    """Return a polynomial of a symmetric matrix, by its value at each eigenvalue."""
    _require_numbers(coefficients)
    numpy = optional_module("numpy", "matrices")
    eigenvalues, vectors = numpy.linalg.eigh(symmetric_array(matrix))
    values = polynomial_values(coefficients, eigenvalues.tolist())
    if not numpy.isfinite(values).all():
        raise InputError(
            "the polynomial overflows: the matrix's eigenvalues lie far outside its law"
        )
    image = (vectors * values) @ vectors.T
    result: NDArray[Any] = (image + image.T) / 2
    return result


def _graph_value(graph: Multigraph, array: NDArray[Any]) -> NDArray[Any]:
    numpy = optional_module("numpy", "matrices")
    roots, size = ascii_letters[: graph.roots], len(array)
    scopes = [*(ascii_letters[a] + ascii_letters[b] for a, b in graph.edges), *roots]
    operands = [*[array] * graph.degree, *[numpy.ones(size)] * graph.roots]
    value = numpy.einsum(f"{','.join(scopes)}->{roots}", *operands, optimize="greedy")
    if graph.roots == 2:
        value = (value if graph.is_symmetric else value + value.T) * (1 - numpy.eye(size))
    result: NDArray[Any] = value if graph.roots == 2 else numpy.diag(value)
    return result


def apply_graphs(terms: Sequence[tuple[Multigraph, Scalar]], matrix: ArrayLike) -> NDArray[Any]:
    """Return a combination of multigraph polynomials of a symmetric matrix."""
    _require_numbers(coefficient for _, coefficient in terms)
    array, precision = symmetric_array(matrix), Precision(5)
    result: NDArray[Any] = 0 * array
    for graph, coefficient in terms:
        result += float(precision.real(coefficient)) * _graph_value(graph, array)
    return result
