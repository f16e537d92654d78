"""Integers of any length: Python's own ``str`` and ``int`` stop at 4,300 digits."""

from __future__ import annotations

from flint import fmpz

from freemoments.errors import UnsupportedError

__all__ = ["binomial", "integer_text", "parse_integer", "split_square"]

_FACTORABLE_BITS = 160


def integer_text(value: int) -> str:
    """Write an integer in decimal.

    >>> len(integer_text(10**5000))
    5001
    """
    return str(fmpz(value))


def parse_integer(digits: str) -> int:
    """Read a string of ASCII decimal digits, which may start with a minus sign."""
    return int(fmpz(digits))


def binomial(top: int, bottom: int) -> int:
    """Return the binomial coefficient; ``top`` may be negative, and a negative ``bottom`` gives 0.

    >>> binomial(5, 2), binomial(-3, 2), binomial(2, 5)
    (10, 6, 0)
    """
    if bottom < 0 or bottom > top >= 0:
        return 0
    if top < 0:
        return (-1 if bottom % 2 else 1) * binomial(bottom - top - 1, bottom)
    return int(fmpz.bin_uiui(top, bottom))


def split_square(value: int) -> tuple[int, list[int]]:
    """Write a positive integer as a square times distinct primes; return the root and the primes.

    >>> split_square(360)
    (6, [2, 5])
    """
    root, primes = fmpz(1), set[int]()
    for part, times in fmpz(value).factor(trial_limit=5000):
        root *= part ** (times // 2)
        if times % 2 == 0:
            continue
        if part.is_square():
            root *= part.isqrt()
            continue
        if part.bit_length() > _FACTORABLE_BITS:
            raise UnsupportedError(
                "a square root needs the factors of a number that is too long to factor; "
                "use a parameter in its place, or fewer digits"
            )
        for prime, power in part.factor():
            root *= prime ** ((power + (int(prime) in primes)) // 2)
            if power % 2:
                primes ^= {int(prime)}
    return int(root), sorted(primes)
