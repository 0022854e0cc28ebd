"""The stated limits. Input past one is refused before the memory is taken."""

UPLOAD_BYTES = 200 * 2**20
TABLE_CELLS = 250_000_000
TABLE_COLUMNS = 10_000
MODEL_COLUMNS = 1_000
FORMULA_CHARACTERS = 20_000
FORMULA_DEPTH = 50
