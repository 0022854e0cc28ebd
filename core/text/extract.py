"""`python -m core.text.extract [LANGUAGE ...]` brings the catalogues up to date with the source, or starts new ones."""

import ast
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, pofile

from .language import CATALOGUES, ENGLISH, LANGUAGES

ROOT = Path(__file__).parents[2]
# How many of each function's first arguments are texts. Those of `trc` and `later_c` are a context and a message.
TEXTS = {"tr": 1, "later": 1, "trn": 2, "later_n": 2, "trc": 2, "later_c": 2}
EXAMPLE_TEXTS = ("title", "story", "credit")


def _calls(source: str) -> Iterator[tuple[int, str, list[str]]]:
    """The line, function and texts of each. Babel's own extractor misses calls inside f-strings."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in TEXTS:
            texts = [str(each.value) for each in node.args[: TEXTS[node.func.id]] if isinstance(each, ast.Constant)]
            if texts:
                yield node.lineno, node.func.id, texts


def template() -> Catalog:
    """Every message, with the files that use it and the comment for translators just above it."""
    found = Catalog(project="Hatmatrix")
    for path in sorted([*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/**/*.py")]):
        source = path.read_text("utf-8")
        lines, place = source.splitlines(), [(path.relative_to(ROOT).as_posix(), 0)]
        for line, function, texts in sorted(_calls(source)):
            comments = re.findall("# Translators: (.*)", "\n".join(lines[max(line - 3, 0) : line]))
            context = texts.pop(0) if function in ("trc", "later_c") else None
            found.add(tuple(texts) if texts[1:] else texts[0], None, place, auto_comments=comments, context=context)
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
