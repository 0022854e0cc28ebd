"""Tables as LaTeX, with the numbers as they are shown."""

import unicodedata
from collections.abc import Iterator, Sequence

from ...display.blocks import Table
from ...display.italics import runs
from ...display.typesetting import Column, Typeset, typeset
from ...text import tr

_LINE = 110  # characters of small type across a page
_ON_ONE_PAGE = 30  # rows
# In digits, each half an em wide, in LaTeX's own typeface.
_WIDTHS = {"(": 0.78, ")": 0.78, ".": 0.56, ",": 0.56, " ": 0.67, "−": 1.56, "+": 1.56, "<": 1.56, "%": 1.67}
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
_MATHS = {"<": "<", ">": ">", "|": "|", "−": "-", "≤": r"\le", "≥": r"\ge", "×": r"\times", "±": r"\pm"}
_MATHS |= {"∞": r"\infty", "√": r"\surd", "≈": r"\approx", "≠": r"\ne", "⁻": "{}^-", "⁺": "{}^+"}  # not translated
# The Greek letters that LaTeX has a command for. It bears the letter's name, which Unicode spells LAMDA in one case.
_GREEK = {each: unicodedata.name(each).split()[-1].replace("MD", "MBD") for each in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"}
_MATHS |= {each: "\\" + (name.title() if each.isupper() else name.lower()) for each, name in _GREEK.items()}
_MATHS |= {lowered: f"{{}}_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_MATHS |= {raised: f"{{}}^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_LATEX |= {sign: f"\\({code}\\)" for sign, code in _MATHS.items()}


def latex(tables: Sequence[Table]) -> bytes:
    packages = [r"\usepackage{booktabs, longtable}", r"\usepackage[T1]{fontenc}"]  # not translated
    head = "% " + tr("These tables need {packages}.", packages=packages) + "\n"
    pieces = (enumerate(typeset(table).printed().narrowed(_LINE)) for table in tables)
    return "\n".join([head, *(_latex(piece, place > 0) for each in pieces for place, piece in each)]).encode(
        errors="replace"
    )


def _latex(table: Typeset, continued: bool) -> str:
    columns, wanted = table.columns, [each.wanted for each in table.columns]
    # Columns of prose share what the others leave of a line.
    prose = [width > 32 and width > each.least for each, width in zip(columns, wanted, strict=True)]
    taken = sum(width for width, wraps in zip(wanted, prose, strict=True) if not wraps)
    share = max(0.2 / (sum(prose) or 1) ** 0.5, (1 - taken / (0.9 * _LINE)) / (sum(prose) or 1) - 0.04)
    shares = [min(share, width / _LINE) if wraps else 0 for width, wraps in zip(wanted, prose, strict=True)]
    layout = "".join(
        rf"p{{{own:.2f}\linewidth}}" if own else c.align[0] for own, c in zip(shares, columns, strict=True)
    )
    long = sum(wanted) > 0.9 * _LINE
    names = (
        _stacked(str(each.heading)) if long and each.align != "left" else _rich(str(each.heading)) for each in columns
    )
    head = [r"\toprule", " & ".join(names) + r" \\", r"\midrule"]
    # The document numbers the table, and its class sets the caption.
    title = rf"\textit{{{_escaped(table.title)}}}" if table.style.kind == "apa" else _escaped(table.title)
    start = [r"{\footnotesize\setlength{\tabcolsep}{4pt}"]
    if continued:
        start.append(r"\addtocounter{table}{-1}")
    start += [rf"\begin{{longtable}}{{{layout}}}", rf"\caption{{{title}}} \\", *head, r"\endfirsthead", *head]
    # The note is about as wide as the table.
    width = min(0.9, max(0.2, 0.8 * sum(wanted) / _LINE))
    note = _across(rf"\parbox[t]{{{width:.2f}\linewidth}}{{{_rich(table.note)}}}") + r" \\"
    foot = [r"\bottomrule", note] if table.note else [r"\bottomrule"]
    return "\n".join([*start, r"\endhead", *foot, r"\endlastfoot", *_body(table), r"\end{longtable}}", ""])


def _body(table: Typeset) -> Iterator[str]:
    labels = [each.text for each in table.columns[0].cells]
    for place, (row, label, *texts) in enumerate(zip(table.rows, *map(_cells, table.columns), strict=True)):
        if row.across:
            texts = [_across(_rich(row.across))]
        if row.ruled:
            yield r"\midrule"
        unbroken = len(labels) <= _ON_ONE_PAGE or labels[place + 1 : place + 2] == [""]
        yield " & ".join([rf"\quad {label}" if row.indented else label, *texts]) + (r" \\*" if unbroken else r" \\")


def _across(code: str) -> str:
    """It takes no width, because longtable needs further runs to settle a cell that spans columns."""
    return rf"\multicolumn{{1}}{{l}}{{\rlap{{{code}}}}}"


def _cells(column: Column) -> list[str]:
    def space(digits: float) -> str:
        return rf"\hspace*{{{digits / 2:.2f}em}}" if digits > 0.01 else ""

    pairs = zip(column.cells, column.gaps(_WIDTHS), strict=True)
    return [space(before) + _rich(cell.text) + space(after) for cell, (before, after) in pairs]


def _stacked(heading: str) -> str:
    return r"\shortstack{" + r" \\ ".join(map(_rich, heading.split(" "))) + "}"


def _rich(text: str) -> str:
    return "".join(rf"\textit{{{_escaped(each)}}}" if italic else _escaped(each) for each, italic in runs(text))


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(each, each if each.isprintable() else " ") for each in text)
