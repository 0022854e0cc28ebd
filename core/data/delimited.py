"""Delimited text to a grid."""

import re
from itertools import islice

import chardet
import clevercsv

from ..errors import HatmatrixError
from .grid import Grid, Progress, quoted
from .options import ENCODINGS, SEPARATORS, AmbiguityError, Choice, ReadOptions
from .regular import regular_grid
from .size import check_size
from .splitting import HEAD, Line, Splitter, ragged_grid

SAMPLE = 4096  # clevercsv is slow on more
DETECTED = ("ascii", "utf-8-sig", "utf-16-le", "utf-16-be", *ENCODINGS)
SEPARATOR_NAMES = dict(zip(SEPARATORS, ("commas", "semicolons", "tabs", "bars", "spaces"), strict=True))


def read_delimited(content: bytes, options: ReadOptions, choices: list[Choice], progress: Progress) -> Grid:
    data = _as_utf8(content, options, choices)
    sample = data[:SAMPLE].decode(errors="ignore").replace("\0", "")
    if re.match(r"\s*<(!doctype|html|table|\?xml|meta)", sample, re.IGNORECASE):
        raise HatmatrixError("The file is a web page. Open it in a spreadsheet, and save it as xlsx or CSV.")
    dialect = clevercsv.Detector().detect(sample, options.separator or SEPARATORS)
    if dialect is None and options.separator is None:
        raise AmbiguityError("The columns could be separated in several ways.", "Choose one.", "separator", SEPARATORS)
    separator = options.separator or (dialect and dialect.delimiter) or ";"
    escape = "\\" if dialect and dialect.escapechar == "\\" else None
    splitter = Splitter(data, separator, escape)
    head = list(islice(splitter, HEAD))
    named = SEPARATOR_NAMES.get(separator, f'"{separator}"')
    known = tuple(dict.fromkeys([*SEPARATORS, separator]))
    # A few lines like "170,5;65,2" under "height, cm;weight, kg" split evenly at commas too.
    sure = not all(any(re.search("[;\t]", cell.strip()) for cell in line) for line in head[:2])
    choices.append(Choice(f"Columns are separated by {named}.", "separator", separator, known, routine=sure))
    if _lacks_first_name(head, sample, separator):
        head[0].insert(0, "")
        sentence = "The header is one name short, as R writes it, so the first column is read as row names."
        choices.append(Choice(sentence, routine=sample.startswith('"')))
    check_size(splitter.most_lines, max(map(len, head), default=0))
    if len(head) == HEAD and not escape and (grid := regular_grid(head, splitter, options, progress)):
        return grid
    return ragged_grid(head, splitter, progress)


def _as_utf8(content: bytes, options: ReadOptions, choices: list[Choice]) -> bytes:
    is_ascii = content.isascii()
    examined = SAMPLE if is_ascii else len(content)  # the first accented letter may be on the last line
    encoding = (
        options.encoding
        or chardet.detect(content, max_bytes=examined, include_encodings=DETECTED, compat_names=False)["encoding"]
    )
    question = "Save it as CSV in UTF-8, or choose its encoding.", "encoding", ENCODINGS
    if encoding is None:
        raise AmbiguityError("The file does not look like text.", *question)
    try:
        data = content if encoding == "ascii" and is_ascii else content.decode(encoding).encode()
    except (UnicodeError, LookupError):
        raise AmbiguityError(f"The file is not {encoding} text.", *question) from None
    shown = "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding
    guessed = options.encoding is None and encoding.startswith("cp") and not is_ascii
    sentence = f"The text is read as {shown}."
    if guessed and (word := re.search(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*", data[: 2**20])):
        sentence += f" Check that accented letters look right, as in {quoted([word[0].decode(errors='ignore')])}."
    known = tuple(dict.fromkeys([*ENCODINGS, shown]))
    choices.append(Choice(sentence, "encoding", shown, known, lossy=guessed, routine=not guessed))
    return data.removeprefix(b"\xef\xbb\xbf")


def _lacks_first_name(head: list[Line], sample: str, separator: str) -> bool:
    """R's write.table names every column but that of the row names."""
    body = [line for line in head[1:] if line]
    return (
        bool(body)
        and (len(head[0]) > 1 or (sample.startswith('"') and separator != ","))
        # Unquoted, "1,2,5" under "y,x" is as likely to hold a decimal comma.
        and (sample.startswith('"') or separator != "," or not body[0][0].lstrip("-").isdigit())
        and all(len(line) == len(head[0]) + 1 for line in body)
        and any(line[-1] for line in body)
        and len({line[0] for line in body}) == len(body)
        and any(re.fullmatch(r"-?[\d.,]+|NA", field) for field in body[0][1:])
    )
