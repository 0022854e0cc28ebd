"""Run with `python -m benchmarks [TEXT ...]`: the tasks whose names hold any of the texts, or all of them."""

import importlib
import pkgutil
import sys
from pathlib import Path

from .harness import run

for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if module.name != "__main__":
        for task in getattr(importlib.import_module(f"benchmarks.{module.name}"), "TASKS", ()):
            if any(text in task.name for text in sys.argv[1:] or [""]):
                run(task)
