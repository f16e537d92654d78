"""LaTeX that fits the page, and that carries the markers by which ``verify`` checks it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from freemoments.exact.scalar import Scalar
from freemoments.graphs.multigraph import Multigraph
from freemoments.report.layout import Layout, Presenter
from freemoments.report.model import Approximation, Arcs, Fact, Math, Quantities, Report, Table
from freemoments.report.text import cell_text
from freemoments.report.tikz import draw_graph, draw_partition
from freemoments.syntax.forms import Form
from freemoments.syntax.latex import decimal_lines, form_lines, form_width, one_line, width_of
from freemoments.syntax.names import FROM_UNICODE, latex_name

__all__ = ["CONTINUED", "MARKER", "PACKAGES", "document", "escaped", "write_latex"]

MARKER = "% freemoments:"
#: In place of a command: this display goes on from the one before.
CONTINUED = "continued"
PACKAGES = r"\usepackage{amsmath,amssymb,booktabs,longtable,tikz}"

_PAGE, _COLUMN = 3450, 2295  # the text widths of the article class, in tenths of a point
_MOST_LINES = 200  # TeX holds a whole display in memory
_SPECIALS = {letter: rf"\symbol{{{ord(letter)}}}" for letter in "\\{}$&#^_%~\"<>|`'"}
_SPECIALS |= {
    letter: rf"\ensuremath{{{latex_name(name)}}}" for letter, name in FROM_UNICODE.items()
}
_SPECIALS |= {"-": "{-}", "[": "{[}", " ": " "}


def escaped(text: str, most: int = 2000) -> str:
    """Set a user's text in typewriter type, where it stays text and can break anywhere."""
    text = " ".join(text.split())
    text = text if len(text) <= most else text[: most - 3] + "..."
    words = []
    for word in text.split():
        letters = [_SPECIALS.get(c, c if "!" <= c <= "~" else f"<U+{ord(c):04X}>") for c in word]
        runs = ("".join(letters[start : start + 4]) for start in range(0, len(letters), 4))
        words.append((r"\allowbreak{}" if len(word) > 24 else "").join(runs))
    return rf"\texttt{{{' '.join(words)}}}"


def document(body: Iterable[str], two_column: bool = False) -> Iterator[str]:
    """Wrap fragments in a document."""
    yield f"\\documentclass{'[twocolumn]' * two_column}{{article}}\n{PACKAGES}\n\\begin{{document}}\n"
    yield from body
    yield "\\end{document}\n"


def _prose(text: str, keep_with_next: bool = False) -> str:
    return f"{{\\raggedright\\noindent {text}\\par}}" + (
        "\\nopagebreak\n" if keep_with_next else "\n"
    )


class _Writer:
    def __init__(self, report: Report, layout: Layout) -> None:
        self.presenter, self.layout = Presenter(report, layout), layout
        self.command = report.command_line
        self.width = _COLUMN if layout.two_column else _PAGE

    def displays(self, caption: str, lines: Sequence[str]) -> Iterator[str]:
        yield "{\\raggedright\\allowdisplaybreaks\\noindent " + caption + "\n"
        for start in range(0, len(lines), _MOST_LINES):
            yield f"{MARKER} {CONTINUED if start else self.command}\n\\begin{{align*}}\n"
            yield " \\\\\n".join(lines[start : start + _MOST_LINES]) + "\n\\end{align*}\n"
        yield "\\par}\n"

    def lines(
        self, equations: Sequence[tuple[str, Form | Approximation]], margin: int = 0
    ) -> list[str]:
        room = (
            self.width
            - max([margin, *(width_of(left) for left, _ in equations)])
            - width_of("=")
            - 20
        )
        lines = []
        for left, form in equations:
            if isinstance(form, Approximation):
                relation, (first, *rest) = r"\approx", decimal_lines(form.text, room)
            else:
                relation, (first, *rest) = "=", form_lines(form, room)
            lines += [f"  {left} &{relation} {first}", *(rf"    &\quad {line}" for line in rest)]
        return lines

    def matrix(self, block: Quantities) -> list[str] | None:
        if len(block.values) > 10:  # amsmath's limit on columns
            return None
        forms = [[self.presenter.form(value) for value in row] for row in block.values]
        exact = [[form for form in row if isinstance(form, Form)] for row in forms]
        if exact != forms:
            return None
        name = latex_name(block.name)
        widths = [100 + max(map(form_width, column)) for column in zip(*exact, strict=True)]
        if sum(widths) + 200 + max(width_of(name), 200) + width_of("=") > self.width:
            return None
        rows = " \\\\[2pt]\n    ".join(" & ".join(map(one_line, row)) for row in exact)
        definitions = [(latex_name(n), f) for n, f in self.presenter.definitions(chain(*exact))]
        first = f"  {name} &= \\begin{{pmatrix}}\n    {rows}\n  \\end{{pmatrix}}"
        return [first, *self.lines(definitions, width_of(name))]

    def quantities(self, block: Quantities) -> Iterator[str]:
        caption = block.caption or ""
        lines = self.matrix(block) if block.dimensions == 2 else None
        if lines is None:
            if block.dimensions == 2:
                is_hankel = block.structure == "hankel"
                caption += ", which depends on $p + q$ alone" if is_hankel else ", symmetric"
            equations = [(latex_name(name), form) for name, form in self.presenter.equations(block)]
            if block.label:
                equations[0] = block.label.latex, equations[0][1]
            lines = self.lines(equations)
        if lines:
            yield from self.displays(caption and caption + ":", lines)

    def cell(self, cell: Any, width: int) -> str:
        if isinstance(cell, Multigraph):
            return draw_graph(cell)
        if isinstance(cell, Arcs):
            return draw_partition(cell.blocks, width)
        if isinstance(cell, Math):
            return "$" + cell.latex.replace(r"\,", r"\,\penalty900 ") + "$"
        if type(cell) is tuple:
            blocks = (r"$\{" + r",\allowbreak ".join(map(str, block)) + r"\}$" for block in cell)
            return " ".join(blocks) or r"$\emptyset$"
        if isinstance(cell, Scalar):
            return f"${cell.to_latex()}$"
        text = cell_text(cell)
        is_plain = all(re.fullmatch(r"[A-Za-z0-9.]{1,10}", word) for word in text.split(" "))
        return text if is_plain else escaped(text)

    def table(self, table: Table) -> Iterator[str]:
        columns, rows = self.presenter.shown(table, drawings=True)
        gap = 3 if self.layout.two_column else 12
        available = self.width // 10 - gap * (len(columns) - 1) - 1
        widths = [available * c.share // sum(c.share for c in columns) for c in columns]
        between = rf"@{{\hspace{{{gap}pt}}}}"
        shape = "{@{}" + between.join(f"p{{{width}pt}}" for width in widths) + "@{}}"

        def row(cells: Iterable[str]) -> str:
            return " &\n".join(rf"\raggedright {cell}" for cell in cells) + " \\tabularnewline\n"

        heading = "\\toprule\n" + row(column.heading or "" for column in columns) + "\\midrule\n"
        body = (row(map(self.cell, cells, widths)) for cells in rows)
        yield _prose(f"{table.caption}:", keep_with_next=True)
        if self.layout.two_column:  # longtable refuses two columns, so each row is a table
            for text in chain([heading], body, ["\\bottomrule\n"]):
                table_row = f"\\begin{{tabular}}{shape}\n{text}\\end{{tabular}}"
                yield f"\\noindent{{\\footnotesize{table_row}}}\\par\n"
        else:
            yield f"\\begin{{longtable}}{shape}\n{heading}\\endhead\n\\bottomrule\n\\endfoot\n"
            yield from (text + "\\addlinespace[3pt]\n" for text in body)
            yield "\\end{longtable}\n"


def _fragment(report: Report, layout: Layout) -> Iterator[str]:
    writer = _Writer(report, layout)
    yield f"% This needs {PACKAGES}\n\\medskip\n"
    yield _prose(f"\\textbf{{\\boldmath {report.title}}}", keep_with_next=True)
    yield _prose(f"\\footnotesize {escaped('freemoments ' + report.command_line)}", True)
    for block in report.blocks:
        if isinstance(block, Fact):
            yield "\\medskip\n" + _prose(block.sentence) if block.sentence else ""
        elif block.caption is not None:
            yield "\\medskip\n"
            yield from writer.table(block) if isinstance(block, Table) else writer.quantities(block)
    yield "\\medskip\n" + _prose("\\small\\emph{Conventions.} " + "\n".join(report.conventions))


def write_latex(report: Report, layout: Layout) -> Iterator[str]:
    """Write a fragment for ``\\input``, or a whole document."""
    body = _fragment(report, layout)
    return document(body, layout.two_column) if layout.standalone else body
