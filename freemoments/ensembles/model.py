"""The parameters of the model ``Y = (X X^T - r)/sqrt(n r) + sqrt(Delta/n) B``, and its entry laws."""

from __future__ import annotations

from dataclasses import dataclass

from freemoments.errors import DomainError, InputError, excerpt
from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.laws.law import Law
from freemoments.laws.reading import LawLike, LawReader
from freemoments.laws.validity import known_orders, require_moments
from freemoments.syntax.settings import Settings

__all__ = ["EntryLaw", "Parameters"]


@dataclass(frozen=True)
class Parameters:
    """Reads ``n``, ``r``, ``alpha`` and ``Delta`` from the settings, each when it is first needed."""

    settings: Settings

    def _size(self, name: str, value: Scalar) -> Scalar:
        if not value.parameters and not (value.is_integer and value > 0):
            raise InputError(f"{name} must be a positive integer, but is {excerpt(value)}")
        return value

    @property
    def n(self) -> Scalar:
        """The size of the matrices."""
        return self._size("n", self.settings.value("n"))

    @property
    def r(self) -> Scalar:
        """The number of columns of ``X``; it is ``n/alpha`` if ``alpha`` is set and ``r`` is not."""
        if "alpha" not in self.settings.given:
            return self._size("r", self.settings.value("r"))
        if "r" in self.settings.given:
            raise InputError("alpha is n/r: set r or alpha, not both")
        return self._size("r = n/alpha", self.n / self.alpha)

    @property
    def alpha(self) -> Scalar:
        """The limit of ``n/r``."""
        value = self.settings.value("alpha")
        if value.sign() in (-1, 0):
            raise DomainError(f"alpha = n/r must be positive, but is {excerpt(value)}")
        return value

    @property
    def noise(self) -> Scalar:
        """The variance ``Delta`` of the noise."""
        value = self.settings.value("Delta")
        if value.sign() == -1:
            raise DomainError(
                f"Delta is a variance and cannot be negative, but is {excerpt(value)}"
            )
        return value


@dataclass(frozen=True)
class EntryLaw:
    """The symmetric law, of variance 1, of the entries of ``X`` or ``B``. No law means symbols."""

    label: str
    law: Law | None
    settings: Settings

    @classmethod
    def read(cls, label: str, source: LawLike, reader: LawReader) -> EntryLaw:
        """Read a law, or the word ``generic``."""
        is_generic = isinstance(source, str) and source.strip() == "generic"
        return cls(label, None if is_generic else reader.read(source), reader.settings)

    def _checked(self, moments: tuple[Scalar, ...]) -> tuple[Scalar, ...]:
        for order, moment in enumerate(moments, 1):
            if (order % 2 and moment) or (order == 2 and moment != 1):
                raise DomainError(
                    f"the entries of {self.label} must be symmetric and of variance 1, but their "
                    f"moment of order {order}, mu_{self.label}_{order}, is {excerpt(moment)} and not "
                    f"{int(order == 2)}; try gaussian, rademacher, sparse(p) or generic"
                )
        if self.law is None or not self.law.is_genuine:
            require_moments(moments, f"the entries of {self.label}")
        return (ONE, *moments)

    def moments(self, order: int) -> tuple[Scalar, ...]:
        """Return the moments of orders 0 to ``order``, refusing a law that the model excludes."""
        if self.law is not None:
            self.check(order)
            return self._checked(self.law.moments(order))
        return self._checked(
            tuple(
                ZERO if k % 2 else ONE if k == 2 else self.settings.value(f"mu_{self.label}_{k}")
                for k in range(1, order + 1)
            )
        )

    def check(self, order: int) -> None:
        """Refuse a law that the model excludes, by as many of its moments as are at hand."""
        if self.law is None:
            self.moments(order)
        else:
            self._checked(self.law.moments(2))
            self._checked(self.law.moments(min(max(order, 21), known_orders(self.law))))
