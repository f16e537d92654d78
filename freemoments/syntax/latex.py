"""Printing values in LaTeX, broken into lines that fit a given width.

Widths are in tenths of a point, at a 10 pt body size: upper estimates for Computer Modern.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from freemoments.errors import UnsupportedError, excerpt
from freemoments.exact.scalar import Scalar
from freemoments.syntax.forms import Arranger, Form, Product, Sum, expanded
from freemoments.syntax.names import latex_name

__all__ = ["INDENT", "decimal_lines", "form_lines", "form_width", "latex", "one_line", "width_of"]

#: The room that a continued line leaves for its ``\quad``.
INDENT = 100
_DIGIT, _SIGN, _BRACKET, _FRACTION_PADDING = 50, 123, 60, 25
_WIDTHS = {
    **dict.fromkeys("0123456789/", _DIGIT),
    **dict.fromkeys(["+", "-", r"\times", r"\cdot"], _SIGN),
    **dict.fromkeys("()[]", 46),
    **dict.fromkeys("mwMW", 109),
    **dict.fromkeys(["{", "}", " ", r"\mathrm", r"\bigl", r"\bigr", r"\tilde", r"\hat"], 0),
    ",": 45,
    ".": 28,
    r"\,": 17,
    r"\sqrt": 101,
    "=": 134,
}
_LATEX_PIECE = re.compile(r"[_^](\{(?:[^{}]|\{[^{}]*\})*\}|.)|\\[A-Za-z]+|\\.|.")


@lru_cache(maxsize=16384)
def width_of(text: str) -> int:
    """Estimate, from above, the printed width of mathematics that has no fraction."""
    width = 0
    for match in _LATEX_PIECE.finditer(text):
        if match[1]:
            width += 6 + width_of(match[1]) * 83 // 100
        else:
            width += _WIDTHS.get(match[0], 92 if match[0].lstrip("\\")[:1].isupper() else 66)
    return width


class _Chunk(NamedTuple):
    """Text that stays on one line. A line may end before it, if the next starts with ``resume``."""

    text: str
    width: int
    resume: str = ""
    #: What the line that ends before this chunk must end with.
    suspend: str = ""


@lru_cache(maxsize=16384)
def _power(power: tuple[str | Scalar, int]) -> tuple[str, int]:
    base, halves = power
    text = latex_name(base) if isinstance(base, str) else one_line(Form(expanded(base)))
    if halves == 1:
        text = rf"\sqrt{{{text}}}"
    elif halves != 2:
        text += _exponent(f"{halves}/2" if halves % 2 else str(halves // 2))
    return text, width_of(text)


def _exponent(text: str) -> str:
    return "" if text == "1" else f"^{text}" if len(text) == 1 else f"^{{{text}}}"


def _number(digits: str, room: int) -> list[_Chunk]:
    """A number too long for a line goes on after a backslash, as computer algebra systems print."""
    if len(digits) * _DIGIT <= room:
        return [_Chunk(digits, len(digits) * _DIGIT, r"\times ")]
    runs = re.findall(r"\d{1,4}(?:\.\d)?", digits)
    return [_Chunk(runs[0], len(runs[0]) * _DIGIT, r"\times ")] + [
        _Chunk(run, len(run) * _DIGIT, "", r"\backslash") for run in runs[1:]
    ]


def _depth(total: Sum) -> int:
    return max((1 + _depth(group) for term in total for group, _ in term.groups), default=0)


def _bracketed(chunks: list[_Chunk], depth: int, exponent: str) -> list[_Chunk]:
    opening, closing = [("(", ")"), (r"\bigl[", r"\bigr]"), (r"\bigl\{", r"\bigr\}")][min(depth, 2)]
    closing += _exponent(exponent)
    chunks[0] = _Chunk(opening + chunks[0].text, chunks[0].width + _BRACKET, r"\times ")
    last = chunks[-1]
    width = last.width + _BRACKET + width_of(_exponent(exponent))
    chunks[-1] = last._replace(text=last.text + closing, width=width)
    return chunks


def _product(product: Product, room: int) -> list[_Chunk]:
    powers = list(map(_power, product.powers))
    has_digits = product.digits != "1" or not (powers or product.groups)
    chunks = _number(product.digits, room) if has_digits else []
    width = sum([width for _, width in powers]) + (chunks[0].width if chunks else 0)
    if powers and width <= room and len(chunks) < 2:
        words = [text for text, _ in powers]
        chunks = [
            _Chunk(" ".join([product.digits, *words] if chunks else words), width, r"\times ")
        ]
    else:
        chunks += [
            _Chunk(" " * bool(chunks or place) + text, width, r"\times ")
            for place, (text, width) in enumerate(powers)
        ]
    for group, times in product.groups:
        chunks += _whole(_bracketed(_sum(group, room), _depth(group), str(times)), room)
    return _whole(chunks, room)


def _whole(chunks: list[_Chunk], room: int) -> list[_Chunk]:
    """Keep a factor or a term on one line, if it fits on one."""
    if len(chunks) > 1 and (width := sum(chunk.width for chunk in chunks)) <= room:
        return [_Chunk("".join(chunk.text for chunk in chunks), width, r"\times ")]
    return chunks


def _sum(total: Sum, room: int) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    for term in total:
        first, *rest = _product(term, room)
        sign = (" - " if term.is_negative else " + ") if chunks else "-" * term.is_negative
        chunks.append(_Chunk(sign + first.text, first.width + _SIGN * bool(sign)))
        chunks += rest
    return chunks


def _unbracketed(product: Product) -> Sum:
    is_group = product.digits == "1" and not product.powers and len(product.groups) == 1
    if is_group and product.groups[0][1] == 1:
        return product.groups[0][0]
    return (product._replace(is_negative=False),)


def _chunks(form: Form, width: int) -> list[_Chunk]:
    room = (
        width - INDENT - 3 * _SIGN - 2 * _BRACKET
    )  # what one term may take, with its sign and brackets
    if form.bottom is None:
        return _sum(form.top, room)
    (above,) = form.top
    sign = "-" * above.is_negative
    top, bottom = (_sum(_unbracketed(part), room) for part in (above, form.bottom))
    top_width, bottom_width = (sum(chunk.width for chunk in part) for part in (top, bottom))
    top_text, bottom_text = ("".join(chunk.text for chunk in part) for part in (top, bottom))
    padding = _FRACTION_PADDING + _SIGN * above.is_negative
    if (needed := max(top_width, bottom_width) + padding) <= width:
        return [_Chunk(rf"{sign}\frac{{{top_text}}}{{{bottom_text}}}", needed)]
    if not above.groups and not above.powers and not form.bottom.groups + form.bottom.powers:
        top[0] = _Chunk(sign + top[0].text, top[0].width + _SIGN)
        return [*top, _Chunk(r" \big/ " + bottom[0].text, bottom[0].width + _BRACKET), *bottom[1:]]
    if bottom_width + padding <= width:
        front, rest = above._replace(groups=()), Product(False, "1", (), above.groups)
        lead = _sum(_unbracketed(front), room)
        if len(lead) > 1:
            lead, rest = [_Chunk("1", _DIGIT)], above
        text = rf"{sign}\frac{{{lead[0].text}}}{{{bottom_text}}}"
        return [_Chunk(text, max(lead[0].width, bottom_width) + padding), *_product(rest, room)]
    inverse = _bracketed(bottom, _depth(_unbracketed(form.bottom)), "-1")
    return [*_sum((above,), room), *inverse]


def _lines(chunks: list[_Chunk], width: int) -> Iterator[str]:
    line: list[str] = []
    used = 0
    for text, size, resume, suspend in chunks:
        if line and used + size > width - _DIGIT:
            yield "".join(line) + suspend
            line, used, text = [], INDENT + _SIGN * bool(resume), resume + text.lstrip()
        if used + size > width:
            raise UnsupportedError(
                f"{excerpt(text)} is wider than a line and cannot be broken; use shorter names"
            )
        line.append(text)
        used += size
    yield "".join(line)


def form_lines(form: Form, width: int) -> list[str]:
    """Write an arranged value as lines of at most ``width``; all but the first are indented."""
    return list(_lines(_chunks(form, width), width))


def decimal_lines(text: str, width: int) -> list[str]:
    """Write a decimal such as ``-1.5e-30`` as lines of at most ``width``."""
    if text == "inf":
        return [r"\infty"]
    mantissa, _, exponent = text.lstrip("-").partition("e")
    first, *rest = _number(mantissa, width - INDENT - 2 * _SIGN)
    chunks = [_Chunk("-" * text.startswith("-") + first.text, first.width + _SIGN), *rest]
    if exponent:
        power = rf" \times 10^{{{int(exponent)}}}"
        chunks.append(_Chunk(power, width_of(power)))
    return list(_lines(chunks, width))


def form_width(form: Form) -> int:
    """Estimate, from above, the width of an arranged value on one line."""
    return sum(chunk.width for chunk in _chunks(form, 10**15))


def one_line(form: Form) -> str:
    """Write an arranged value with no line breaks."""
    return "".join(chunk.text for chunk in _chunks(form, 10**15))


def latex(value: Scalar) -> str:
    r"""Write a value on one line.

    >>> print(latex(Scalar("sqrt(alpha) * (1 + 2*Delta + Delta^2) / (1 + q)")))
    \frac{\sqrt{\alpha}(1 + \Delta)^2}{1 + q}
    """
    return one_line(Arranger().arrange(value))
