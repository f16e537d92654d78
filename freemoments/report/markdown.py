"""Markdown, with mathematics between dollar signs, for notebooks and code hosts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from freemoments.exact.scalar import Scalar
from freemoments.report.layout import Layout, Presenter
from freemoments.report.model import Approximation, Fact, Math, Quantities, Report, Table
from freemoments.report.text import cell_text
from freemoments.syntax.forms import Form
from freemoments.syntax.latex import decimal_lines, one_line
from freemoments.syntax.names import latex_name

__all__ = ["write_markdown"]


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _math(latex: str) -> str:
    return "$" + latex.replace(r"\bigl", "").replace(r"\bigr", "") + "$"


def _value(form: Form | Approximation) -> str:
    return _math(one_line(form) if isinstance(form, Form) else decimal_lines(form.text, 10**15)[0])


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _header(headings: list[str]) -> str:
    return _row(headings) + _row(["---"] * len(headings))


def _cell(cell: Any, presenter: Presenter) -> str:
    if isinstance(cell, Scalar | Approximation):
        return _value(presenter.form(cell))
    if isinstance(cell, Math):
        return _math(cell.latex)
    text = " ".join(cell_text(cell).split())
    return re.sub(r"[\\`*_\[\]<>|$&~!#]", r"\\\g<0>", text)


def _quantities(block: Quantities, presenter: Presenter) -> Iterator[str]:
    equations = [(latex_name(name), form) for name, form in presenter.equations(block)]
    if block.label:
        equations[0] = block.label.latex, equations[0][1]
    if block.dimensions == 2:
        is_hankel = block.structure == "hankel"
        yield "Its entries depend on $p + q$ alone.\n\n" if is_hankel else "It is symmetric.\n\n"
    yield _header(["quantity", "value"])
    yield from (_row([_math(name), _value(form)]) for name, form in equations)


def write_markdown(report: Report, layout: Layout) -> Iterator[str]:
    """Write a section, with a table for each block."""
    presenter = Presenter(report, layout)
    yield f"## {report.title}\n\n{_code('freemoments ' + report.command_line)}\n"
    for block in report.blocks:
        if isinstance(block, Fact):
            yield f"\n{block.sentence}\n" if block.sentence else ""
        elif block.caption is not None:
            yield f"\n{block.caption}\n\n" if block.caption else "\n"
            if isinstance(block, Table):
                columns, rows = presenter.shown(block)
                yield _header([column.heading or "" for column in columns])
                yield from (_row([_cell(cell, presenter) for cell in row]) for row in rows)
            else:
                yield from _quantities(block, presenter)
    yield "\nConventions:\n\n" + "".join(f"- {text}\n" for text in report.conventions)
