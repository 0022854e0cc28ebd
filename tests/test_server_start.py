import ast
import os
import subprocess
import sys
from pathlib import Path

import core

ROOT = Path(__file__).parents[1]


def test_the_command_sets_one_thread_before_numpy_loads():
    code = (
        "import os, runpy, sys; from core.command import main\n"
        "runpy.run_module = lambda *_, **__: print(os.environ['OPENBLAS_NUM_THREADS'], 'numpy' in sys.modules)\n"
        "main()"
    )
    env = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=env, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1", "False"]


def test_every_public_name_is_typed_and_loads():
    tree = ast.parse((ROOT / "core/__init__.py").read_text("utf-8"))
    typed = [alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names]
    assert sorted(filter(None, typed)) == core.__all__
    assert [getattr(core, name).__name__ for name in core.__all__] == core.__all__
