"""The files that a report, its figures and its scripts leave as."""

import io
import math
import zipfile
from collections.abc import Callable, Iterable, Mapping
from datetime import date

from .. import limits
from ..analyses.brief import Brief
from ..model.fit import Fit
from ..text import language, tr
from .data_table import data_table
from .document import Document, file_stem
from .method import provenance
from .scripts.python_script import python_script
from .scripts.r_script import r_script
from .scripts.scripts import DATA_FILE
from .sections import SECTIONS
from .writers import pictures, tables, web_page
from .writers.csv_text import csv_bytes
from .writers.latex import latex

_ADDED = 150  # bytes of a row's label, fitted value and diagnostics


def _word(report: Document) -> bytes:
    from .writers.word import word  # it loads python-docx

    return word(report)


WRITERS: dict[str, Callable[[Document], bytes]] = {
    ".html": web_page.html,
    ".docx": _word,
    ".xlsx": lambda report: tables.excel(report.tables),
    ".tex": lambda report: latex(report.tables),
}


def csv_tables(report: Document) -> bytes:
    titles = (tr("Table {number}. {title}", number=each.number, title=each.title) for each in report.tables)
    return _zipped(zip((f"{file_stem(title)}.csv" for title in titles), map(tables.csv, report.tables), strict=True))


@pictures.in_one_process
def png_figures(report: Document) -> bytes:
    return _zipped((f"{file_stem(each.description)}.png", pictures.png(each)) for each in report.figures)


@pictures.in_one_process
def svg_figures(report: Document) -> bytes:
    return _zipped((f"{file_stem(each.description)}.svg", pictures.svg(each)) for each in report.figures)


def csv_data(fit: Fit) -> bytes:
    return csv_bytes(data_table(fit).frame)


def fits_csv(fit: Fit) -> bool:
    """Whether the server has room for `csv_data`, judged by a sample of the rows."""
    table = fit.rows.table
    if math.isinf(limits.DOWNLOAD_BYTES):
        return True
    sample = table.iloc[:: len(table) // 100 or 1]
    return len(table) * (len(csv_bytes(sample)) / len(sample) + _ADDED) <= limits.DOWNLOAD_BYTES


def excel_data(fit: Fit) -> bytes:
    return tables.excel_data(data_table(fit).frame)


def fits_excel(fit: Fit) -> bool:
    """Whether `excel_data` is sure to accept the table with all that is added to it."""
    rows, columns = fit.rows.table.shape
    return bool(rows * (columns + len(fit.design.variables.factors) + 10) <= tables.EXCEL_CELLS)


def scripts(fit: Fit, brief: Brief, keys: tuple[str, ...]) -> Mapping[str, str]:
    """In English, with English numbers, whatever the reader's language. R gets the lines of these sections."""
    with language.speaking(language.ENGLISH):
        data, notes = data_table(fit), list(provenance(fit, brief.origin))
        python = python_script(fit, data, notes)
    return {"analysis.R": r_script(fit, data, notes, [SECTIONS[key] for key in keys], brief), "analysis.py": python}


def scripts_with_data(fit: Fit, brief: Brief, keys: tuple[str, ...]) -> bytes:
    return _zipped([*scripts(fit, brief, keys).items(), (DATA_FILE, csv_data(fit))])


def _zipped(files: Iterable[tuple[str, str | bytes]]) -> bytes:
    # Without the time of day, a second click makes the same bytes, which the server holds once.
    out, today = io.BytesIO(), date.today().timetuple()[:6]
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files:
            # Digits deflate slowly and not by much, so a large file is only stored.
            archive.writestr(
                zipfile.ZipInfo(name, today),
                content,
                zipfile.ZIP_DEFLATED if len(content) < 2**25 else zipfile.ZIP_STORED,
                1,
            )
    return out.getvalue()
