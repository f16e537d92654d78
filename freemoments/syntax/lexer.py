"""From plain, Unicode or LaTeX text to the grammar's tokens.

In plain text a word is one name; in LaTeX adjacent letters multiply. What cannot be read becomes
an ``ERROR`` token that holds the cause, so that a label in a paper may contain anything.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from string import ascii_letters, digits
from typing import NamedTuple

from freemoments import limits
from freemoments.errors import InputError, excerpt, suggestion
from freemoments.syntax import vocabulary as words
from freemoments.syntax.names import ACCENTS, FROM_UNICODE, GREEK
from freemoments.syntax.pieces import Piece, Reader, split_pieces, text_of

__all__ = ["Token", "latex_tokens", "text_tokens"]

_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_LENGTH = re.compile(r"\[-?[\d.]*(pt|ex|em|mm|cm|in|mu|\\[a-z]+)\]")
_ACCENT_MACROS = ACCENTS | {
    "widetilde": "tilde",
    "widehat": "hat",
    "overline": "bar",
    "mathbb": "bb",
}


class Token(NamedTuple):
    """One of the grammar's tokens, or a separator for :mod:`freemoments.syntax.statements`."""

    kind: str
    text: str
    position: int


def text_tokens(text: str, functions: Collection[str] = (), latex: bool = False) -> list[Token]:
    """Read a value or a law. It is LaTeX if it has a backslash or braces.

    Each argument of one of ``functions`` is a value of its own, and decides that for itself.
    """
    return _Lexer(split_pieces(text), functions, latex or None, 0).run()


def latex_tokens(pieces: list[Piece]) -> list[Token]:
    """Read mathematics from a paper."""
    return _Lexer(pieces, (), True, 0).run()


def _arguments(reader: Reader) -> tuple[list[list[Piece]], list[Piece]]:
    """Take a call's arguments, and the commas, colons and closing bracket that end each."""
    arguments: list[list[Piece]] = [[]]
    ends: list[Piece] = []
    start, depth = reader.position, 0
    while reader.stack:
        piece = reader.take()
        if not depth and piece[0] in (",", ":", ")", "]"):
            ends.append(piece)
            if piece[0] in ")]":
                return arguments, ends
            arguments.append([])
            continue
        if piece[0] in _QUOTES and not text_of(arguments[-1][-1:]).isalnum():
            arguments[-1].append(piece)
            while reader.stack and reader.peek() != _QUOTES[piece[0]]:
                arguments[-1].append(reader.take())
            piece = reader.take() if reader.stack else piece
        depth += (piece[0] in ("(", "[", "{")) - (piece[0] in (")", "]", "}"))
        arguments[-1].append(piece)
    raise InputError("an unmatched bracket: this call is never closed", start)


def _is_latex(pieces: list[Piece], functions: Collection[str]) -> bool:
    reader = Reader(pieces)
    if reader.skip_blanks() in _QUOTES:
        return False
    while reader.stack:
        if word := reader.take_while(ascii_letters + "_"):
            if word in functions and reader.accept("("):
                _arguments(reader)
        elif reader.take()[0][0] in "\\{}":
            return True
    return False


class _Lexer:
    def __init__(
        self, pieces: list[Piece], functions: Collection[str], latex: bool | None, depth: int
    ) -> None:
        limits.check("nesting", depth, "the depth of brackets")
        self.reader, self.functions, self.depth = Reader(pieces), functions, depth
        self.latex = _is_latex(pieces, functions) if latex is None else latex
        self.tokens: list[Token] = []
        self.matrices = 0

    def run(self) -> list[Token]:
        while self.reader.stack:
            self.step()
        return self.tokens

    def emit(self, kind: str, text: str, position: int | None = None) -> None:
        self.tokens.append(
            Token(kind, text, self.reader.position if position is None else position)
        )

    def inner(self, pieces: list[Piece], latex: bool | None = True) -> list[Token]:
        return _Lexer(pieces, self.functions, latex, self.depth + 1).run()

    def step(self) -> None:
        reader = self.reader
        text = reader.peek()
        if text in digits or (text == "." and reader.peek(1).isdecimal()):
            return self.number()
        if len(text) == 1 and (text in ascii_letters or text in FROM_UNICODE):
            return self.letters() if self.latex else self.word()
        if text in words.SUPERSCRIPTS or text in words.SUBSCRIPTS:
            kind, table = (
                ("SUP", words.SUPERSCRIPTS)
                if text in words.SUPERSCRIPTS
                else ("SUB", words.SUBSCRIPTS)
            )
            script = [(table[letter], reader.position) for letter in reader.take_while(table)]
            self.emit(kind, text)
            return self.wrap(script)
        reader.take()
        if text in words.IGNORED:
            return None
        if not self.latex and (text == "^" or (text == "*" and reader.peek() == "*")):
            if text == "*":
                reader.take()
            return self.emit("POWER", "^")
        if not self.latex and text in _QUOTES:
            return self.string(_QUOTES[text])
        if text == ":" and reader.peek() == "=":
            return None
        if text == "." and reader.peek() == reader.peek(1) == ".":
            return self.emit("DOTS", reader.take_while("."))
        if text in words.SYMBOLS:
            return self.emit(*words.SYMBOLS[text])
        if text == "!":
            return self.emit("BANG", "!" + reader.take_while("!"))
        if self.latex:
            return self.markup(text)
        return self.emit("ERROR", f"not a formula: it cannot hold the character {text!r}")

    def number(self) -> None:
        reader, position = self.reader, self.reader.stack[-1][1]
        text = self.digits()
        if reader.peek() == "." and (reader.peek(1).isdecimal() or not self.latex):
            text += reader.take()[0] + self.digits()
        signed = reader.peek(1) in ("+", "-")
        if reader.peek() in ("e", "E") and reader.peek(1 + signed).isdecimal():
            if self.latex:
                return self.emit("ERROR", r"ambiguous in LaTeX: write 2e-3 as 2\times10^{-3}")
            text += "".join(reader.take()[0] for _ in range(1 + signed)) + self.digits()
        if not text.isascii() or text.strip(".") == "" or text[-1] in "eE+-":
            return self.emit("ERROR", "a number must be written in the digits 0 to 9", position)
        return self.emit("NUMBER", text, position)

    def digits(self) -> str:
        """Take digits; a printed backslash at the end of a line continues them on the next."""
        reader = self.reader
        runs = [reader.take_while(digits)]
        while runs[-1] and reader.peek() == r"\backslash":
            reader.take()
            while reader.peek() in (" ", "\\\\", "&", r"\quad"):
                reader.take()
            runs.append(reader.take_while(digits))
        return "".join(runs)

    def word(self) -> None:
        reader, position = self.reader, self.reader.stack[-1][1]
        if reader.peek() in FROM_UNICODE:
            name = FROM_UNICODE[reader.take()[0]]
            if reader.peek() in ("_", *digits):
                name += reader.take_while(ascii_letters + digits + "_")
        else:
            name = reader.take_while(ascii_letters + digits + "_")
        while name.endswith("_") and reader.peek() in FROM_UNICODE:
            name += FROM_UNICODE[reader.take()[0]] + reader.take_while(digits + "_")
        if not re.fullmatch(r"[^_]+(_(0|[1-9]\d*|\d*[A-Za-z][^_]*))*", name):
            return self.emit(
                "ERROR", f"{excerpt(name)} is no name; write one like mu_Y_4", position
            )
        return self.name(name, position)

    def name(self, name: str, position: int) -> None:
        reader = self.reader
        if name in self.functions and reader.skip_blanks() in words.SIZES:
            reader.take()
        opening = reader.skip_blanks()
        if (name in self.functions and opening in ("(", "[")) or (name, opening) == ("sqrt", "("):
            self.emit("CALL", name, position)
            self.emit("OPEN", reader.take()[0])
            for argument, (end, place) in zip(*_arguments(reader), strict=True):
                while argument and argument[-1][0] in words.SIZES:
                    argument.pop()
                self.tokens += self.inner(argument, None)
                self.emit(*words.SYMBOLS[end], place)
        elif name == "sqrt" or (name in self.functions and opening == "{"):
            self.emit("ERROR", f"{name} needs round brackets, as in {name}(2)", position)
        elif name in words.TRANSCENDENTAL and opening == "(":
            self.emit("ERROR", f"{name} is unsupported: sqrt is a value's only function", position)
        else:
            self.emit("NAME", name, position)

    def letters(self) -> None:
        reader = self.reader
        if reader.peek() in FROM_UNICODE:
            return self.emit("NAME", FROM_UNICODE[reader.take()[0]])
        run: list[Piece] = []
        while len(reader.peek()) == 1 and (
            reader.peek() in ascii_letters
            or (reader.peek() == "_" and self.starts_function(text_of(run) + "_" + reader.peek(1)))
        ):
            run.append(reader.take())
        word, position = text_of(run), run[0][1]
        if word in self.functions or word == "MMSE":
            return self.name(word, position)
        is_short = len(word) < 3 and reader.peek() not in ("_", "^")  # "pi" may well be p times i
        if word == "sqrt" or (word in GREEK and not is_short):
            cause = (
                f"in LaTeX adjacent letters multiply; write \\{word}, or use no braces or macros"
            )
            return self.emit("ERROR", cause, position)
        self.tokens += [Token("NAME", *piece) for piece in run]
        return None

    def starts_function(self, prefix: str) -> bool:
        return any(function.startswith(prefix) for function in self.functions)

    def string(self, closing: str) -> None:
        reader, position = self.reader, self.reader.position
        while reader.stack and reader.peek() != closing:
            reader.take()
        if not reader.stack:
            return self.emit("ERROR", "not a formula: a quotation is never closed", position)
        # The parser cuts the text out of the source, where its blanks are as typed.
        return self.emit("STRING", str(reader.take()[1]), position)

    def wrap(self, pieces: list[Piece]) -> None:
        self.emit("_BEGIN", "{", pieces[0][1] if pieces else None)
        tokens = self.inner(pieces)
        if any(token.kind == "OVER" for token in tokens):
            tokens = [
                Token("BRACE", "{", pieces[0][1]),
                *tokens,
                Token("_UNBRACE", "}", pieces[-1][1]),
            ]
        self.tokens += tokens
        self.emit("_END", "}")

    def argument(self, is_last: bool = True) -> None:
        reader = self.reader
        is_braced = reader.skip_blanks() == "{"
        pieces = reader.argument()
        macro = "" if is_braced else pieces[0][0]
        takes = (macro in words.FONTS or macro[1:] in _ACCENT_MACROS) + 2 * (macro == r"\frac")
        for _ in range(takes):
            pieces += [("{", reader.position), *reader.argument(), ("}", reader.position)]
        self.wrap(pieces)
        if is_last and macro.isdecimal() and reader.peek(reader.peek() == ".").isdecimal():
            self.emit("ERROR", "ambiguous: without braces, TeX takes only the first digit")

    def markup(self, text: str) -> None:
        reader, name = self.reader, text[1:]
        if name in GREEK:
            self.emit("NAME", name)
        elif text in ("^", "_"):
            self.emit("SUP" if text == "^" else "SUB", text)
            self.argument()
        elif text == "{":
            self.braces()
        elif name in ("frac", "tfrac", "dfrac", "cfrac", "nicefrac", "binom", "tbinom", "dbinom"):
            self.emit(*(("BINOM", "binom") if "binom" in name else ("FRAC", "frac")))
            self.argument(is_last=False)
            self.argument()
        elif name == "sqrt":
            self.emit("SQRT", "sqrt")
            if text_of(reader.optional() or []) not in ("", "2"):
                self.emit("ERROR", "only square roots are supported")
            self.argument()
        elif text in words.SIZES:
            reader.accept(".")
        elif text in words.IGNORED_WITH_ARGUMENT:
            reader.accept("*")
            reader.argument()
        elif text in words.DECORATIONS or name in ("textcolor", "stackrel", "overset", "underset"):
            if text not in words.DECORATIONS:
                reader.argument()
            self.tokens += self.inner(reader.argument())
        elif name in ("boxed", "underbrace", "overbrace"):
            self.enclosed(name)
        elif name in ("intertext", "shortintertext"):
            self.emit("BREAK", text)
            reader.argument()
        elif name in ("eqno", "leqno"):
            reader.stack.clear()
        elif name == "substack":
            rows = self.inner(reader.argument())
            self.tokens += [t._replace(kind="_COMMA") if t.kind == "BREAK" else t for t in rows]
        elif text in words.FONTS or name in _ACCENT_MACROS:
            self.decorated(name)
        elif text == "'" and self.tokens and self.tokens[-1].kind == "NAME":
            self.tokens[-1] = self.tokens[-1]._replace(text=self.tokens[-1].text + "prime")
        elif text == "&":
            self.emit("_COLUMN" if self.matrices else "ALIGN", text)
        elif text in ("\\\\", r"\newline"):
            self.line_break("WRAP" if name == "newline" else "BREAK")
        elif name == "displaybreak":
            reader.optional()
        elif name in ("begin", "end"):
            self.environment(name == "begin")
        elif name in self.functions:
            self.name(name, reader.position)
        elif text == "}":
            self.emit("ERROR", "an unmatched bracket }")
        elif text[0] == "\\":
            known = [f"\\{word}" for word in (*GREEK, "frac", "sqrt", "binom", "sum", "prod")]
            self.emit("ERROR", f"an unknown macro {excerpt(text)}{suggestion(text, known)}")
        else:
            self.emit("ERROR", f"not a formula: it cannot hold the character {text!r}")

    def braces(self) -> None:
        reader, position = self.reader, self.reader.position
        pieces = reader.until("}")
        switch = text_of(pieces[:1])
        if switch in (r"\rm", r"\it", r"\bf", r"\sf", r"\cal"):
            macro = r"\math" + switch[1:]
            reader.push([(macro, position), ("{", position), *pieces[1:], ("}", reader.position)])
        elif tokens := self.inner(pieces):
            if len(tokens) == 1 and tokens[0].kind in ("SIGN", "RELATION", "OPERATOR", "NAME"):
                self.tokens += tokens
            else:
                self.tokens += [Token("BRACE", "{", position), *tokens]
                self.emit("_UNBRACE", "}")

    def enclosed(self, macro: str) -> None:
        """A box or a brace groups what it holds, unless that is a whole equation."""
        position, tokens = self.reader.position, self.inner(self.reader.argument())
        if macro != "boxed" and self.reader.accept("_" if macro == "underbrace" else "^"):
            self.reader.argument()
        if all(token.kind != "RELATION" for token in tokens):
            tokens = [Token("OPEN", "(", position), *tokens, Token("_CLOSE", ")", position)]
        self.tokens += tokens

    def prose(self, pieces: list[Piece], position: int) -> bool:
        """Read the words that join formulas, and say whether these were such words."""
        reader = Reader(pieces)
        before = reader.until("$") if any(text == "$" for text, _ in pieces) else pieces
        phrase = text_of(piece for piece in before if piece[0] not in words.IGNORED).strip(",.;")
        connective, _, parity = re.sub("(odd|even)$", r" \1", phrase).partition(" ")
        if re.fullmatch(r"\([A-Za-z]+\)", phrase):
            connective = ""  # a remark in brackets
        if connective not in words.CONNECTIVES or (parity and not connective):
            return False
        self.emit(words.CONNECTIVES[connective], connective, position)
        if parity:
            self.emit("NAME", parity, position)
        if before is not pieces:
            self.tokens += self.inner(reader.until("$"))
            self.reader.push(
                [(r"\text", position), ("{", position), *reader.stack[::-1], ("}", position)]
            )
        return True

    def decorated(self, macro: str) -> None:
        position = self.reader.position
        pieces = self.reader.argument()
        word = text_of(piece for piece in pieces if piece[0] not in words.IGNORED)
        word = word[1:] if word[1:] in GREEK and word[0] == "\\" else word
        if (macro.startswith("text") or macro == "mbox") and self.prose(pieces, position):
            return
        if not _WORD.fullmatch(word):
            self.emit("ERROR", f"cannot read \\{macro}{{{excerpt(word, 30)}}} as a name", position)
        elif macro == "mathcal" and word in ("M", "R"):
            self.name(word, position)
        else:
            self.name(word + _ACCENT_MACROS.get(macro, ""), position)

    def line_break(self, kind: str) -> None:
        reader = self.reader
        self.emit("_ROW" if self.matrices else kind, "\\\\")
        if reader.peek() == "*":
            reader.take()
        reader.skip_blanks()
        if _LENGTH.match("".join(reader.peek(ahead) for ahead in range(16)).replace(" ", "")):
            reader.optional()

    def environment(self, is_begin: bool) -> None:
        reader, position = self.reader, self.reader.position
        name = text_of(reader.argument())
        if is_begin and name in words.LAYOUTS | {"array"}:
            if "".join(reader.peek(ahead) for ahead in range(3)) in ("[t]", "[b]", "[c]"):
                reader.optional()
            if name in ("array", "alignedat"):
                reader.argument()
        if name in words.MATRICES:
            self.matrices += 1 if is_begin else -1
            if not is_begin and self.tokens and self.tokens[-1].kind == "_ROW":
                self.tokens.pop()
            self.emit("MATRIX" if is_begin else "_UNMATRIX", name, position)
        elif name not in words.LAYOUTS:
            self.emit("ERROR", f"the environment {excerpt(name)} is unsupported", position)
