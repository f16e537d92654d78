"""Free indices: finding them in an equation, and the values for which it is to be checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from freemoments.errors import InputError
from freemoments.exact.scalar import Scalar
from freemoments.syntax.indices import COMPARISONS, listed_items, summed_bases
from freemoments.syntax.tree import Node
from freemoments.verify.scope import Scope

__all__ = ["FreeIndices"]


class _Use(NamedTuple):
    """A subscript on one side of an equation, and the values that the command lists for it."""

    side: int
    subscript: Node
    listed: range
    names: frozenset[str]
    is_summed: bool


def _bare_names(node: Node) -> set[str]:
    return {part.text for part in node.walk() if part.kind == "name" and not part.children}


@dataclass
class FreeIndices:
    """The free indices of a chain of relations, and the conditions that a paper puts on them."""

    sides: Sequence[Node]
    scope: Scope
    names: list[str] = field(default_factory=list)
    _uses: list[_Use] = field(default_factory=list)
    _conditions: list[Callable[[], bool]] = field(default_factory=list)

    def __post_init__(self) -> None:
        as_values: set[str] = set()
        for place, side in enumerate(self.sides):
            self._visit(place, side, frozenset(), as_values)
        self.names = sorted({name for use in self._uses for name in use.names})
        for name in as_values.intersection(self.names, self.scope.bindings.parameters):
            cause = f"ambiguous: {name} is both an index and a parameter; rename the index"
            raise InputError(cause, self.sides[0].position)

    def _visit(self, side: int, node: Node, summed: frozenset[str], as_values: set[str]) -> None:
        scope = self.scope
        if node.kind == "big":
            summed |= summed_bases(node)
            for bound in node.children[:2]:
                self._visit(side, bound, summed, set())
            self._visit(side, node.children[2], summed, as_values)
        elif node.kind != "name":
            for child in node.children:
                self._visit(side, child, summed, as_values)
        elif not node.children:
            as_values |= {node.text} - summed
        else:
            found = scope.bindings.reference(node)
            if not found and not scope.find(node.text, len(node.children)):
                return
            every = [range(1, scope.bindings.order + 1)] * len(node.children)
            pairs = zip(found[1], found[0].ranges) if found else zip(node.children, every)  # noqa: B905
            for subscript, listed in pairs:
                letters = {part.text for part in subscript.walk() if part.kind == "name"}
                free = {n for n in _bare_names(subscript) - summed if not self._has_value(n)}
                self._uses.append(
                    _Use(side, subscript, listed, frozenset(free), bool(letters & summed))
                )

    def _has_value(self, name: str) -> bool:
        return self.scope.is_index(name) or self.scope.find(name, 0) is not None

    def take_conditions(self, following: list[Node]) -> None:
        r"""Remove from the front of ``following`` the likes of ``k \geq 2`` or ``p = 0, \dots, D``."""
        subjects: list[Node] = []
        while following and self.names:
            node = following[0]
            if node.kind == "brackets" and any(child.kind == "chain" for child in node.children):
                following[:1] = node.children
                continue
            ends = node.children[:2] if node.kind == "chain" else [node]
            if not any(
                end.kind == "name" and not end.children and end.text in self.names for end in ends
            ):
                return
            if any(p.kind == "name" and p.children for p in node.walk()):
                return
            following.pop(0)
            if node.kind != "chain":
                subjects.append(node)
                continue
            values = [node.children[1]]
            while node.text == "=" and following and following[0].kind not in ("chain", "brackets"):
                if following[0].text in self.names:
                    break
                values.append(following.pop(0))
            for subject in [*subjects, node.children[0]]:
                self._add(node.with_children(subject, *node.children[1:]), values)
            subjects = []

    def _add(self, chain: Node, values: Sequence[Node]) -> None:
        scalar, relations = self.scope.scalar, chain.text.split()
        if relations == ["in"] and values[0].kind == "brackets" and values[0].text == r"\{":
            relations, values = ["="], values[0].children
        if not set(relations) <= COMPARISONS.keys():
            raise InputError(r"write a range as k \geq 2, or as k = 2, \dots, 6", chain.position)
        if relations != ["="]:
            links = list(zip(chain.children, relations, chain.children[1:], strict=False))
            self._conditions.append(
                lambda: all(COMPARISONS[r](scalar(a), scalar(b)) for a, r, b in links)
            )
            return
        values = [p for v in values for p in (listed_items(v))]
        self._conditions.append(
            lambda: self._is_listed(self.scope.integer(chain.children[0]), values)
        )

    def _is_listed(self, value: int, entries: Sequence[Node]) -> bool:
        place = next((k for k, entry in enumerate(entries) if entry.kind == "dots"), len(entries))
        before, after = (
            list(map(self.scope.integer, e)) for e in (entries[:place], entries[place + 1 :])
        )
        if value in before + after or place == len(entries):
            return value in before + after
        steps = {b - a for a, b in pairwise(before)} or {1}
        if not before or len(steps) > 1 or min(steps) < 1:
            raise InputError("cannot tell what the dots stand for", entries[place].position)
        return (
            value > before[-1]
            and (value - before[-1]) % min(steps) == 0
            and value < min(after, default=value + 1)
        )

    def assignments(self) -> Iterator[dict[str, int]]:
        """Yield the values for which the first side that pins an index down names a listed quantity."""
        scope, pinning, spans = self.scope, [], []
        for name in self.names:
            uses = [use for use in self._uses if name in use.names]
            exact = [use for use in uses if not use.is_summed]
            pinning += [use for use in exact if use.side == exact[0].side]
            spans.append(
                range(max(use.listed.stop for use in uses) + 4) if exact else uses[0].listed
            )
        for values in product(*spans):
            scope.spend(1)
            scope.indices = dict(zip(self.names, values, strict=True))
            subscripts: Iterator[tuple[Scalar, range]] = (
                (scope.scalar(use.subscript), use.listed) for use in pinning
            )
            is_listed = all(x.is_integer and int(x) in listed for x, listed in subscripts)
            if is_listed and all(condition() for condition in self._conditions):
                yield scope.indices
