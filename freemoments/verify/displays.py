"""From marked displays to claims: which equations define a name, and which are to be checked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from freemoments.errors import FreeMomentsError, InputError, excerpt, suggestion
from freemoments.syntax.evaluator import Evaluator
from freemoments.syntax.tree import Node, spelt
from freemoments.verify.claims import Claim, decide
from freemoments.verify.equations import (
    Entry,
    Marked,
    attach_conditions,
    drop_arguments,
    parse_display,
)
from freemoments.verify.ranges import FreeIndices
from freemoments.verify.scope import VALUE, Definition, Scope
from freemoments.verify.source import Place

__all__ = ["Checker"]

#: What a label stands for, in the displays of its own command.
_THE_VALUE = Node("name", 0, VALUE)


def _key(node: Node | None) -> str | None:
    try:
        return Evaluator().key(node) if node is not None and node.kind == "name" else None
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
            parse_display(display, self.unreadable)
        drop_arguments(self.displays, self.unreadable)
        # Indexed definitions come first: they make free indices, and "k = 2" may then be a range.
        for display in self.displays:
            self._define(display, is_indexed=True)
        for display in self.displays:
            for entry in display.entries:
                if entry.node is not None and entry.node.kind == "chain":
                    entry.indices = FreeIndices(entry.node.children, self._scope(display)).names
            attach_conditions(display, self.unreadable)
            self._define(display, is_indexed=False)
        for display in self.displays:
            for entry in display.entries:
                try:
                    self._check(display, entry)
                except FreeMomentsError as error:
                    self.unreadable(error, entry.signs[0])
        self._report_unused()
        return [claim for _, claim in sorted(self._claims, key=lambda item: item[0])]

    def _report_unused(self) -> None:
        # A use may hide in a formula that is already reported, or past the index at which one failed.
        is_clean = all(claim.verdict == "holds" for _, claim in self._claims)
        tokens = Counter(token.text for display in self.displays for token in display.tokens)
        for display in self.displays:
            families = display.bindings.families
            for definition in (d for d in display.definitions if not d.is_used):
                base = definition.name.partition("_")[0]
                is_quantity = any(base == name.partition("_")[0] for name in families)
                if is_clean or is_quantity or tokens[base] < 2:
                    hint = suggestion(definition.name, filter(None, families))
                    if f"{base}tilde" in families:
                        hint = rf"; {base} is a parameter here, so write \tilde on the quantity"
                    cause = (
                        f"{definition.name} is defined here but no checked formula uses it; if it "
                        f"is a mistyped left side, correct it{hint}"
                    )
                    self.unreadable(InputError(cause), definition.position)

    def _find(self, display: Marked, name: str, count: int) -> Definition | None:
        """The display's own definition; else the nearest, first among those of the same command."""

        def distance(found: tuple[Marked, Definition]) -> tuple[bool, bool, int]:
            is_foreign = found[0].bindings is not display.bindings
            return found[0] is not display, is_foreign, abs(found[1].position - display.position)

        found = [
            (other, definition)
            for other, definition in self._by_name.get((name, count), [])
            if other.bindings is display.bindings or definition.body != _THE_VALUE
        ]
        return min(found, key=distance)[1] if found else None

    def _definition(self, display: Marked, chain: Node) -> Definition | None:
        bindings, (left, body, *_) = display.bindings, chain.children
        if (name := _key(left)) is None or chain.text.split()[0] != "=":
            return None
        is_own_letter = name == "D" and body.kind != "number"  # not the degree, but a denominator
        is_bound = bindings.reference(left) or name in bindings.families or left.text == "MMSE"
        if name in bindings.parameters or (is_bound and not is_own_letter):
            return None
        mentioned = {
            part.text for part in body.walk() if part.kind == "name"
        } - bindings.parameters.keys()
        indices = tuple(
            part.text for part in left.children if part.kind == "name" and not part.children
        )
        if indices and len(indices) == len(left.children) and mentioned.issuperset(indices):
            return Definition(left.text, indices, body, left.position)
        return Definition(name, (), body, left.position)

    def _record(self, display: Marked, definition: Definition) -> bool:
        """Keep a definition, unless the display has one already; a second is a claim."""
        known = self._by_name.setdefault((definition.name, len(definition.indices)), [])
        if is_new := all(other is not display for other, _ in known):
            known.append((display, definition))
            display.definitions.append(definition)
        return is_new

    def _define(self, display: Marked, is_indexed: bool) -> None:
        if (
            not is_indexed
            and (label := _key(display.label))
            and label not in display.bindings.parameters
        ):
            self._record(display, Definition(label, (), _THE_VALUE, display.position, is_used=True))
        for entry in display.entries:
            if entry.node is not None and entry.node.kind == "chain" and not entry.is_definition:
                definition = self._definition(display, entry.node)
                if definition and bool(definition.indices) == is_indexed:
                    entry.is_definition = self._record(display, definition)

    def _scope(self, display: Marked) -> Scope:
        return Scope(display.bindings, partial(self._find, display))

    def _check(self, display: Marked, entry: Entry) -> None:
        assert entry.node is not None
        first, scope = int(entry.is_definition), self._scope(display)
        relations, sides = entry.node.text.split(), entry.node.children
        if len(sides) - first < 2:
            return
        points = list(FreeIndices(sides, scope).assignments(entry.conditions))
        # In a run of equalities each side is held against the command's own quantity, if it is there.
        own = (k for k in range(first, len(sides)) if scope.is_quantity(sides[k]))
        anchor = next(own, first) if set(relations) == {"="} else first
        for k in (k for k in range(first, len(sides)) if k != anchor):
            link = k - (k > anchor)
            is_equal = set(relations[anchor:link]) <= {"="}
            truth, relation = sides[anchor if is_equal else k - 1], relations[link]
            file, line, _ = self.place(position := entry.signs[link])
            formula = f"{spelt(truth)} {relation.replace('~', '≈')} {spelt(sides[k])}"
            try:
                claim = Claim(file, line, "holds", excerpt(formula, 2000))
                claim = decide(claim, (truth, relation, sides[k]), points, scope)
                if not claim and entry.is_doubtful:
                    raise InputError("this fails as read, but what follows it could not be read")
                self._claims.append((position, claim))
            except FreeMomentsError as error:
                self.unreadable(error, position)
