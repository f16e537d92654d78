"""Text for a person at a terminal."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import Any

from freemoments.exact.scalar import Scalar
from freemoments.report.layout import Layout, Presenter, plain_prose
from freemoments.report.model import Approximation, Fact, Math, Quantities, Report, Table
from freemoments.syntax.forms import Form
from freemoments.syntax.names import unicode_name
from freemoments.syntax.plain import unicode_text

__all__ = ["WIDTH", "cell_text", "paragraph", "write_text"]

WIDTH = 100


def paragraph(text: str, first: str = "", later: str = "") -> str:
    """Wrap prose, never inside a word."""
    wrapper = textwrap.TextWrapper(
        WIDTH, first, later, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(text) + "\n"


@lru_cache(maxsize=100_000)
def _block_text(block: tuple[int, ...]) -> str:
    return "{" + ",".join(map(str, block)) + "}"


def cell_text(cell: Any) -> str:
    """Write a cell of a table; a tuple is a partition."""
    if type(cell) is tuple:
        return " ".join(map(_block_text, cell)) or "{}"
    return cell.text if isinstance(cell, Math) else str(cell)


def _value(form: Form | Approximation) -> str:
    return form.text if isinstance(form, Approximation) else unicode_text(form)


def _pieces(text: str, room: int, level: int = 0) -> Iterator[str]:
    """Cut before the operators outside brackets, and inside a piece only if it is too long."""
    depth, cuts = 0, [0]
    for match in re.finditer(r"[()]| [-+/] ", text):
        depth += (match[0] == "(") - (match[0] == ")")
        if len(match[0]) > 1 and depth <= level and match.start():
            cuts.append(match.start())
    for start, stop in pairwise([*cuts, len(text)]):
        piece = text[start:stop]
        if len(piece) > room and level < 6 and "(" in piece and piece.count("(") > 1:
            yield from _pieces(piece, room, 1 + level * (len(cuts) == 1))
        elif len(piece) > room:
            yield from filter(None, re.split("(?= [-+/] )", piece))
        else:
            yield piece


def _equations(equations: Sequence[tuple[str, Form | Approximation]]) -> Iterator[str]:
    margin = max(len(name) for name, _ in equations)
    for name, form in equations:
        line = f"  {name:<{margin}} {'≈' if isinstance(form, Approximation) else '='}"
        for place, piece in enumerate(_pieces(" " + _value(form), WIDTH - margin - 4)):
            if place and len(line) + len(piece) > WIDTH:
                yield line + "\n"
                line = " " * (margin + 4)
            line += piece
        yield line + "\n"


def _grid(rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Align columns by the first rows alone, so that a long table streams."""
    source = iter(rows)
    batch = list(islice(source, 5000))
    widths = [max(map(len, column)) for column in zip(*batch, strict=True)]
    while batch:
        yield "".join(
            ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in batch]
        )
        batch = list(islice(source, 5000))


def _quantities(block: Quantities, presenter: Presenter) -> Iterator[str]:
    caption = plain_prose(block.caption or "")
    if block.dimensions == 2 and len(block.values) <= WIDTH // 8:
        forms = [[presenter.form(value) for value in row] for row in block.values]
        cells = [list(map(_value, row)) for row in forms]
        if sum(3 + max(map(len, column)) for column in zip(*cells, strict=True)) <= WIDTH:
            yield paragraph(caption)
            yield from _grid(cells)
            if definitions := presenter.definitions(chain(*forms)):
                yield from _equations(definitions)
            return
    if block.dimensions == 2:
        caption += (
            ", which depends on p + q alone" if block.structure == "hankel" else ", symmetric"
        )
    equations = [(unicode_name(name), form) for name, form in presenter.equations(block)]
    if block.label:
        equations[0] = block.label.text, equations[0][1]
    if equations:
        yield paragraph(caption) if caption else ""
        yield from _equations(equations)


def _table(table: Table, presenter: Presenter) -> Iterator[str]:
    columns, rows = presenter.shown(table)
    headings = [[plain_prose(column.heading or "") for column in columns]] * (len(columns) > 1)
    cells = (
        [_value(presenter.form(c)) if type(c) is Scalar else cell_text(c) for c in row]
        for row in rows
    )
    yield paragraph(plain_prose(table.caption or ""))
    yield from _grid(chain(headings, cells))


def write_text(report: Report, layout: Layout) -> Iterator[str]:
    """Write the title and the command, the blocks, and the conventions."""
    presenter = Presenter(report, layout)
    yield f"{plain_prose(report.title)}\n  freemoments {report.command_line}\n"
    for block in report.blocks:
        if isinstance(block, Fact):
            yield "\n" + paragraph(plain_prose(block.sentence)) if block.sentence else ""
        elif block.caption is not None:
            yield "\n"
            if isinstance(block, Table):
                yield from _table(block, presenter)
            else:
                yield from _quantities(block, presenter)
    yield "\nConventions\n"
    yield from (paragraph(plain_prose(text), "  - ", "    ") for text in report.conventions)
