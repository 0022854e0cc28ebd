import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

import core

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("script", ["app.py", "pages/fit.py"])
def test_one_thread_is_set_before_numpy_loads(script):
    code = (
        "import os, runpy, sys\n"
        "def watch(event, details):\n"
        "    if event == 'import' and details[0] == 'numpy':\n"
        "        print(os.environ.get('OPENBLAS_NUM_THREADS'), flush=True), os._exit(0)\n"
        f"sys.addaudithook(watch); runpy.run_path({script!r}, run_name='__main__')"
    )
    env = {name: value for name, value in os.environ.items() if name != "OPENBLAS_NUM_THREADS"}
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=env, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1"]


def test_every_public_name_is_typed_and_loads():
    tree = ast.parse((ROOT / "core/__init__.py").read_text("utf-8"))
    typed = [alias.asname for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) for alias in node.names]
    assert sorted(filter(None, typed)) == core.__all__
    assert [getattr(core, name).__name__ for name in core.__all__] == core.__all__
