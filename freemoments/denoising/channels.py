"""The two channels at large n: the law of Y, and the right side ``R_p = phi(S Y^p)``."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from freemoments.errors import DomainError, InputError, excerpt, suggestion
from freemoments.exact.scalar import ONE, ZERO, Scalar
from freemoments.exact.series import Series
from freemoments.laws.cumulants import check_order
from freemoments.laws.law import Law
from freemoments.laws.validity import is_known_negative, require_law
from freemoments.laws.variables import FreePower, from_cumulants

__all__ = ["CHANNELS", "Channel", "ChannelName"]

ChannelName: TypeAlias = Literal["additive", "multiplicative"]
CHANNELS: tuple[str, ...] = get_args(ChannelName)


@dataclass(frozen=True)
class Channel:
    """``Y = S + Z`` or ``Y = sqrt(S) Z sqrt(S)``, with ``S`` and ``Z`` free.

    ``signal`` is ``None`` when only the observed law is known.
    """

    name: ChannelName
    noise: Law
    observed: Law
    signal: Law | None

    @classmethod
    def of(cls, name: ChannelName, signal: Law | None, noise: Law, observed: Law | None) -> Channel:
        """Build a channel from the noise, and either the signal or the observed law."""
        if name not in CHANNELS:
            hint = suggestion(str(name), CHANNELS)
            raise InputError(
                f"the channel is additive or multiplicative, not {excerpt(name)}{hint}"
            )
        if observed is not None and signal is None:
            return cls(name, noise, observed, None)
        if signal is None or observed is not None:
            raise InputError(
                "give exactly one of the signal (--signal) and the observed law (--observed)"
            )
        # The first free power is a copy, so one object may serve as both laws.
        free = FreePower(noise, ONE) if signal.variables & noise.variables else noise
        return cls(name, noise, signal + free if name == "additive" else signal * free, signal)

    def validate(self, order: int) -> None:
        """Refuse laws that provably cannot occur, looking at their moments up to ``order``."""
        if self.signal is None:
            require_law(self.observed, order, "the observed law")
        else:
            require_law(self.signal, order, "the signal")
        require_law(self.noise, order if self.signal else order // 2 + 1, "the noise")
        if self.name == "additive":
            return
        if self.signal and is_known_negative(self.signal):
            raise DomainError(
                f"the signal {excerpt(self.signal)} is not positive, so sqrt(S) does not exist; "
                "the multiplicative channel needs a law on [0, infinity)"
            )
        if self.signal is None and (ends := self.noise.edges()) and ends[0] is not None:
            if ends[0].sign() in (0, 1) and is_known_negative(self.observed):
                raise DomainError(
                    "the observed law has negative eigenvalues, which no positive signal gives with "
                    "this noise; check the laws, and set eigenvalues rounded below zero to 0"
                )

    def right_side(self, degree: int) -> tuple[Scalar, ...]:
        """Return ``R_0`` to ``R_degree``."""
        moments = self.observed.moments(degree + 1)
        series = Series([ZERO, *moments])
        if self.name == "additive":
            # R_p = mu_{Y,p+1} - sum over m of kappa_{Z,m} [z^(p+1)] (z M_Y(z))^m
            cumulants = self.noise.cumulants(degree + 1)
            check_order(degree + 1, (*moments, *cumulants))
            noise = Series([ZERO, *cumulants]).compose(Series([ZERO, ONE, *moments]))
            return (series - noise).over_z().coefficients
        if self.signal is None:  # psi_Y / omega, with omega(z) = z / S_Z(psi_Y(z))
            check_order(degree + 1, (*moments, *self.noise.cumulants(degree + 1)))
            return (
                series.over_z() * self._noise_transform(degree + 1).compose(series)
            ).coefficients
        own = Series([ZERO, *self.signal.moments(degree + 1)])
        if not own[1]:
            if any(own):
                raise DomainError(
                    "a positive signal of mean zero is zero; this one is not positive"
                )
            return own.over_z().coefficients
        return own.over_z().compose(own.reversion().compose(series)).coefficients

    def _noise_transform(self, order: int) -> Series:
        if not self.noise.moment(1):
            raise DomainError(
                "with noise of mean zero, the observed law does not determine the signal; "
                "give --signal"
            )
        return self.noise.s_transform(order)

    def signal_law(self, order: int) -> Law:
        """Return the signal's law, which if deconvolved is known up to ``order`` only."""
        if self.signal is not None:
            return self.signal
        if self.name == "additive":
            return from_cumulants(self.observed.r_transform(order) - self.noise.r_transform(order))
        noise = self._noise_transform(order)
        if not self.observed.moment(1):
            if any(self.observed.moments(order)):
                raise DomainError("the observed law has mean zero, so the signal is not positive")
            return self.observed
        transform = self.observed.s_transform(order) / noise
        return from_cumulants(transform.times_z().reversion().over_z())
