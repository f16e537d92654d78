"""Text as TeX sees it: single characters and macros, each with its position."""

from __future__ import annotations

import re
from collections.abc import Iterable

from freemoments.errors import InputError

__all__ = ["Piece", "Reader", "split_pieces", "text_of"]

Piece = tuple[str, int]

_PIECE = re.compile(r"\\[A-Za-z]+|\\.|(\s+)|.", re.DOTALL)


def split_pieces(text: str, offset: int = 0) -> list[Piece]:
    """Split text into pieces; a run of white space becomes one blank."""
    return [(" " if m[1] else m[0], m.start() + offset) for m in _PIECE.finditer(text)]


def text_of(pieces: Iterable[Piece]) -> str:
    """Join pieces, leaving out blanks."""
    return "".join(text for text, _ in pieces if text != " ")


class Reader:
    """A stream of pieces, to which more can be put back."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.stack = pieces[::-1]
        self.position = pieces[0][1] if pieces else 0

    def peek(self, ahead: int = 0) -> str:
        """Look at a coming piece; past the end it is empty."""
        return self.stack[-1 - ahead][0] if ahead < len(self.stack) else ""

    def take(self) -> Piece:
        """Remove and return the next piece."""
        piece = self.stack.pop()
        self.position = piece[1]
        return piece

    def push(self, pieces: list[Piece]) -> None:
        """Put pieces in front of those that remain."""
        self.stack.extend(reversed(pieces))

    def skip_blanks(self) -> str:
        """Pass over blanks, and return the piece after them without taking it."""
        while self.peek() == " ":
            self.take()
        return self.peek()

    def accept(self, text: str) -> bool:
        """Take the next piece that is not blank, if it is ``text``."""
        if found := self.skip_blanks() == text:
            self.take()
        return found

    def take_while(self, allowed: str | dict[str, str]) -> str:
        """Take a run of single characters."""
        run = []
        while len(text := self.peek()) == 1 and text in allowed:
            run.append(self.take()[0])
        return "".join(run)

    def until(self, closing: str) -> list[Piece]:
        """Take the pieces up to ``closing`` outside braces, and drop ``closing`` itself."""
        start, depth = self.position, 0
        pieces: list[Piece] = []
        while self.stack:
            piece = self.take()
            if piece[0] == closing and not depth:
                return pieces
            depth += (piece[0] == "{") - (piece[0] == "}")
            pieces.append(piece)
        raise InputError(f"an unmatched bracket: the {closing} is missing", start)

    def argument(self) -> list[Piece]:
        """Take a macro's argument: a braced group without its braces, or one piece."""
        if self.skip_blanks() in ("", "}"):
            raise InputError("an argument is missing", self.position)
        piece = self.take()
        return self.until("}") if piece[0] == "{" else [piece]

    def optional(self) -> list[Piece] | None:
        """Take an argument in square brackets, if one comes next."""
        return self.until("]") if self.accept("[") else None
