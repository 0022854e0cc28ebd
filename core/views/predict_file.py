"""The Predict screen, for a file. A visitor's file is theirs alone, so nothing here goes in a fit's memo."""

from collections.abc import Iterator

import pandas as pd

from ..errors import listing
from ..model.fit import Fit
from ..model.rows import name_rows
from ..stats.forecast import VALUES, forecast, in_original_units
from ..stats.new_rows import NewRows
from . import wording
from .blocks import Block, Finding, Note, Table
from .predict import caveats

_MOST_SHOWN, _MOST_COLUMNS, _MOST_REASONS = 1000, 30, 5


def predictions(fit: Fit, new: NewRows) -> tuple[pd.DataFrame, list[Block]]:
    """The file with its predictions in further columns, and the blocks that describe it."""
    table, response = forecast(fit, new.matched), fit.design.formula.response
    parts = [_named(fit, table[VALUES], response.label, "mean")]
    if (back := in_original_units(fit, table)) is not None:
        parts.insert(0, _named(fit, back, response.columns[0], "median"))
    warning = (table["outside"] + " is outside the data").mask(
        table["hidden"], "the values together are outside the data"
    )
    added = pd.concat([*parts, table["reason"].fillna(warning).rename("note")], axis="columns")
    while added.columns.isin(new.given.columns).any():
        added = added.add_suffix(" (new)")
    shown = pd.concat([added.iloc[:_MOST_SHOWN], new.given.iloc[:_MOST_SHOWN, :_MOST_COLUMNS]], axis="columns")
    formats = {name: wording.precise_to(shown[name].abs().max() / 1000) for name in added.columns[:-1]}
    blocks = [*_findings(table), Table(shown.rename_axis("Row"), "Predictions", formats, sortable=True)]
    if len(table) > _MOST_SHOWN:
        blocks.append(Note(f"The first {_MOST_SHOWN:,} rows are shown. The download has all."))
    return pd.concat([new.given, added], axis="columns"), [*blocks, *map(Note, new.notes[:20]), *caveats(fit, table)]


def _named(fit: Fit, values: pd.DataFrame, response: str, centre: str) -> pd.DataFrame:
    ends = (f"{what} {wording.level(fit)} {end}" for what in (centre, "new") for end in ("from", "to"))
    suffix = "" if centre == "median" or fit.design.formula.response.kind == "name" else f", {response}"
    return values.set_axis([f"predicted {response}", *(end + suffix for end in ends)], axis="columns")


def _findings(table: pd.DataFrame) -> Iterator[Block]:
    made = table["fit"].notna()
    whole = wording.count(len(table), "row")
    yield Finding(
        f"Predicted {whole if made.all() else f'{made.sum():,} of {whole}'}.", "info" if made.any() else "bad", True
    )
    reasons = table["reason"].value_counts().index
    for reason in reasons[:_MOST_REASONS]:
        rows = table.index[table["reason"] == reason]
        yield Finding(f"{name_rows(rows).capitalize()}: {reason}.", "caution")
    if len(reasons) > _MOST_REASONS:
        yield Note("The column of notes gives the other reasons.")
    if len(beyond := table.index[made & (table["outside"].notna() | table["hidden"])]):
        names = table["outside"][made].dropna().unique()
        ways = [f"in {listing(names)}"] if len(names) else []
        if table["hidden"][made].any():
            ways.append("in the combination of values")
        yield Finding(f"{name_rows(beyond).capitalize()}: outside the data, {', or '.join(ways)}.", "caution")
