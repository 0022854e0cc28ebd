"""What earlier releases stored, brought to today's format. Each migration changes one version's JSON in place."""

import re
from typing import Any

from ...columns import level_name
from ...data.prepare import one_by_one

Stored = dict[str, Any]
_LONG_FLOAT = re.compile(r"-?(?=[\d.]{12,22}(e|$))(0|[1-9]\d*)\.\d*[1-9](e-\d+)?")
# Version 1 stored a tab by its English label.
_TABS = {
    "VIF": "vif",
    "Matrices": "matrices",
    "Eigenvalues": "eigenvalues",
    "Alone and together": "alone",
    "Ellipse": "ellipse",
    "Verdicts": "verdicts",
    "Residuals": "residuals",
    "Predictors": "predictors",
    "Normality": "normality",
    "Influence": "influence",
    "Tests": "tests",
    "Coefficients": "coefficients",
    "In words": "words",
    "Variation": "variation",
    "Effects": "effects",
    "Bootstrap": "bootstrap",
    "R summary": "summary",
    "Drop terms": "drop",
    "Blocks": "blocks",
    "Restrictions": "restrictions",
    "Another model": "other",
    "ANOVA table": "anova",
    "One case": "case",
    "A file": "file",
    "Reading": "reading",
    "Filter rows": "filter",
    "Rename and levels": "variables",
    "Report": "report",
    "Tables and figures": "exhibits",
    "Data and scripts": "scripts",
    "Does my conclusion survive?": "survival",
    "Saved models": "saved",
    "Two variables": "two",
    "Scatter matrix": "matrix",
    "3D": "3d",
    "Path": "path",
    "All subsets": "subsets",
    "Stability": "stability",
    "Variables": "variables",
    "Data": "data",
    "Two-way table": "two_way",
    "Correlation and covariance": "correlation",
}


def migrate(stored: Stored) -> Stored:
    for migration in _MIGRATIONS[stored["version"] - 1 :]:
        migration(stored)
    return stored


def _from_1(stored: Stored) -> None:
    # It only filled a menu on the Share page. The page that a link opens is the link's path.
    stored["settings"] = [setting for setting in stored.get("settings", ()) if setting[0] != "share.page"]
    for setting in stored["settings"]:
        if setting[0].endswith(".tab"):
            setting[1] = _TABS.get(str(setting[1]))
        if setting[0] in ("robustness.name", "robustness.saved"):  # the saved models now have a page
            setting[0] = setting[0].replace("robustness", "models")
        # Effects was a tab of Model fit. That page passes on a visitor whose link is set to it.
        setting[0] = re.sub(r"^fit\.by\.", "effects.by.", re.sub(r"^fit\.effect$", "effects.predictor", setting[0]))
    source = stored["source"]
    keys = [key for key, _ in stored["settings"] if key.startswith("prepare.")]
    if keys and "prepare.tab" not in keys:  # the page had another first tab
        stored["settings"].append(["prepare.tab", "reading" if source.get("digest") else "filter"])
    if source.get("digest"):
        # It does not say how its file was read, and a link has no file to find that out from.
        source.setdefault("reading", {})["rules"] = 1
    source["preparation"] = {"steps": _ordered(source.get("preparation", {}))}
    for holder in (stored, *stored.get("saved", ())):
        for pair in holder["model"].get("reference", ()):
            pair[1:] = _respelled(pair[1:])


def _ordered(lists: Stored) -> list[Stored]:
    """Version 1 kept a list of each kind of step. It applied them in this order, and all renames at once."""
    steps: list[Stored] = []
    for column, level, members in lists.get("merges", ()):
        steps.append({"kind": "merge", "column": column, "level": level, "members": _respelled(members)})
    for column, first in lists.get("orders", ()):
        steps.append({"kind": "reorder", "column": column, "first": list(dict.fromkeys(_respelled(first)))})
    for rule in lists.get("filters", ()):
        steps.append({**rule, "kind": "filter", "levels": _respelled(rule.get("levels"))})
    for column, _, name in one_by_one(dict(lists.get("renames", ()))):
        steps.append({"kind": "rename", "column": column, "name": name})
    return steps


def _respelled(levels: Any) -> Any:
    """Version 1 named a number's level by all of its digits, as in 0.20000000298023224."""
    return levels and [level_name(float(each)) if _LONG_FLOAT.fullmatch(each) else each for each in levels]


_MIGRATIONS = (_from_1,)
