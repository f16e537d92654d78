"""Checking whole papers, and single formulas."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import takewhile
from pathlib import Path
from typing import Any

from freemoments.errors import FreeMomentsError, InputError, excerpt
from freemoments.exact.scalar import Scalar, Value
from freemoments.laws.reading import files_confined_to
from freemoments.report.model import Column, Fact, Quantities, Report, Table
from freemoments.report.result import Result
from freemoments.syntax.lexer import Token, latex_tokens, text_tokens
from freemoments.verify.claims import Claim
from freemoments.verify.displays import Checker
from freemoments.verify.equations import Marked
from freemoments.verify.markers import run_marker
from freemoments.verify.scope import VALUE, Bindings
from freemoments.verify.source import Paper, Place

__all__ = ["Verification", "check_formula", "verify_papers"]


@dataclass(frozen=True, repr=False)
class Verification(Result):
    """The ``claims`` that were found, each with its verdict. It is true if they all hold."""

    files: tuple[str, ...]
    claims: tuple[Claim, ...]

    @property
    def status(self) -> int:
        """The exit status: 2 if a claim is unreadable, else 1 if one is refuted, else 0."""
        verdicts = {claim.verdict for claim in self.claims}
        return 2 if "unreadable" in verdicts else int("refuted" in verdicts)

    @property
    def verdict(self) -> str:
        """``holds``, ``refuted`` or ``unreadable``, for the claims together."""
        return ("holds", "refuted", "unreadable")[self.status]

    def __bool__(self) -> bool:
        return not self.status

    def _lines(self) -> Iterator[tuple[str, str, str]]:
        for claim in self.claims:
            if claim.verdict == "holds":
                extent = f" ({claim.checked})" if claim.checked else ""
                yield claim.place, claim.verdict, excerpt(claim.formula, 90) + extent
                continue
            yield claim.place, claim.verdict, claim.cause or f"read as: {claim.formula}"
            details = {
                "fails": claim.checked,
                "right value:": claim.right_value,
                "difference:": claim.difference,
                "for example,": claim.point,
            }
            for label, detail in details.items():
                if detail is not None and detail != "":
                    yield "", "", f"{label} {_readable(detail)}"

    def report(self) -> Report:
        keys = [field.name for field in fields(Claim)]
        counts = Counter(claim.verdict for claim in self.claims)
        summary = ", ".join(f"{counts[v]} {v}" for v in ("holds", "refuted", "unreadable"))
        shown = Column(None, "place", 5), Column(None, "verdict", 4), Column(None, "claim", 14)
        blocks = (
            Table(None, "Claims", shown, self._lines),
            Table(
                "claims",
                None,
                tuple(Column(key, None) for key in keys),
                lambda: ([_datum(getattr(claim, key)) for key in keys] for claim in self.claims),
            ),
            Fact("verdict", self.verdict, f"Verdicts: {summary}."),
        )
        convention = (
            "Verdicts are exact, unless a claim is marked as numerical. A difference is the formula's "
            "value minus the right one. A free index is checked up to the marker's order only."
        )
        return Report("Verification", ("verify", *self.files), (convention,), blocks)


def _datum(value: Any) -> Any:
    return None if isinstance(value, str) and not value else value


def _readable(detail: Scalar | str) -> str:
    from freemoments.syntax.forms import Arranger
    from freemoments.syntax.plain import unicode_text

    return excerpt(
        unicode_text(Arranger().arrange(detail)) if isinstance(detail, Scalar) else detail, 2000
    )


def paper_claims(path: Path) -> list[Claim]:
    """Check one paper."""
    folders = [path.parent, Path.cwd()]
    paper = Paper(path, folders)
    if not paper.displays:
        raise InputError(
            f"{path} has no marker, so nothing was checked; above a display, put a comment such as "
            '% freemoments: moments "semicircle(1)" --order 6'
        )
    marked: list[Marked] = []
    checker = Checker(marked, paper.place)
    results: dict[str, Bindings] = {}
    with files_confined_to(folders):
        for display in paper.displays:
            if display.error is not None:
                checker.unreadable(display.error, display.position)
                continue
            try:
                if display.command not in results:
                    results[display.command] = Bindings(run_marker(display.command).report())
            except FreeMomentsError as error:
                checker.unreadable(InputError(str(error)), display.position)
                continue
            try:
                tokens = latex_tokens(display.pieces)
            except FreeMomentsError as error:
                checker.unreadable(error, display.position)
            else:
                marked.append(Marked(results[display.command], display.position, tokens))
        return checker.claims()


def verify_papers(*files: str | os.PathLike[str]) -> Verification:
    """Check the marked displays of LaTeX files; with no file, the claims of the theory itself."""
    claims = [claim for file in files for claim in paper_claims(Path(file))]
    if not files:
        from freemoments.verify.theory import theory_claims

        claims = theory_claims(paper_claims)
    return Verification(tuple(map(str, files)), tuple(claims))


def _tokens(formula: Any, latex: bool) -> Iterator[Token]:
    """Read a formula, and give a plain name such as ``mu_Y_k`` its subscripts, as LaTeX does."""
    if hasattr(formula, "lhs"):  # a SymPy relation
        sides = [str(Scalar(side)) for side in (formula.lhs, formula.rhs)]
        text, latex = f" {formula.rel_op.replace('==', '=')} ".join(sides), False
    elif isinstance(formula, str):
        text, latex = formula.strip("$ \n"), latex or formula.lstrip().startswith("$")
    else:
        text, latex = str(Scalar(formula)), False
    for token in text_tokens(text, (), latex):
        base, *below = token.text.split("_") if token.kind == "NAME" else [token.text]
        yield token._replace(text=base)
        for place, part in enumerate(below):
            opening = [("_COMMA", ",")] if place else [("SUB", "_"), ("_BEGIN", "{")]
            closing = [("_END", "}")] * (place == len(below) - 1)
            pairs = [*opening, ("NUMBER" if part.isdigit() else "NAME", part), *closing]
            yield from (Token(kind, spelling, token.position) for kind, spelling in pairs)


def check_formula(formula: Value, result: Result | Value, latex: bool = False) -> Verification:
    r"""Check text, LaTeX or SymPy against a result, or against one exact value.

    An equation may use the result's names. Against a single value, the formula alone will do.

    Examples
    --------
    >>> import freemoments as fm
    >>> best = fm.denoise("centered_wishart(alpha)", "semicircle(Delta)", degree=1)
    >>> check_formula(r"c_1 = \frac{1}{1+\Delta}", best).verdict
    'holds'
    >>> check_formula("1/(1 + Delta)", best.mmse).claims[0].difference
    (1 - Delta)/(1 + Delta)
    """
    if isinstance(result, Result):
        report = result.report()
    else:
        value = Scalar(result)
        names = {name: Scalar(name) for name in value.parameters}
        report = Report("", (), (), (Quantities(None, None, VALUE, value),), parameters=names)
    bindings, tokens = Bindings(report), list(_tokens(formula, latex))
    left = list(takewhile(lambda token: token.kind != "RELATION", tokens))
    letters = {part for name in bindings.parameters for part in name.split("_")}
    is_label = left != tokens and any(
        t.kind in ("NAME", "ERROR") and t.text not in letters for t in left
    )
    if VALUE in bindings.families and not is_label:
        tokens = [Token("NAME", VALUE, 0), Token("RELATION", "=", 0), *tokens]
    checker = Checker(
        [Marked(bindings, 0, tokens)], lambda position: Place("formula", 1, position + 1)
    )
    return Verification((), tuple(checker.claims()))
