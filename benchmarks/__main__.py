"""Times the library against its peers, and prints a Markdown table. Fails if an answer differs."""

import argparse
import sys
import warnings

from . import (
    computing,
    describing,
    diagnostics,
    effects,
    factors,
    files,
    fitting,
    inference,
    lessons,
    selection,
    validation,
)
from .harness import run
from .results import HEADING, agrees, misses, row

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("texts", nargs="*", help="run only the rows whose task and data hold all of these texts")
parser.add_argument("--cpu", action="store_true", help="count processor time, which suits a busy machine")
options = parser.parse_args()
warnings.simplefilter("ignore")

print(HEADING, flush=True)
rows = missed = differing = 0
for module in (
    fitting,
    inference,
    effects,
    diagnostics,
    factors,
    selection,
    validation,
    files,
    computing,
    describing,
    lessons,
):
    for task in module.TASKS:
        if all(text in f"{task.name}, {task.data.label}" for text in options.texts):
            ours, peers = run(task, options.cpu)
            print(row(task, ours, peers), flush=True)
            rows += 1
            missed += bool(misses(task, ours, peers))
            differing += not all(agrees(task, ours, peer) for peer in peers.values())
print(f"\n{rows} rows: {missed} miss a target, and in {differing} a peer's answer differs or it failed.")
sys.exit(differing > 0)
