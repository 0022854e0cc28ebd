"""The Predict screen, for a file. A visitor's file is theirs alone, so nothing here goes in a fit's memo."""

from collections.abc import Iterator

import pandas as pd

from ....display import wording
from ....display.blocks import Block, Finding, Note, Table
from ....model.fit import Fit
from ....model.rows import name_rows
from ....text import listing, numbers
from ..forecast import VALUES, beyond_range, forecast, in_original_units, median_weight
from ..new_rows import NewRows
from .predict import caveats

_MOST_SHOWN, _MOST_COLUMNS, _MOST_REASONS = 1000, 30, 5


def template(fit: Fit) -> pd.DataFrame:
    """A few fitted rows, with the columns that a file of new rows should have."""
    columns = dict.fromkeys([*fit.design.formula.predictors, *filter(None, [fit.model.weights])])
    return fit.rows.table.loc[fit.rows.index[:3], list(columns)]


def predictions(fit: Fit, new: NewRows) -> tuple[pd.DataFrame, list[Block]]:
    """The file with its predictions in further columns, and the blocks that describe it."""
    table, response = forecast(fit, new.matched), fit.design.formula.response
    parts = [_named(fit, table[VALUES], response.label, "mean")]
    if (back := in_original_units(fit, table)) is not None:
        parts.insert(0, _named(fit, back, response.columns[0], "median"))
    warning = ("beyond the range of " + table["outside"]).mask(
        table["hidden"], "the values together are outside the data"
    )
    added = pd.concat([*parts, table["reason"].fillna(warning).rename("note")], axis="columns")
    while added.columns.isin(new.given.columns).any():
        added = added.add_suffix(" (new)")
    shown = pd.concat([added.iloc[:_MOST_SHOWN], new.given.iloc[:_MOST_SHOWN, :_MOST_COLUMNS]], axis="columns")
    formats = {name: numbers.precise_to(shown[name].abs().max() / 1000) for name in added.columns[:-1]}
    blocks = list(_findings(fit, new, table, added.iloc[:, 0].notna()))
    blocks.append(Table(shown.rename_axis("Row"), "Predictions", formats, sortable=True))
    if (weights := fit.model.weights) and weights not in new.matched:
        median = numbers.short(median_weight(fit))
        blocks.append(Note(f"The file has no column {weights}, so each new row has the median weight, {median}."))
    if len(table) > _MOST_SHOWN:
        blocks.append(Note(f"The first {_MOST_SHOWN:,} rows are shown. The download has all."))
    return pd.concat([new.given, added], axis="columns"), [*blocks, *map(Note, new.notes[:20]), *caveats(fit, table)]


def _named(fit: Fit, values: pd.DataFrame, response: str, centre: str) -> pd.DataFrame:
    ends = (f"{what} {wording.level(fit)} {end}" for what in (centre, "new") for end in ("from", "to"))
    suffix = "" if centre == "median" or fit.design.formula.response.kind == "name" else f", {response}"
    return values.set_axis([f"predicted {response}", *(end + suffix for end in ends)], axis="columns")


def _findings(fit: Fit, new: NewRows, table: pd.DataFrame, made: pd.Series) -> Iterator[Block]:
    whole, beyond = wording.count(len(table), "row"), beyond_range(fit, new.matched[made]).any()
    warnings = []
    if beyond.any():
        count = wording.count(table["outside"][made].count(), "row")
        warnings.append(
            f"For {count}, this extrapolates beyond the range of {listing(beyond.index[beyond], len(beyond))}."
        )
    if hidden := table["hidden"][made].sum():
        count = wording.count(hidden, "row")
        warnings.append(f"For {count}, this extrapolates to a combination of values that the data lacks.")
    text = " ".join([f"Predicted {whole if made.all() else f'{made.sum():,} of {whole}'}.", *warnings])
    yield Finding(text, "caution" if warnings else "info" if made.any() else "bad", True)
    reasons = table["reason"].value_counts().index
    for reason in reasons[:_MOST_REASONS]:
        rows = table.index[table["reason"] == reason]
        yield Finding(f"{name_rows(rows).capitalize()}: {reason}.", "caution")
    if len(reasons) > _MOST_REASONS:
        yield Note("The column of notes gives the other reasons.")
    if warnings:
        rows = table.index[made & (table["outside"].notna() | table["hidden"])]
        yield Finding(f"{name_rows(rows).capitalize()}: outside the data.", "caution")
