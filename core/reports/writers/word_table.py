"""A table as Word's XML. It is written as text, because python-docx takes half a millisecond for each cell.

Each tag of a cell is still parsed and written thousands of times, so a cell says only what its style and column do not.
"""

from collections.abc import Mapping
from functools import cache
from html import escape

from docx.oxml.ns import nsdecls

from ...display.italics import runs
from ...display.typesetting import Typeset
from ...display.wording import writable

_TWIPS = 20  # in a point
_DIGIT = 0.556  # of the type's size, in Arial
_WIDEST_DIGIT = 0.63  # in any font that may stand in for it
_ON_ONE_PAGE = 30  # rows
_SPACED = '<w:t xml:space="preserve">'  # not translated


def table_xml(table: Typeset, page: float, styles: Mapping[str, str]) -> str:
    """`page` is the width to fill, in points. `styles` has the id of a paragraph style for each alignment."""
    columns, kind = table.columns, table.style.kind
    least, wanted = [each.least for each in columns], [each.wanted for each in columns]
    size = min(9, max(6.5, int(2 * page / (_WIDEST_DIGIT * sum(least))) / 2))
    widths = [int(_TWIPS * page * share) for share in _shares(least, wanted, page / (_WIDEST_DIGIT * size))]
    outer = 10 if kind == "journal" else 6  # eighths of a point
    font = f'<w:sz w:val="{int(2 * size)}"/>' if size < 9 else ""

    @cache
    def opening(place: int, gaps: tuple[float, float], frame: str, keep: bool, span: int = 1) -> str:
        sides = zip(("left", "right"), gaps, strict=True)
        indents = "".join(f' w:{side}="{int(gap * _DIGIT * size * _TWIPS)}"' for side, gap in sides if gap)
        if span > 1 or frame:  # the heading's cells, which have rules, set the widths for all rows
            spanned = f'<w:gridSpan w:val="{span}"/>' if span > 1 else ""
            frame = f'<w:tcPr><w:tcW w:w="{sum(widths[place : place + span])}" w:type="dxa"/>{spanned}{frame}</w:tcPr>'
        return (
            f'<w:tc>{frame}<w:p><w:pPr><w:pStyle w:val="{styles["left" if span > 1 else columns[place].align]}"/>'
            f"{'<w:keepNext/>' if keep else ''}{indents and f'<w:ind{indents}/>'}</w:pPr>"
        )

    @cache
    def run(bold: bool, italic: bool, spaced: bool) -> str:
        look = ("<w:b/>" if bold else "") + ("<w:i/>" if italic else "") + font
        return f"<w:r>{look and f'<w:rPr>{look}</w:rPr>'}{_SPACED if spaced else '<w:t>'}"

    @cache
    def rest(text: str, bold: bool = False) -> str:
        found = [
            f"{run(bold, italic, each != each.strip())}{escape(writable(each), quote=False)}</w:t></w:r>"
            for each, italic in runs(text)
        ]
        return f"{''.join(found)}</w:p></w:tc>"

    top = _rules(outer, 6)
    heads = (opening(k, (0, 0), top, True) + rest(str(c.heading), kind == "plain") for k, c in enumerate(columns))
    lines = [f"<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>{''.join(heads)}</w:tr>"]
    gaps, count = [each.gaps() for each in columns], len(table.rows)
    for k, row in enumerate(table.rows):
        last = k == count - 1
        frame = _rules(6 if row.ruled else 0, outer if last else 0)
        if row.marked and kind == "plain":
            frame += '<w:shd w:val="clear" w:fill="FBEEDD"/>'
        keep = bool(table.note) if last else count <= _ON_ONE_PAGE or not k
        gaps[0][k] = (2 if row.indented else 0, 0)
        shown = columns[:1] if row.across else columns
        found = [opening(place, gaps[place][k], frame, keep) + rest(c.cells[k].text) for place, c in enumerate(shown)]
        if row.across:
            found.append(opening(1, (0, 0), frame, keep, len(columns) - 1) + rest(row.across))
        lines.append(f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{''.join(found)}</w:tr>")
    margins = "".join(f'<w:{side} w:w="50" w:type="dxa"/>' for side in ("left", "right"))
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f'<w:tbl {nsdecls("w")}><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/>'
        f"<w:tblCellMar>{margins}</w:tblCellMar></w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(lines)}</w:tbl>"
    )


def _rules(top: int, bottom: int) -> str:
    sides = (("top", top), ("bottom", bottom))
    rules = "".join(f'<w:{side} w:val="single" w:sz="{size}" w:color="000000"/>' for side, size in sides if size)
    return rules and f"<w:tcBorders>{rules}</w:tcBorders>"


def _shares(least: list[int], wanted: list[int], characters: float) -> list[float]:
    """Each column gets room for its longest word, and what is left goes to those that would wrap."""
    spare = min(1, max(0, characters - sum(least)) / (sum(wanted) - sum(least) or 1))
    widths = [low + spare * (high - low) for low, high in zip(least, wanted, strict=True)]
    return [width / sum(widths) for width in widths]
