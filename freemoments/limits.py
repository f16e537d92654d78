"""Limits on every size that a user controls, and the way to raise them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from numbers import Integral
from types import MappingProxyType

from freemoments.errors import InputError, LimitError, excerpt, suggestion

__all__ = ["DEFAULTS", "by_symbols", "check", "limit", "raised", "raised_limits", "whole_number"]

#: Where the cost depends on more than the size, a computation passes a default of its own.
DEFAULTS: Mapping[str, int] = MappingProxyType(
    {
        "order": 5_000,
        "degree": 1_000,
        "unknowns": 5_000,
        "terms": 2_000_000,
        "exponent": 100_000,
        "digits": 2_000_000,
        "symbols": 1_000,
        "nesting": 100,
        "letters": 1_000,
        "rows": 200_000_000,
        "steps": 2_000_000,
        "file_size": 100_000_000,
        "matrix_size": 10_000,
    }
)

_raised: ContextVar[Mapping[str, int]] = ContextVar("raised", default=MappingProxyType({}))


@contextmanager
def raised_limits(**values: int) -> Iterator[None]:
    """Replace limits inside a ``with`` block, for the current thread alone.

    >>> with raised_limits(order=20_000):
    ...     limit("order")
    20000
    """
    for name, value in values.items():
        if name not in DEFAULTS:
            known = ", ".join(DEFAULTS)
            raise InputError(
                f"there is no limit {excerpt(name)} (only {known}){suggestion(name, DEFAULTS)}"
            )
        whole_number(value, f"the limit {name}", 1)
    token = _raised.set({**_raised.get(), **values})
    try:
        yield
    finally:
        _raised.reset(token)


def raised() -> dict[str, int]:
    """Return the limits that the user replaced, to hand them on to a worker."""
    return dict(_raised.get())


def limit(name: str, default: int | None = None) -> int:
    """Return the limit in force: the user's, else ``default``, else the general one."""
    return _raised.get().get(name, DEFAULTS[name] if default is None else default)


def check(name: str, size: int, what: str, default: int | None = None) -> None:
    """Refuse ``size``, described as ``what``, if it is past the limit ``name``."""
    allowed = limit(name, default)
    if size > allowed:
        shown = f"{size:,}" if size < 10**18 else "over 10^18"
        raise LimitError(
            f"{what} is {shown}, past the size limit of {allowed:,}; ask for less, or raise the "
            f"limit with --limit {name}=N (in Python, raised_limits({name}=N))"
        )


def by_symbols(ceilings: tuple[int, ...], symbols: int) -> int:
    """Pick the ceiling for 0, 1, 2, ... symbols; the last one serves for any more."""
    return ceilings[min(symbols, len(ceilings) - 1)]


def whole_number(value: object, what: str, least: int = 0) -> int:
    """Return ``value`` as an ``int``, refusing anything but a whole number from ``least`` up."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number, {least} or more; got {excerpt(value)}")
    return int(value)
