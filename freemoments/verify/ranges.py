"""Free indices: finding them in an equation, and the values for which it is to be checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from freemoments.errors import DomainError, InputError
from freemoments.syntax.indices import summed_bases
from freemoments.syntax.tree import Node
from freemoments.verify.conditions import Condition
from freemoments.verify.scope import Scope

__all__ = ["FreeIndices"]


class _Use(NamedTuple):
    """A subscript on one side of an equation, and the values that the command lists for it."""

    side: int
    subscript: Node
    listed: range
    names: frozenset[str]
    is_summed: bool
    is_closed: bool


class FreeIndices:
    """The letters of a chain that index a quantity or end a sum, and that nothing sums over."""

    def __init__(self, sides: Sequence[Node], scope: Scope) -> None:
        self.scope, self.sides = scope, sides
        self._uses: list[_Use] = []
        self._as_values: set[str] = set()
        self._bounds: set[str] = set()
        for place, side in enumerate(sides):
            self._visit(place, side, frozenset(), False)
        indexing = {name for use in self._uses for name in use.names}
        listed = self._uses[0].listed if self._uses else range(1, scope.bindings.order + 1)
        for name in self._bounds - indexing - scope.bindings.parameters.keys():
            if not scope.is_index(name):  # it only ends a sum
                self._uses.append(_Use(0, sides[0], listed, frozenset([name]), True, False))
        self.names = sorted({name for use in self._uses for name in use.names})

    def _visit(self, side: int, node: Node, summed: frozenset[str], is_bound: bool) -> None:
        scope = self.scope
        if node.kind != "name":
            summed |= summed_bases(node) if node.kind == "big" else frozenset()
            bounds = node.children[:2] if node.kind == "big" else ()
            self._bounds |= {
                p.text for b in bounds for p in b.walk() if p.kind == "name" and not p.children
            } - summed
            for place, child in enumerate(node.children):
                self._visit(side, child, summed, is_bound or (node.kind == "big" and place < 2))
        elif not node.children:
            self._as_values |= set() if is_bound else {node.text} - summed
        elif found := scope.bindings.reference(node):
            for subscript, listed in zip(found[1], found[0].ranges, strict=True):
                self._use(side, subscript, listed, summed, found[0].is_closed)
        elif scope.find(node.text, len(node.children)):
            for subscript in node.children:
                self._use(side, subscript, range(1, scope.bindings.order + 1), summed, False)

    def _use(
        self, side: int, subscript: Node, listed: range, summed: frozenset[str], is_closed: bool
    ) -> None:
        letters = [part for part in subscript.walk() if part.kind == "name"]
        bare = {part.text for part in letters if not part.children} - summed
        free = frozenset(name for name in bare if not self.scope.is_index(name))
        is_summed = any(part.text in summed for part in letters)
        self._uses.append(_Use(side, subscript, listed, free, is_summed, is_closed))

    def assignments(self, conditions: Sequence[Condition]) -> Iterator[dict[str, int]]:
        """Yield the values at which to check.

        These are the ones for which the first side that pins an index down names a listed
        quantity. Values that the paper itself states are checked even if they are not listed. So is
        0, as for ``mu_{2k+1}``, unless the formula means nothing there.
        """
        scope, pinning, spans = self.scope, [], []
        for name in self._as_values.intersection(self.names, scope.bindings.parameters):
            cause = f"ambiguous: {name} is both an index and a parameter; rename the index"
            raise InputError(cause, self.sides[0].position)
        stated: dict[str, range] = {}
        for name in self.names:
            uses = [use for use in self._uses if name in use.names]
            exact = [use for use in uses if not use.is_summed]
            pinning += [use for use in exact if use.side == exact[0].side or use.is_closed]
            listed = range(max(use.listed.stop for use in uses) + 4) if exact else uses[0].listed
            numbers = [k for c in conditions if name in c.names for k in c.numbers]
            stated[name] = range(min(numbers, default=0), max(numbers, default=-1) + 1)
            scope.spend(stated[name].stop - stated[name].start)
            spans.append(sorted({*listed, *stated[name]}))

        def is_in_reach(use: _Use) -> bool:
            value = scope.scalar(use.subscript)
            is_stated = all(scope.indices[name] in stated[name] for name in use.names)
            return value.is_integer and (int(value) in use.listed or (is_stated and value >= 0))

        for values in product(*spans):
            scope.spend(1)
            scope.indices = dict(zip(self.names, values, strict=True))
            if all(map(is_in_reach, pinning)) and all(c.admits(scope) for c in conditions):
                if not any(
                    map(self._is_void, set(self.names) - {n for n in stated if 0 in stated[n]})
                ):
                    yield scope.indices

    def _is_void(self, name: str) -> bool:
        """Whether an index is at a 0 that the command does not list, and a side has no value there."""
        if self.scope.indices[name] or any(0 in u.listed for u in self._uses if name in u.names):
            return False
        try:
            for side in self.sides:
                self.scope.evaluate(side)
        except (DomainError, InputError):
            return True
        return False
