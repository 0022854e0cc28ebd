"""Delimited text to a grid."""

import re

import chardet
import clevercsv

from ...errors import HatmatrixError
from ...progress import Progress
from ...text import later, tr
from ..grid import CellGrid
from ..options import ENCODINGS, ONE_COLUMN, SEPARATORS, AmbiguityError, Choice, ReadOptions
from ..quoting import quote
from ..size import check_size
from .long_text import rectangular_grid
from .splitting import Line, Splitter, ragged_grid

SAMPLE = 4096  # clevercsv is slow on more
SAMPLE_LINES, LONGEST_SAMPLE = 6, 2**17
UNICODE = ("ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-8", "utf-16")
# The languages for which Windows saves in each. A few accented letters cannot tell one from another.
CODE_PAGES = {
    "cp1252": "ca da de en es eu fi fr ga gl id is it nb nl nn no pt sv",  # not translated
    "cp1250": "bs cs hr hu pl ro sk sl sq",  # not translated
    "cp1251": "be bg mk ru uk",  # not translated
}
SEVERAL = later("The columns could be separated in several ways."), later("Choose one."), "separator", SEPARATORS
SEPARATED = {
    ",": later("Columns are separated by commas."),
    ";": later("Columns are separated by semicolons."),
    "\t": later("Columns are separated by tabs."),
    " ": later("Columns are separated by spaces."),
    ONE_COLUMN: later("The file has one column."),
}


def read_delimited(
    content: bytes, suffix: str, options: ReadOptions, choices: list[Choice], progress: Progress
) -> CellGrid:
    data = _as_utf8(content, options, choices)
    sample = _sample(data, options).decode(errors="ignore").replace("\0", "")
    if re.match(r"\s*<(!doctype|html|table|\?xml|meta)", sample, re.IGNORECASE):
        raise HatmatrixError(tr("The file is a web page. Open it in a spreadsheet, and save it as xlsx or CSV."))
    given = options.separator or ("\t" if suffix in (".tsv", ".tab") and options.rules > 1 else None)
    present = [each for each in SEPARATORS if each in sample]  # the detector passes over the sample for each
    dialect = clevercsv.Detector().detect(sample, given or present or SEPARATORS)
    if dialect is None and given is None:
        raise AmbiguityError(*SEVERAL)
    separator = given or (dialect and dialect.delimiter) or (";" if options.rules == 1 else ONE_COLUMN)
    escape = "\\" if dialect and dialect.escapechar == "\\" else None
    splitter = Splitter(data, separator, escape)
    head = splitter.head()
    known = tuple(dict.fromkeys([*SEPARATORS, ONE_COLUMN, separator]))
    # A few lines like "170,5;65,2" under "height, cm;weight, kg" split evenly at commas too.
    unsplit = (re.search(r"\S *[;\t] *\S", ",".join(line)) for line in head if line)
    if not given and options.rules > 1 and any(head) and all(unsplit):
        raise AmbiguityError(*SEVERAL)
    sentence = SEPARATED.get(separator) or later('Columns are separated by "{separator}".', separator=separator)
    choices.append(Choice(sentence, "separator", separator, known, routine=True))
    if _lacks_first_name(head, sample, separator):
        head[0].insert(0, "")
        sentence = later("The header is one name short, as R writes it, so the first column is read as row names.")
        choices.append(Choice(sentence, routine=sample.startswith('"')))
    check_size(splitter.most_lines, max(map(len, head), default=0))
    if splitter.offset < len(data) and not escape and (grid := rectangular_grid(head, splitter, options, progress)):
        return grid
    return ragged_grid(head, splitter, progress)


def _sample(data: bytes, options: ReadOptions) -> bytes:
    """Whole lines, and enough of them to reach the data below a long header."""
    if options.rules == 1:
        return data[:SAMPLE]
    lines = data[:LONGEST_SAMPLE].splitlines(keepends=True)
    if len(data) > LONGEST_SAMPLE and len(lines) > 2:
        del lines[-1]  # cut short
    return b"".join(lines[: max(SAMPLE_LINES, len(data[:SAMPLE].splitlines()))])


def _as_utf8(content: bytes, options: ReadOptions, choices: list[Choice]) -> bytes:
    is_ascii = content.isascii()
    examined = SAMPLE if is_ascii else len(content)  # the first accented letter may be on the last line
    language = re.split("[-_]", options.language.lower())[0] if options.language and options.rules > 1 else None
    offered = [*UNICODE, *([page for page, users in CODE_PAGES.items() if language in users.split()] or CODE_PAGES)]
    encoding = (
        options.encoding
        or chardet.detect(content, max_bytes=examined, include_encodings=offered, compat_names=False)["encoding"]
    )
    question = later("Save it as CSV in UTF-8, or choose its encoding."), "encoding", ENCODINGS
    if encoding is None:
        raise AmbiguityError(later("The file does not look like text."), *question)
    try:
        data = content if encoding == "ascii" and is_ascii else content.decode(encoding).encode()
    except (UnicodeError, LookupError):
        raise AmbiguityError(later("The file is not {encoding} text.", encoding=encoding), *question) from None
    shown = "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding
    guessed = options.encoding is None and encoding.startswith("cp") and not is_ascii
    sentence = later("The text is read as {encoding}.", encoding=shown)
    word = _telling_word(data, encoding) if guessed else ""
    check = later("Check that accented letters look right, as in {example}.", example=quote(word)) if word else None
    known = tuple(dict.fromkeys([*ENCODINGS, shown]))
    choices.append(Choice(sentence, "encoding", shown, known, lossy=guessed, routine=not guessed, sequel=check))
    return data.removeprefix(b"\xef\xbb\xbf")


def _telling_word(data: bytes, encoding: str) -> str:
    """The accented word that the most of the other code pages would spell otherwise."""
    words = re.findall(rb"[A-Za-z]{0,20}[\x80-\xff][A-Za-z\x80-\xff]*", data[: 2**20])
    return max(
        (word.decode(errors="ignore") for word in dict.fromkeys(words[:5000])),
        key=lambda word: len({word.encode(encoding).decode(page, "replace") for page in CODE_PAGES}),
        default="",
    )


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
