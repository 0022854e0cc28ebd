"""The steps that Undo and Redo go through, and what each one changed."""

from dataclasses import dataclass, field, replace

from .project import Project

_MOST_STEPS = 50


@dataclass
class History:
    past: list[Project] = field(default_factory=list)
    future: list[Project] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.past)

    def record(self, before: Project, after: Project) -> None:
        """The settings of pages make no step."""
        if replace(after, settings=before.settings) != before:
            self.past[:] = [*self.past, before][-_MOST_STEPS:]
            self.future.clear()


def step(before: Project, after: Project) -> tuple[str, str]:
    """The labels of Undo and Redo for a step. A cause comes before what it changes in turn."""
    old, new = before.source.preparation, after.source.preparation
    changed = {
        ("Undo replacing the file", "Redo replacing the file"): before.source.digest != after.source.digest,
        ("Undo the reading", "Redo the reading"): before.source.reading != after.source.reading,
        ("Undo the new name", "Redo the new name"): old.renames != new.renames,
        ("Undo the merge", "Redo the merge"): len(old.merges) < len(new.merges),
        ("Undo the split", "Redo the split"): old.merges != new.merges,
        ("Undo the order", "Redo the order"): old.orders != new.orders,
        ("Undo the filter", "Redo the filter"): old.filters != new.filters,
        ("Undo saving a model", "Redo saving a model"): len(before.saved) < len(after.saved),
        ("Undo removing a model", "Redo removing a model"): len(before.saved) > len(after.saved),
        ("Undo the formula", "Redo the formula"): before.model.formula != after.model.formula,
        ("Undo the excluded rows", "Redo the excluded rows"): before.model.exclude != after.model.exclude,
        ("Undo the weights", "Redo the weights"): before.model.weights != after.model.weights,
        ("Undo the reference level", "Redo the reference level"): before.model.reference != after.model.reference,
        ("Undo the confidence level", "Redo the confidence level"): before.inference.level != after.inference.level,
        ("Undo the standard errors", "Redo the standard errors"): before.inference != after.inference,
    }
    return next((labels for labels, differs in changed.items() if differs), ("Undo", "Redo"))
