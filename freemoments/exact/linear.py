"""Exact solution of the normal equations of a least-squares problem."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from flint import fmpq, fmpq_mat

from freemoments import limits
from freemoments.errors import DomainError
from freemoments.exact.radicals import radical_part
from freemoments.exact.scalar import ONE, ZERO, Scalar, from_native
from freemoments.exact.sizes import term_count
from freemoments.exact.substitution import substitute
from freemoments.exact.vectors import aligned, common_denominator, dot, parameters_of

__all__ = ["Matrix", "Solution", "determinant", "exact_quotient", "is_regular", "solve_gram"]

Matrix: TypeAlias = Sequence[Sequence[Scalar]]


class Solution(NamedTuple):
    """A solution ``c`` of ``M c = R``. It is zero outside ``kept``; ``explained`` is ``c·R``."""

    values: tuple[Scalar, ...]
    kept: tuple[int, ...]
    explained: Scalar


def exact_quotient(value: Scalar, divisor: Scalar) -> Scalar:
    """Divide polynomials, without a gcd, when the quotient is known to be a polynomial."""
    ring = value._ring
    if ring is None or ring is not divisor._ring or ring.roots:
        return value / divisor
    return from_native(ring, value._top / divisor._top)


def _root_scales(matrix: Matrix) -> list[Scalar]:
    """Find roots ``t`` such that no ``t[i] * t[j] * matrix[i][j]`` has a root, if there are any."""
    scales: dict[int, Scalar] = {}
    for start in range(len(matrix)):
        pending = [] if start in scales else [start]
        scales.setdefault(start, ONE)
        while pending:
            row = pending.pop()
            for column, entry in enumerate(matrix[row]):
                if entry and column not in scales:
                    scales[column] = radical_part(entry * scales[row]) or ONE
                    pending.append(column)
    return [scales[row] for row in range(len(matrix))]


def solve_gram(matrix: Matrix, right: Sequence[Scalar]) -> Solution:
    """Solve ``M c = R`` for a Gram matrix, dropping each vector that earlier ones span.

    >>> one, two = Scalar(1), Scalar(2)
    >>> solve_gram([[one, one], [one, one]], [two, two])
    Solution(values=(2, 0), kept=(0,), explained=4)
    """
    scales = _root_scales(matrix)
    if any(scale != 1 for scale in scales):
        matrix = [
            [entry * (left * scale) for entry, scale in zip(row, scales, strict=True)]
            for row, left in zip(matrix, scales, strict=True)
        ]
        right = [entry * scale for entry, scale in zip(right, scales, strict=True)]
    root = next((radical_part(entry) or ONE for entry in right if entry), ONE)
    rows = [[*row, entry / root] for row, entry in zip(matrix, right, strict=True)]
    is_rational = all(entry.is_rational for row in rows for entry in row)
    values, kept, explained = (_solve_rational if is_rational else _solve_fraction_free)(rows)
    values = tuple(value * (scale * root) for value, scale in zip(values, scales, strict=True))
    return Solution(values, kept, explained * (root * root))


def _inconsistent() -> DomainError:
    return DomainError(
        "no estimator is best: the error is unbounded below, so these are not the moments of a "
        "signal and its observation; check the laws"
    )


def _native(rows: Matrix) -> fmpq_mat:
    return fmpq_mat([[entry._top for entry in row] for row in rows])


def _solve_rational(rows: Matrix) -> Solution:
    size = len(rows)
    reduced, rank = _native(rows).rref()
    values, kept, column = [ZERO] * size, [], 0
    for row in range(rank):
        while not reduced[row, column]:
            column += 1
        if column == size:
            raise _inconsistent()
        kept.append(column)
        values[column] = from_native(None, reduced[row, size])
    return Solution(tuple(values), tuple(kept), dot(values, (row[-1] for row in rows)))


def _solve_fraction_free(given: Matrix) -> Solution:
    """Bareiss elimination on the upper triangle. A Gram matrix needs no exchange of rows."""
    size = len(given)
    scale = common_denominator([entry for row in given for entry in row])
    flat = aligned(entry * scale for row in given for entry in row)
    rows = [flat[start : start + size + 1] for start in range(0, len(flat), size + 1)]
    right = [row[size] for row in rows]
    kept, previous = [], ONE
    for k, top in enumerate(rows):
        if not top[k]:
            if any(top[k:]):
                raise _inconsistent()
            continue
        limits.check("terms", term_count(top[k]), "the number of terms in a pivot", 200_000)
        kept.append(k)
        for i in range(k + 1, size):
            factors = top[k], -top[i]
            for j in range(i, size + 1):
                rows[i][j] = exact_quotient(dot(factors, (rows[i][j], top[j])), previous)
        previous = top[k]
    numerators = [ZERO] * size
    for k in reversed(kept):
        row = rows[k]
        if k == kept[-1]:
            numerators[k] = row[size]
        else:
            known = dot([-row[size], *row[k + 1 : size]], [previous, *numerators[k + 1 :]])
            numerators[k] = -exact_quotient(known, row[k])
    inverse = 1 / previous
    values = tuple(numerator * inverse for numerator in numerators)
    return Solution(values, tuple(kept), dot(numerators, right) * inverse / scale)


def determinant(matrix: Matrix) -> Scalar:
    """Return the determinant of a square matrix."""
    scale = common_denominator([entry for row in matrix for entry in row])
    flat, size = aligned(entry * scale for row in matrix for entry in row), len(matrix)
    rows = [flat[start : start + size] for start in range(0, len(flat), size)]
    sign, previous = 1, ONE
    while rows:
        place = next((i for i, row in enumerate(rows) if row[0]), None)
        if place is None:
            return ZERO
        top, sign = rows.pop(place), sign * (-1) ** place
        limits.check("terms", term_count(top[0]), "the number of terms in a pivot", 200_000)
        rows = [
            [
                exact_quotient(top[0] * row[j] - row[0] * top[j], previous)
                for j in range(1, len(top))
            ]
            for row in rows
        ]
        previous = top[0]
    return sign * previous / scale**size


def is_regular(matrix: Matrix) -> bool:
    """Decide whether a Gram matrix is invertible. One point where it is invertible proves it."""
    zeros = [ZERO] * len(matrix)
    names = parameters_of(entry for row in matrix for entry in row)
    point = {name: from_native(None, fmpq(2 * k + 7, 5) ** 2) for k, name in enumerate(names)}
    denominator = common_denominator([entry for row in matrix for entry in row])
    sample = [[substitute(entry * denominator, point) for entry in row] for row in matrix]
    trials = [sample, matrix] if names else [matrix]
    return any(len(solve_gram(trial, zeros).kept) == len(matrix) for trial in trials)
