"""The empirical law of eigenvalues saved in a text file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from freemoments.errors import FreeMomentsError, InputError, excerpt
from freemoments.exact.decimals import DECIMAL, parse_decimal, power_sums
from freemoments.exact.scalar import Scalar
from freemoments.files import read_text
from freemoments.laws.law import Edges, Law
from freemoments.laws.variables import Variable
from freemoments.syntax.settings import Settings

__all__ = ["Spectrum", "spectrum"]

_NUMBER = re.compile(rf"([-+]?{DECIMAL})(?:/({DECIMAL}))?")
_SEPARATOR = re.compile(r" *[,;\t] *| +")
#: A heading has a letter before any digit, or is a ruled line.
_HEADING = re.compile(r"[\W_]*[^\W\d_].*|[-=_*~ ]{3,}")
#: These look like headings or comments, but stand where a value was meant.
_FAILED_VALUE = re.compile(
    r"\W*(nan|inf(inity)?|n/?a|null|none|missing|pi|π|(sqrt|np\.\w+|array|exp)\(.*|[ol][.,]\d+)\W*"
    r"|#(N/A|[A-Z/0]+[!?])\W*",
    re.IGNORECASE,
)


class Spectrum(Variable):
    """Equal weights on the ``points`` read from the file called ``name``."""

    def __init__(self, name: str, points: Sequence[Scalar]) -> None:
        self.name, self.points = name, tuple(points)

    def _moments(self, order: int) -> Sequence[Scalar]:
        return [total / len(self.points) for total in power_sums(self.points, order)]

    def edges(self) -> Edges | None:
        return min(self.points), max(self.points)

    def _rebuilt(self, settings: Settings, rebuild: Callable[[Law], Law]) -> Law:
        return Spectrum(self.name, self.points)

    def _spelt(self, spell: Callable[[Law], str]) -> str:
        return f"spectrum('{self.name}')" if '"' in self.name else f'spectrum("{self.name}")'


def spectrum(file: str | os.PathLike[str], *, found_at: Path | None = None) -> Law:
    """Read eigenvalues, in one column or one row, and weigh them equally.

    Decimals and fractions are read exactly. Headings above the values, comments and blank lines are
    passed over. Whatever could be a second column or a decimal comma is refused.
    """
    name = os.fspath(file)
    text = read_text(found_at or Path(os.path.expanduser(name)))
    try:
        return Spectrum(name, _eigenvalues(text))
    except FreeMomentsError as error:
        raise type(error)(f"{excerpt(name, 200)}: {error}") from None


def _value_lines(text: str) -> tuple[list[tuple[int, str]], bool]:
    """Return the numbered lines that hold values, and whether a heading stands above them."""
    lines: list[tuple[int, str]] = []
    has_heading = False
    for number, raw in enumerate(text.replace("−", "-").replace("\xa0", "_").split("\n"), 1):
        line = raw.replace('"', "").strip(" _\f\v\u200b\ufeff")
        if line[:1] not in "0123456789" and _FAILED_VALUE.fullmatch(line):
            raise InputError(
                f"line {number}: {excerpt(line)!r} is not a finite decimal or fraction"
            )
        line = line.partition("#")[0].rstrip(" _")
        if not line.strip(",;\t ") or line.lstrip().startswith(("%", "//")):
            continue
        if not lines and _HEADING.fullmatch(line):
            has_heading = True
        else:
            lines.append((number, line))
    if lines and lines[0][1].startswith("[") and lines[-1][1].endswith("]"):  # a printed list
        lines = [(lines[0][0], " ".join(line for _, line in lines)[1:-1].strip())]
    if not lines:
        raise InputError("it holds no eigenvalues; give numbers alone, in one column or one row")
    return lines, has_heading


def _cells(number: int, line: str, is_only_line: bool) -> list[str]:
    content = line.strip(",;\t ")
    cells = _SEPARATOR.split(content)
    has_tight_comma = re.search(r"\d,\d", content)
    is_one_number = re.fullmatch(
        r"[-+]?(\d[\d.]*,\d+([eE][-+]?\d+)?|\d{1,3}(,\d{3})+\.\d*)", content
    )
    is_one_number = is_one_number if not re.match(r"[-+]?\d*\.(?!\d{3}[.,])", content) else None
    if has_tight_comma and (is_one_number or re.search(r";|[\d.][ \t]+[-+.\d]", content)):
        raise InputError(
            f"line {number}: {excerpt(content)!r} may have a decimal comma, or a second column; "
            "write decimals with a point, and keep one column of eigenvalues"
        )
    if len(cells) > 1 and not is_only_line:
        raise InputError(
            f"line {number}: {excerpt(content)!r} has {len(cells)} columns; keep one column or one "
            "row of eigenvalues, with no index (in pandas, index=False and header=False)"
        )
    return cells


def _eigenvalues(text: str) -> list[Scalar]:
    lines, has_heading = _value_lines(text)
    cells = [(n, cell) for n, line in lines for cell in _cells(n, line, len(lines) == 1)]
    indents = {n: len(re.findall("[,;]", line[: -len(line.lstrip(",;\t "))])) for n, line in lines}
    values = []
    for number, cell in cells:
        match = _NUMBER.fullmatch(cell.replace("D", "E").replace("d", "e"))
        if not match:
            raise InputError(
                f"line {number}: {excerpt(cell)!r} is not a finite decimal or fraction"
            )
        if indents[number] != indents[lines[0][0]]:
            raise InputError(f"line {number}: the value stands in a second column; keep one column")
        divisor = parse_decimal(match[2]) if match[2] else None
        if divisor == 0:
            raise InputError(f"line {number}: {excerpt(cell)!r} divides by zero")
        values.append(parse_decimal(match[1]) / divisor if divisor else parse_decimal(match[1]))
    (number, first), rest = cells[0], cells[1:]
    is_row = len(lines) == 1
    labels = ("0", "1") if is_row else () if has_heading else ("0", str(len(rest)))
    if first in labels and (has_heading or not is_row) and rest:
        if all("." in cell or "e" in cell.lower() for _, cell in rest):
            raise InputError(
                f"line {number}: the first number, {first}, may be a label or a count and not an "
                f"eigenvalue; delete it, or write it as {first}.0"
            )
    return values
