"""The syntax tree that every kind of text becomes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

__all__ = ["Node"]


@dataclass(frozen=True, slots=True)
class Node:
    """One construct. Equality ignores the position.

    ============================  ===========================================================
    ``kind``                      contents
    ============================  ===========================================================
    number, string                ``text``
    name                          ``text`` is the base, and the children are its subscripts
    sum, product, list, row       the children; ``negative`` and ``inverse`` wrap one each
    power, frac, binom, pair      two children
    sqrt, det, brackets, braces   one child (several, in brackets that hold a vector)
    factorial                     one child; ``text`` is ``!`` or ``!!``
    call                          ``text`` is the function, and the children its arguments
    chain                         the sides; ``text`` holds the relations, joined by blanks
    big                           ``text`` is sum or prod; lower list, upper list, and body
    matrix                        its rows
    dots, infinity                nothing
    ============================  ===========================================================
    """

    kind: str
    position: int = field(compare=False)
    text: str = ""
    children: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        """Yield this node and all below it, in reading order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    def with_children(self, *children: Node) -> Node:
        """Return a copy with other children."""
        return Node(self.kind, self.position, self.text, children)
