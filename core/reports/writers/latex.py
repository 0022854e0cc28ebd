"""Tables as LaTeX, with the numbers as they are shown."""

from collections.abc import Sequence

from ...display.blocks import Table
from ...text import tr
from .table_text import grid, narrowed

_LINE = 110  # characters of small type across a page
_LATEX = {sign: f"\\{sign}" for sign in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "\xa0": "~",
    "\u202f": r"\,",
    "–": "{--}",
    "-": "{-}",
    # A row must not start with these, or the \\ before it would take them as its own.
    "[": "{[}",
    "*": "{*}",
}
_MATHS = {"<": "<", ">": ">", "|": "|", "−": "-", "²": "^2", "≤": r"\le", "≥": r"\ge", "×": r"\times", "±": r"\pm"}
_MATHS |= {"∞": r"\infty", "χ": r"\chi", "Δ": r"\Delta", "√": r"\surd"}  # not translated
_LATEX |= {sign: f"\\({code}\\)" for sign, code in _MATHS.items()}


def latex(tables: Sequence[Table]) -> bytes:
    packages = [r"\usepackage{booktabs, longtable}", r"\usepackage[T1]{fontenc}"]  # not translated
    head = "% " + tr("These tables need {packages}.", packages=packages) + "\n"
    return "\n".join([head, *(_latex(piece) for table in tables for piece in narrowed(table, _LINE))]).encode(
        errors="replace"
    )


def _latex(table: Table) -> str:
    text = grid(table)
    # Columns of prose share what the others leave of a line.
    prose = [not right and width > 32 for right, width in zip(text.numeric, text.wanted, strict=True)]
    taken = sum(width for width, wraps in zip(text.wanted, prose, strict=True) if not wraps)
    wrapped = f"p{{{max(0.2, (1 - taken / (0.9 * _LINE)) / (sum(prose) or 1) - 0.04):.2f}\\linewidth}}"
    layout = "".join(wrapped if wraps else "lr"[right] for wraps, right in zip(prose, text.numeric, strict=True))
    long = sum(text.wanted) > 0.9 * _LINE
    names = zip(text.rows[0], text.numeric, strict=True)
    heading = " & ".join(_stacked(name) if long and right else _escaped(name) for name, right in names) + r" \\"
    body = [" & ".join(map(_escaped, row)) + r" \\" for row in text.rows[1:]]
    caption = _escaped(table.title)
    start = [f"\\begin{{longtable}}{{{layout}}}", f"\\caption{{{caption}}} \\\\", r"\toprule", heading, r"\midrule"]
    small = r"{\footnotesize\setlength{\tabcolsep}{4pt}"
    again = [r"\endfirsthead", r"\toprule", heading, r"\midrule", r"\endhead"]
    return "\n".join([small, *start, *again, *body, r"\bottomrule", r"\end{longtable}}", ""])


def _stacked(heading: str) -> str:
    return r"\shortstack{" + r" \\ ".join(map(_escaped, heading.split(" "))) + "}"


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(each, each if each.isprintable() else " ") for each in text)
