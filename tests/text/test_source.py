"""The source holds no prose outside the catalogue, and builds none. This also reaches errors that no page test does."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

ROOT = Path(__file__).parents[2]
# Formulas, scripts, R's summary and the command line are the same in every language.
ENGLISH = (
    "core/__init__.py",
    "core/command.py",
    "core/reports/command.py",
    "core/project/stored/migrations.py",  # the labels that version 1 stored
    "core/model/summary.py",
    "core/reports/scripts/",
    "core/text/extract",
)
KEPT = "# not translated"  # ends a line whose text is code, or is for programmers
TEXTS = {"tr": slice(1), "later": slice(1), "trn": slice(2), "later_n": slice(2), "trc": slice(2), "later_c": slice(2)}
PROSE = re.compile(r"(?<![\w<\\=\"#.-])[A-Za-z]+,? [a-z]{2,}\b(?![=(_-])|^\W*[A-Z][a-z]{2,}[\s.:…]*$")
FOLDERS = sorted({path.parent for top in ("core", "pages") for path in (ROOT / top).rglob("*.py")})


def calls(tree, names):
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None)) in names:
            yield node


def is_text(node):
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


def not_for_readers(tree):
    """Docstrings, types, patterns, and what only a programmer sees."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and is_text(node.value):
            yield node
        yield from filter(None, (getattr(node, field, None) for field in ("annotation", "returns")))
    yield from calls(tree, {"TypeVar", "ParamSpec", "compile", "ValueError", "TypeError", "AttributeError", "cast"})
    for call in calls(tree, TEXTS):
        yield from call.args[TEXTS[call.func.id]]


def faults(path):
    source = path.read_text("utf-8")
    tree, lines = ast.parse(source), source.splitlines()
    messages = set(calls(tree, TEXTS))
    passed = {id(inner) for node in not_for_readers(tree) for inner in ast.walk(node)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in passed:
            if PROSE.search(node.value) and KEPT not in "".join(lines[node.lineno - 1 : node.end_lineno]):
                yield node.lineno, f"outside the catalogue: {node.value[:50]!r}"
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult) and {node.left, node.right} & messages:
            yield node.lineno, "a message is multiplied"
    for call in calls(tree, TEXTS):
        texts = [each.value for each in call.args[TEXTS[call.func.id]] if isinstance(each, ast.Constant)]
        if not texts and any(is_text(inner) for inner in ast.walk(call.args[0])):
            yield call.lineno, "a message is built before it is looked up"
        places = {(name, spec) for text in texts for _, name, spec, _ in Formatter().parse(text) if name is not None}
        given = {(each.arg, "") for each in call.keywords}
        if texts and (None, "") not in given and places - {("n", "")} != given - {("n", "")}:
            yield call.lineno, "its places are not those that are given"


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.relative_to(ROOT).as_posix())
def test_prose_goes_through_the_catalogue(folder):
    names = [
        name
        for path in folder.glob("*.py")
        if path.name not in ("r_code.py", "r_lines.py")
        and not (name := path.relative_to(ROOT).as_posix()).startswith(ENGLISH)
    ]
    found = [f"{name}:{line}: {fault}" for name in names for line, fault in faults(ROOT / name)]
    if found:
        pytest.fail("\n".join(found), pytrace=False)


def test_the_check_finds_what_it_is_for(tmp_path):
    path = tmp_path / "sample.py"
    path.write_text('a = f"It has {n} rows"\nb = tr("Rows") * many\nc = tr("Row {row}", line=3)\nd = tr("Fine")\n')
    assert sorted(line for line, _ in faults(path)) == [1, 2, 3]
