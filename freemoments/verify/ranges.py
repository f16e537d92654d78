"""Free indices: finding them in an equation, and the values for which it is to be checked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from freemoments.errors import InputError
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


class FreeIndices:
    """The letters that index a quantity in a chain of relations, and that nothing sums over."""

    def __init__(self, sides: Sequence[Node], scope: Scope) -> None:
        self.scope, self.position = scope, sides[0].position
        self._uses: list[_Use] = []
        self._as_values: set[str] = set()
        for place, side in enumerate(sides):
            self._visit(place, side, frozenset(), False)
        self.names = sorted({name for use in self._uses for name in use.names})

    def _visit(self, side: int, node: Node, summed: frozenset[str], is_bound: bool) -> None:
        scope = self.scope
        if node.kind != "name":
            summed |= summed_bases(node) if node.kind == "big" else frozenset()
            for place, child in enumerate(node.children):
                self._visit(side, child, summed, is_bound or (node.kind == "big" and place < 2))
        elif not node.children:
            self._as_values |= set() if is_bound else {node.text} - summed
        elif found := scope.bindings.reference(node):
            for subscript, listed in zip(found[1], found[0].ranges, strict=True):
                self._use(side, subscript, listed, summed)
        elif scope.find(node.text, len(node.children)):
            for subscript in node.children:
                self._use(side, subscript, range(1, scope.bindings.order + 1), summed)

    def _use(self, side: int, subscript: Node, listed: range, summed: frozenset[str]) -> None:
        letters = [part for part in subscript.walk() if part.kind == "name"]
        bare = {part.text for part in letters if not part.children} - summed
        free = frozenset(name for name in bare if not self.scope.is_index(name))
        is_summed = any(part.text in summed for part in letters)
        self._uses.append(_Use(side, subscript, listed, free, is_summed))

    def assignments(self, conditions: Sequence[Condition]) -> Iterator[dict[str, int]]:
        """Yield the values at which to check.

        These are the ones for which the first side that pins an index down names a listed
        quantity. Values that the paper itself states are checked even if they are not listed.
        """
        scope, pinning, spans = self.scope, [], []
        for name in self._as_values.intersection(self.names, scope.bindings.parameters):
            cause = f"ambiguous: {name} is both an index and a parameter; rename the index"
            raise InputError(cause, self.position)
        stated: dict[str, range] = {}
        for name in self.names:
            uses = [use for use in self._uses if name in use.names]
            exact = [use for use in uses if not use.is_summed]
            pinning += [use for use in exact if use.side == exact[0].side]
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
                yield scope.indices
