"""The stated limits. Input past one is refused before the memory is taken."""

import math
import os

from .errors import HatmatrixError
from .text import tr


def _upload_mb(text: str) -> int:
    """Streamlit takes whole megabytes, so a fraction is dropped."""
    try:
        return int(min(max(float(text), 1), 200))
    except ValueError:
        raise HatmatrixError(
            tr('HATMATRIX_UPLOAD_MB is "{text}". Set it to a number of megabytes, such as 10.', text=text)
        ) from None


# A small host sets HATMATRIX_UPLOAD_MB, and the limits on tables shrink with it.
UPLOAD_MB = _upload_mb(os.environ.get("HATMATRIX_UPLOAD_MB", "").strip() or "200")
SMALL_HOST = UPLOAD_MB < 200
UPLOAD_BYTES = UPLOAD_MB * 2**20
UNPACKED_BYTES = (1_500_000 if SMALL_HOST else 10_000_000) * UPLOAD_MB  # text takes nine times its size to read
# A CSV file of that size holds more only if most of its cells have a single character.
TABLE_CELLS = 400_000 * UPLOAD_MB if SMALL_HOST else 250_000_000
CACHE_BYTES = 5_000_000 * UPLOAD_MB  # for each cache of a data set
# Starting it again doubles a report's time, but a small host needs its room by the next click.
CONVERTER_IDLE_SECONDS = 0 if SMALL_HOST else 600
# Only a small host has these. A row takes some 30 numbers in a fit and its checks, however few columns it has.
TABLE_ROWS = 20_000 * UPLOAD_MB if SMALL_HOST else math.inf
DOWNLOAD_BYTES = 5_000_000 * UPLOAD_MB if SMALL_HOST else math.inf
# New rows are kept as text too, to be handed back as they came, and that takes five times the room.
NEW_ROWS_MB = max(1, UPLOAD_MB // 5) if SMALL_HOST else UPLOAD_MB
NEW_ROWS, NEW_CELLS = (TABLE_ROWS // 5, TABLE_CELLS // 5) if SMALL_HOST else (math.inf, math.inf)
VARIANTS = min(300, 5 * UPLOAD_MB)  # of Practice's files
MADE_CELLS = 2 * TABLE_CELLS // 5 if SMALL_HOST else math.inf  # of the columns that steps make, and that a formula does
WORK_CELLS = 2 * TABLE_CELLS if SMALL_HOST else math.inf  # the numbers that one computation may hold at once
COLLECTED_CELLS = TABLE_CELLS // 20 if SMALL_HOST else math.inf  # on a larger table, each run first collects garbage
TABLES_KEPT = 1 if SMALL_HOST else 3  # of a visitor; the others are read again from their files
TABLE_COLUMNS = 10_000
MODEL_COLUMNS = 1_000
STEPS = 500
UNDONE_CHANGES = 50
CORRECTED_CELLS = 5_000
FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 50


def require_room(cells: float) -> None:
    """Called before work that holds about this many numbers."""
    if cells > WORK_CELLS:
        raise HatmatrixError(
            tr("This server has too little memory for that. Use fewer rows or terms, or your own computer.")
        )


def too_many_columns() -> HatmatrixError:
    return HatmatrixError(tr("The model would have over {most} columns. Use fewer terms.", most=MODEL_COLUMNS))
