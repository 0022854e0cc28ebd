"""The rules of docs/architecture.md."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A module may import from its own layer and those before it.
LAYERS = [
    "text",
    "errors limits lazy options progress",
    "columns labels number_entry panel",
    "formula",
    "data",
    "model",
    "display",
    "analyses",
    "lessons",
    "project",
    "reports",
    "command",
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names.split()}
MODULES = [path for path in (ROOT / "core").rglob("*.py") if path != ROOT / "core/__init__.py"]


def imports(path):
    """Each import as a dotted name from the root."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = [*package[: len(package) - node.level + 1]] if node.level else []
            assert node.level or not node.module.startswith("core"), f"{path} needs relative imports"
            yield from ([*start, *filter(None, (node.module or "").split(".")), alias.name] for alias in node.names)


def test_imports_run_one_way():
    for path in MODULES:
        own = RANK[path.relative_to(ROOT / "core").parts[0].removesuffix(".py")]
        for name in imports(path):
            assert name[0] not in ("streamlit", "pages"), path
            assert name[0] != "core" or RANK[name[1]] <= own, (path, name)


def test_no_text_is_evaluated_or_unpickled():
    for path in [*MODULES, *(ROOT / "pages").rglob("*.py")]:
        names = {node.id for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Name)}
        assert not names & {"eval", "exec", "pickle"}, path


@pytest.mark.parametrize("module", ["hatmatrix.core", "pages.shell.frame"])
def test_slow_libraries_load_on_first_use(module):
    code = f"import sys; from {module} import *; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"statsmodels", "sklearn", "pyvista", "scipy.stats", "pyreadstat", "docx"} & set(loaded.stdout.split())
