"""Values to and from SymPy. Symbols are matched by name, whatever their assumptions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from math import prod
from typing import Any

import sympy

from freemoments.errors import InputError, excerpt
from freemoments.exact.integers import parse_integer
from freemoments.exact.polynomials import split_fraction, terms
from freemoments.exact.scalar import ONE, Scalar, symbol
from freemoments.exact.vectors import total
from freemoments.syntax.values import parse_name

__all__ = ["from_sympy", "to_sympy"]


def from_sympy(expression: Any) -> Scalar:
    """Convert sums, products and powers of rationals and commuting symbols."""
    if isinstance(expression, sympy.Rational | sympy.Float):
        return Scalar(expression if expression.is_Rational else float(expression))
    if isinstance(expression, sympy.Symbol) and expression.is_commutative:
        return symbol(parse_name(expression.name))
    if isinstance(expression, sympy.Add):
        return total(map(from_sympy, expression.args))
    if isinstance(expression, sympy.Mul):
        return prod(map(from_sympy, expression.args), start=ONE)
    if isinstance(expression, sympy.Pow):
        return from_sympy(expression.base) ** from_sympy(expression.exp)
    raise InputError(
        f"SymPy's {excerpt(expression)} is not built from rationals, symbols and square roots"
    )


def to_sympy(value: Scalar, symbols: Iterable[Any] = ()) -> Any:
    """Convert, using plain symbols for the names that ``symbols`` does not supply."""
    own = {parse_name(item): item for item in symbols}

    @cache
    def power(base: str | Scalar, halves: int) -> Any:
        inside = own.get(base, sympy.Symbol(base)) if isinstance(base, str) else polynomial(base)
        return inside ** sympy.Rational(halves, 2)

    def polynomial(part: Scalar) -> Any:
        return sympy.Add(
            *(
                sympy.Mul(
                    sympy.Rational(*map(parse_integer, ("-" * is_negative + digits).split("/"))),
                    *(power(*item) for item in powers),
                )
                for is_negative, digits, powers in terms(part)
            )
        )

    if value.is_polynomial:
        return polynomial(value)
    top, bottom = split_fraction(value)
    return polynomial(top) / polynomial(bottom)
