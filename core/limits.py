"""The stated limits. Input past one is refused before the memory is taken."""

import os

# A small host sets HATMATRIX_UPLOAD_MB, and the limits on tables shrink in proportion.
UPLOAD_MB = min(200, max(1, int(os.environ.get("HATMATRIX_UPLOAD_MB", "200"))))
UPLOAD_BYTES = UPLOAD_MB * 2**20
UNPACKED_BYTES = 10_000_000 * UPLOAD_MB
TABLE_CELLS = 1_250_000 * UPLOAD_MB
TABLE_COLUMNS = 10_000
MODEL_COLUMNS = 1_000
FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 50
