"""Writing laws in the language that reads them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count

from freemoments.laws.law import Law
from freemoments.laws.variables import FreePower, Generic

__all__ = ["spell_laws"]


def _occurrences(law: Law) -> Iterator[Law]:
    for part in law.walk():
        yield part
        if isinstance(part, FreePower):
            yield from _occurrences(part.base)


def spell_laws(laws: Sequence[Law], taken: Iterable[str] = ()) -> tuple[list[str], list[str]]:
    """Return each law as text, and the ``--let`` and ``--set`` words that the texts need."""
    uses = Counter(part for law in laws for part in _occurrences(law) if part in part.variables)
    used = {*taken, *(name for law in laws for name in law.parameters)}
    fresh = (n for n in chain("abcdefgh", (f"a_{k}" for k in count(1))) if n not in used)
    names = {variable: next(fresh) for variable, times in uses.items() if times > 1}

    def spell(law: Law) -> str:
        return names.get(law) or law._spelt(spell)

    words = [("--let", f"{name}={variable._spelt(spell)}") for variable, name in names.items()]
    assigned = {n: v for law in uses if isinstance(law, Generic) for n, v in law.assigned.items()}
    words += [("--set", f"{name}={value}") for name, value in assigned.items()]
    return [spell(law) for law in laws], [word for pair in words for word in pair]
