"""How to read a file, and the record of how one was read."""

from dataclasses import dataclass

from ..errors import HatmatrixError

TYPES = ("number", "text", "date")
DECIMALS = (".", ",")
DATE_ORDERS = ("dmy", "mdy", "ymd")
SEPARATORS = (",", ";", "\t", "|", " ")
ENCODINGS = ("utf-8-sig", "utf-16", "cp1252", "cp1250", "cp1251")

Value = str | int | bool | None


@dataclass(frozen=True)
class ReadOptions:
    """None or empty means "work it out". Rows count from 1, as a spreadsheet shows the file."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    sheet: str | None = None
    header_row: int | None = None
    first_row: int | None = None
    last_row: int | None = None
    types: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Choice:
    sentence: str
    option: str | None = None
    value: Value = None
    alternatives: tuple[Value, ...] = ()
    column: str | None = None
    lossy: bool = False


class AmbiguityError(HatmatrixError):
    def __init__(self, message: str, option: str, values: tuple[Value, ...]) -> None:
        super().__init__(message)
        self.option, self.values = option, values
