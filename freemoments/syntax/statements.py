"""Cutting a display into its statements, and joining the lines that continue one another."""

from __future__ import annotations

from dataclasses import dataclass, field

from freemoments.syntax.lexer import Token

__all__ = ["CLOSERS", "OPENERS", "Statement", "split_statements"]

OPENERS = frozenset({"OPEN", "BRACE", "_BEGIN", "MATRIX"})
CLOSERS = frozenset({"_CLOSE", "_UNBRACE", "_END", "_UNMATRIX"})
_LAYOUT = frozenset({"BREAK", "WRAP", "ALIGN", "GAP"})  # a WRAP is a break inside one equation
_PUNCTUATION = frozenset({"_COMMA", "_COLON", "STOP", "CONDITION", "ARROW"})
_JOINTS = frozenset({"SIGN", "OPERATOR", "RELATION"})


@dataclass
class Statement:
    """The tokens between separators. ``before`` holds the separators in front of them."""

    before: list[Token]
    tokens: list[Token] = field(default_factory=list)
    #: The places, in ``tokens``, of the relations outside brackets.
    relations: list[int] = field(default_factory=list)

    def follows(self, *kinds: str) -> bool:
        """Whether a separator of one of these kinds comes just before."""
        return any(token.kind in kinds for token in self.before)

    def extend(self, other: Statement) -> None:
        """Append a continuation."""
        self.relations += [len(self.tokens) + place for place in other.relations]
        self.tokens += other.tokens


def _fragments(tokens: list[Token]) -> list[Statement]:
    fragments, depth = [Statement([])], 0
    for token in tokens:
        last = fragments[-1]
        if depth <= 0 and (token.kind in _LAYOUT or token.kind in _PUNCTUATION):
            if last.tokens:
                fragments.append(Statement([token]))
            else:
                last.before.append(token)
        elif token.kind not in _LAYOUT:
            if token.kind == "RELATION" and depth <= 0:
                last.relations.append(len(last.tokens))
            depth += (token.kind in OPENERS) - (token.kind in CLOSERS)
            last.tokens.append(token)
    return [fragment for fragment in fragments if fragment.tokens]


def _continues(last: Statement, fragment: Statement, following: Statement | None) -> bool:
    first = fragment.tokens[0]
    if first.kind == "RELATION":
        return not fragment.follows("ARROW", "CONDITION")
    if fragment.follows(*_PUNCTUATION):
        return False
    if last.tokens[-1].kind in _JOINTS:
        return True
    is_left_side = bool(fragment.relations) or (
        following is not None
        and following.tokens[0].kind == "RELATION"
        and not following.follows("BREAK")
    )
    if first.kind in _JOINTS:
        # In "a &= b \\ -c &= d" the minus sign opens a new equation.
        is_indented = fragment.follows("BREAK", "WRAP") and fragment.before[-1].kind != "BREAK"
        return not (first.text == "-" and is_left_side and last.relations and not is_indented)
    is_listed = following is not None and following.follows("_COMMA") and len(fragment.tokens) == 1
    is_range = last.follows("CONDITION") and is_left_side
    if (
        fragment.follows("BREAK", "WRAP") or is_range or (is_listed and last.relations)
    ):  # as in "p, q = 0"
        return False
    return not (last.relations and (is_left_side or first.kind == "OPEN"))


def split_statements(tokens: list[Token]) -> list[Statement]:
    """Split at punctuation, and wherever a new left side follows a finished equation.

    A line continues the one before if an operator or a relation stands at the break, or a bracket
    is open there. With several columns, it continues its own.
    """
    fragments = _fragments(tokens)
    statements: list[Statement] = []
    # By column: the statement that started last, and the one whose relation sign is aligned.
    started: dict[int, Statement] = {}
    aligned: dict[int, Statement] = {}
    last: Statement | None = None
    tabs = 0
    for fragment, following in zip(fragments, [*fragments[1:], None], strict=False):
        column_before = tabs // 2
        for token in fragment.before:
            tabs = 0 if token.kind == "BREAK" else tabs + (token.kind == "ALIGN")
        column, is_relation = tabs // 2, fragment.tokens[0].kind == "RELATION"
        is_open = last is not None and last.tokens[-1].kind in _JOINTS
        if (fragment.follows("BREAK") or column != column_before) and not is_open:
            last = (aligned.get(column) if is_relation else None) or started.get(column) or last
        if last is not None and _continues(last, fragment, following):
            ending, first = last.tokens[-1], fragment.tokens[0]
            if ending[:2] == first[:2] and first.kind in ("RELATION", "OPERATOR"):  # repeated
                last.relations = [p for p in last.relations if p != len(last.tokens) - 1]
                last.tokens.pop()
            last.extend(fragment)
        else:
            statements.append(last := fragment)
            started[column] = fragment
            if fragment.follows("BREAK", "ALIGN"):
                aligned.pop(column, None)
        if is_relation and fragment.follows("ALIGN"):
            aligned[column] = last
    return statements
