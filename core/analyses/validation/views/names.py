"""What the candidates are called."""

from collections.abc import Hashable

from ....model.spec import SavedModel
from ....text import later, tr

NAMES = {
    "least_squares": later("Current model"),
    "stepwise": later("Stepwise"),
    "best_subset": later("Best subset"),
    "ridge": later("Ridge"),
    "lasso": later("Lasso"),
    "mean": later("Mean alone"),
}


def name_of(candidate: Hashable) -> str:
    if isinstance(candidate, SavedModel):
        return tr("Saved: {name}", name=candidate.name)
    return str(NAMES[str(candidate)])
