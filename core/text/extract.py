"""`python -m core.text.extract [LANGUAGE ...]` brings the catalogues up to date with the source, or starts new ones."""

import sys
import tomllib
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from .language import CATALOGUES, ENGLISH, LANGUAGES

ROOT = Path(__file__).parents[2]
# The places of each function's texts among its arguments, as Babel takes them.
KEYWORDS = {"tr": None, "later": None, "trn": (1, 2), "later_n": (1, 2), "trc": ((1, "c"), 2)}
EXAMPLE_TEXTS = ("title", "story", "credit")


def template() -> Catalog:
    """Every message, with the files that use it."""
    found = Catalog(project="Hatmatrix")
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]):
        for _, message, comments, context in extract_from_file("python", path, KEYWORDS, ["Translators:"]):
            found.add(message, None, [(path.relative_to(ROOT).as_posix(), 0)], auto_comments=comments, context=context)
    for example in tomllib.loads((ROOT / "data/catalogue.toml").read_text("utf-8")).values():
        for key in EXAMPLE_TEXTS:
            found.add(example[key], None, [("data/catalogue.toml", 0)])
    for each in found:
        each.flags.discard("python-format")  # Babel takes "95% of" for a place
    return found


def read(language: str) -> Catalog:
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return pofile.read_po(file)


def update(language: str, messages: Catalog) -> None:
    known = language in LANGUAGES
    catalogue = read(language) if known else Catalog(language, project="Hatmatrix", fuzzy=False)
    catalogue.update(messages, no_fuzzy_matching=True, update_creation_date=False)
    with (CATALOGUES / f"{language}.po").open("wb") as file:
        pofile.write_po(file, catalogue, width=120, include_lineno=False, ignore_obsolete=True)


if __name__ == "__main__":
    source = template()
    for code in sorted({*LANGUAGES, *sys.argv[1:]} - {ENGLISH}):
        update(code, source)
