"""From marked displays to claims: which statements define a name, and which are to be checked."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from freemoments.errors import FreeMomentsError, InputError, excerpt, suggestion
from freemoments.syntax.evaluator import Evaluator
from freemoments.syntax.lexer import Token
from freemoments.syntax.parser import parse_tokens
from freemoments.syntax.statements import Statement, split_statements
from freemoments.syntax.tree import Node, spelt
from freemoments.verify.claims import Claim, decide
from freemoments.verify.ranges import FreeIndices
from freemoments.verify.scope import VALUE, Bindings, Definition, Scope
from freemoments.verify.source import Place

__all__ = ["Checker", "Marked"]


@dataclass(eq=False)
class Marked:
    """A display, with the names that its marker binds."""

    bindings: Bindings
    position: int
    tokens: list[Token]
    nodes: list[Node] = field(default_factory=list)
    #: The position of each relation sign, by the position of the side that follows it.
    signs: dict[int, list[int]] = field(default_factory=dict)
    definitions: list[Definition] = field(default_factory=list)
    label: Node | None = None


def _key(node: Node) -> str | None:
    try:
        return Evaluator().key(node) if node.kind == "name" else None
    except FreeMomentsError:
        return None


class Checker:
    """Checks the displays of one paper, which may use each other's definitions."""

    def __init__(self, displays: Sequence[Marked], place: Callable[[int], Place]) -> None:
        self.displays, self.place = displays, place
        self._claims: list[tuple[int, Claim]] = []
        self._by_name: dict[tuple[str, int], list[tuple[Marked, Definition]]] = {}

    def unreadable(self, error: FreeMomentsError, position: int) -> None:
        """Record that something could not be read."""
        position = position if error.position is None else error.position
        file, line, column = self.place(position)
        claim = Claim(file, line, "unreadable", column=column, cause=str(error))
        if not self._claims or self._claims[-1][1] != claim:
            self._claims.append((position, claim))

    def claims(self) -> list[Claim]:
        """Return the verdicts, in the order of the text."""
        for display in self.displays:
            self._parse(display)
        for display in self.displays:
            self._restore_label(display)
        work = [(display, *item) for display in self.displays for item in self._sort(display)]
        for display, chain, conditions, first in work:
            try:
                self._check(display, chain, conditions, first)
            except FreeMomentsError as error:
                self.unreadable(error, chain.position)
        for display in self.displays:
            for definition in display.definitions:
                if not definition.is_used and not self._is_mentioned(definition):
                    known = filter(None, display.bindings.families)
                    cause = (
                        f"{definition.name} is defined here but no checked formula uses it; if it "
                        f"is a mistyped left side, correct it{suggestion(definition.name, known)}"
                    )
                    self.unreadable(InputError(cause), definition.position)
        return [claim for _, claim in sorted(self._claims, key=lambda item: item[0])]

    def _is_mentioned(self, definition: Definition) -> bool:
        """Whether a use may hide in a formula that is already reported as unreadable."""
        if all(claim.verdict != "unreadable" for _, claim in self._claims):
            return False
        base = definition.name.partition("_")[0]
        tokens = (token for display in self.displays for token in display.tokens)
        is_other = all(base not in display.bindings.families for display in self.displays)
        return is_other and any(
            t.text == base and t.position != definition.position for t in tokens
        )

    def _parse(self, display: Marked) -> None:
        statements = split_statements(display.tokens)
        first = next((k for k, statement in enumerate(statements) if statement.relations), None)
        if first is None:
            self.unreadable(InputError("the marked display has no equation"), display.position)
            return
        if VALUE in display.bindings.families:
            statements = [self._unlabelled(display, statements[first]), *statements[first + 1 :]]
        for statement in statements:
            try:
                node = parse_tokens(statement.tokens)
            except FreeMomentsError as error:
                self.unreadable(error, statement.tokens[0].position)
                continue
            display.signs[id(node)] = [statement.tokens[k].position for k in statement.relations]
            display.nodes.append(node)

    def _unlabelled(self, display: Marked, statement: Statement) -> Statement:
        cut = statement.relations[0]
        try:
            display.label = parse_tokens(statement.tokens[:cut])
        except FreeMomentsError:
            display.label = None
        value = Token("NAME", VALUE, statement.tokens[0].position)
        return Statement(
            [], [value, *statement.tokens[cut:]], [k - cut + 1 for k in statement.relations]
        )

    def _restore_label(self, display: Marked) -> None:
        """A first left side that the command's other formulas use is a definition after all."""
        name = display.label and _key(display.label)
        if not name or not display.nodes or name in display.bindings.parameters:
            return
        first = display.nodes[0]
        others = [
            n
            for d in self.displays
            if d.bindings is display.bindings
            for n in d.nodes
            if n is not first
        ]
        if not any(
            _key(part) == name for n in others for side in n.children[1:] for part in side.walk()
        ):
            return
        assert display.label is not None
        self._relabel(display, 0, display.label)
        used = {_key(part) for n in others for side in n.children[1:] for part in side.walk()}
        for place, node in enumerate(display.nodes[1:], 1):
            if node.kind == "chain" and (_key(node.children[0]) or VALUE) not in used - {None}:
                return self._relabel(display, place, Node("name", node.position, VALUE))
        return None

    def _relabel(self, display: Marked, place: int, left: Node) -> None:
        old = display.nodes[place]
        display.nodes[place] = new = old.with_children(left, *old.children[1:])
        display.signs[id(new)] = display.signs[id(old)]

    def _find(self, display: Marked, name: str, count: int) -> Definition | None:
        """The display's own definition; else the nearest, first among those of the same command."""
        found = self._by_name.get((name, count), [])
        ranked = (
            (
                d is not display,
                d.bindings is not display.bindings,
                abs(x.position - display.position),
                k,
            )
            for k, (d, x) in enumerate(found)
        )
        return found[min(ranked)[3]][1] if found else None

    def _definition(self, display: Marked, chain: Node) -> Definition | None:
        bindings, (left, body, *_) = display.bindings, chain.children
        if left.kind != "name" or chain.text.split()[0] != "=" or bindings.reference(left):
            return None
        if (
            (name := _key(left)) is None
            or name in bindings.parameters
            or left.text in bindings.families
        ) and (
            name is None
            or name in bindings.parameters
            or name in bindings.families
            or left.text == "MMSE"
        ):
            return None
        mentioned = {
            part.text for part in body.walk() if part.kind == "name"
        } - bindings.parameters.keys()
        indices = tuple(
            part.text for part in left.children if part.kind == "name" and not part.children
        )
        if not (indices and len(indices) == len(left.children) and mentioned.issuperset(indices)):
            indices = ()
        name = left.text if indices else name
        if any((x.name, len(x.indices)) == (name, len(indices)) for x in display.definitions):
            return None
        return Definition(name, indices, body, left.position)

    def _sort(self, display: Marked) -> Iterator[tuple[Node, list[Node], int]]:
        """Yield each chain, the statements after it that are no equation, and its first side to check."""
        pending = list(display.nodes)
        while pending:
            chain = pending.pop(0)
            if chain.kind != "chain":
                cause = f"{excerpt(spelt(chain), 40)} is no equation; is an operator or = missing?"
                self.unreadable(InputError(cause), chain.position)
                continue
            if definition := self._definition(display, chain):
                display.definitions.append(definition)
                key = definition.name, len(definition.indices)
                self._by_name.setdefault(key, []).append((display, definition))
            before = list(pending)
            try:
                FreeIndices(chain.children, self._scope(display)).take_conditions(pending)
            except FreeMomentsError as error:
                self.unreadable(error, chain.position)
                continue
            conditions = [node for node in before if not any(node is later for later in pending)]
            while pending and self._is_assumption(display, pending[0]):
                pending.pop(0)
            yield chain, conditions, int(definition is not None)

    def _is_assumption(self, display: Marked, node: Node) -> bool:
        """An identity holds whatever the parameters are, so the likes of ``q > 0`` need no check."""
        node = node.children[0] if node.kind == "brackets" and len(node.children) == 1 else node
        names = [_key(part) for part in node.walk() if part.kind == "name"]
        is_inequality = node.kind == "chain" and set(node.text.split()) <= {"<", ">", "<=", ">="}
        values = [display.bindings.parameters.get(name or "") for name in names]
        return is_inequality and bool(names) and all(v is not None and v.parameters for v in values)

    def _scope(self, display: Marked) -> Scope:
        return Scope(display.bindings, partial(self._find, display))

    def _check(self, display: Marked, chain: Node, conditions: list[Node], first: int) -> None:
        scope, relations, sides = self._scope(display), chain.text.split(), chain.children
        if len(sides) - first < 2:
            return
        free = FreeIndices(sides, scope)
        free.take_conditions(list(conditions))
        points = list(free.assignments())
        # In a run of equalities each side is held against the command's own quantity, if one is there.
        is_bound = [
            k >= first
            and (plain := scope.plain(side)).kind == "name"
            and self._is_own(display, plain)
            for k, side in enumerate(sides)
        ]
        anchor = is_bound.index(True) if any(is_bound) and set(relations) == {"="} else first
        for k in range(first, len(sides)):
            if k == anchor:
                continue
            link = max(k - 1, first) if k > anchor else k
            is_equal = set(relations[min(k, anchor) : max(k, anchor) - (k > anchor)]) <= {"="}
            truth, relation = sides[anchor if is_equal else k - 1], relations[link]
            position = display.signs[id(chain)][link]
            file, line, _ = self.place(position)
            sign = "≈" if relation == "~" else relation
            claim = Claim(
                file, line, "holds", excerpt(f"{spelt(truth)} {sign} {spelt(sides[k])}", 2000)
            )
            try:
                self._claims.append(
                    (position, decide(claim, (truth, relation, sides[k]), points, scope))
                )
            except FreeMomentsError as error:
                self.unreadable(error, position)

    def _is_own(self, display: Marked, node: Node) -> bool:
        return bool(display.bindings.reference(node)) or node.text in display.bindings.families
