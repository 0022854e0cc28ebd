"""The Predict screen, for a file. A visitor's file is theirs alone, so nothing here goes in a fit's memo."""

from collections.abc import Iterator

import pandas as pd

from ....display import wording
from ....display.blocks import Block, Finding, Note, Table
from ....display.names import labels_of
from ....model.fit import Fit
from ....model.rows import name_rows
from ....model.yes_no import impossible, outcome
from ....text import listing, numbers, sentences, tr, trn
from ...validation.views.new_rows import accuracy
from ..forecast import VALUES, beyond_range, forecast, in_original_units, median_weight
from ..new_rows import NewRows
from .cases import inputs
from .predict import caveats
from .probability import logistic_beside

_MOST_SHOWN, _MOST_COLUMNS, _MOST_REASONS = 1000, 30, 5


def template(fit: Fit) -> pd.DataFrame:
    """A few fitted rows, with the columns that a file of new rows should have."""
    columns = inputs(fit)
    return fit.rows.table.loc[fit.rows.index[:3], list(columns)]


def predictions(fit: Fit, new: NewRows) -> tuple[pd.DataFrame, list[Block]]:
    """The file with its predictions in further columns, and the blocks that describe it."""
    table = forecast(fit, new.matched)
    parts = [table[VALUES].set_axis(_headings(fit, is_median=False), axis="columns")]
    off, reason = pd.Series(False, table.index), None
    if outcome(fit):
        parts, off = [parts[0].iloc[:, :3]], pd.Series(impossible(table["fit"]), table.index)
    if off.any():
        logistic, reason = logistic_beside(fit, new.matched)
        parts.append(pd.DataFrame({tr("Logistic model"): logistic}, table.index).dropna(axis="columns", how="all"))
    if (back := in_original_units(fit, table)) is not None:
        parts.insert(0, back.set_axis(_headings(fit, is_median=True), axis="columns"))
    added = pd.concat([*parts, _remarks(table, off).rename(tr("note"))], axis="columns")
    while added.columns.isin(new.given.columns).any():
        added = added.rename(columns=lambda name: tr("{name} (new)", name=name))
    blocks = [*_findings(fit, new, table, added.iloc[:, 0].notna())]
    if off.any():
        blocks.append(_on_rows(table.index[off], sentences(tr("The prediction lies outside 0 to 1."), reason)))
    blocks.append(_preview(added, new.given))
    if (weights := fit.model.weights) and weights in inputs(fit) and weights not in new.matched:
        median = numbers.short(median_weight(fit))
        text = tr(
            "The file has no column {name}, so each new row has the median weight, {weight}.",
            name=weights,
            weight=median,
        )
        blocks.append(Note(text))
    if len(table) > _MOST_SHOWN:
        blocks.append(Note(tr("The first {shown} rows are shown. The download has all.", shown=_MOST_SHOWN)))
    return pd.concat([new.given, added], axis="columns"), [*blocks, *map(Note, new.notes[:20]), *caveats(fit, table)]


def _headings(fit: Fit, is_median: bool) -> list[str]:
    """For `VALUES`: on the response's scale, or as medians once its transform is undone."""
    response, level = fit.design.formula.response, wording.level(fit)
    # Translators: these head columns of a downloaded file. "new" is a new observation.
    new = [tr("new {level} from", level=level), tr("new {level} to", level=level)]
    if is_median:
        ends = [tr("median {level} from", level=level), tr("median {level} to", level=level), *new]
        return [tr("predicted {name}", name=response.columns[0]), *ends]
    ends = [tr("mean {level} from", level=level), tr("mean {level} to", level=level), *new]
    if response.kind != "name":
        ends = [f"{end}, {response.label}" for end in ends]
    return [tr("predicted {name}", name=f"P({outcome(fit)})" if outcome(fit) else response.label), *ends]


def _remarks(table: pd.DataFrame, off: pd.Series) -> pd.Series:
    """For each row, why a value is blank, or else whether it is an impossible probability, or how it extrapolates."""
    beyond = {
        names: tr("This extrapolates beyond the range of {names}.", names=names)
        for names in table["outside"].dropna().unique()
    }
    hidden = tr("This extrapolates to a combination of values that the data lacks.")
    remarks = table["outside"].map(beyond).astype("str").mask(table["hidden"], hidden)
    return table["reason"].fillna(remarks.mask(off, tr("The prediction lies outside 0 to 1.")))


def _preview(added: pd.DataFrame, given: pd.DataFrame) -> Table:
    """It is headed as the download is."""
    shown = pd.concat([added.iloc[:_MOST_SHOWN], given.iloc[:_MOST_SHOWN, :_MOST_COLUMNS]], axis="columns")
    formats = {name: numbers.precise_to(shown[name].abs().max() / 1000) for name in added.columns[:-1]}
    return Table(shown.rename_axis(tr("Row")), tr("Predictions"), formats, sortable=True)


def _findings(fit: Fit, new: NewRows, table: pd.DataFrame, made: pd.Series) -> Iterator[Block]:
    warnings = list(_extrapolations(fit, new.matched[made], table[made]))
    count = (
        trn("Predicted {n} row.", "Predicted {n} rows.", len(table))
        if made.all()
        else trn("Predicted {made} of {n} row.", "Predicted {made} of {n} rows.", len(table), made=made.sum())
    )
    yield Finding(
        sentences(count, *accuracy(fit, new.matched), *warnings),
        "caution" if warnings else "info" if made.any() else "bad",
        True,
    )
    reasons = table["reason"].value_counts().index
    for reason in reasons[:_MOST_REASONS]:
        yield _on_rows(table.index[table["reason"] == reason], reason)
    if len(reasons) > _MOST_REASONS:
        yield Note(tr("The column of notes gives the other reasons."))
    if warnings:
        yield _on_rows(table.index[made & (table["outside"].notna() | table["hidden"])], tr("Outside the data."))


def _on_rows(rows: pd.Index, remark: str) -> Finding:
    return Finding(f"{name_rows(rows)}: {remark}", "caution")


def _extrapolations(fit: Fit, rows: pd.DataFrame, table: pd.DataFrame) -> Iterator[str]:
    beyond = beyond_range(fit, rows).any()
    if beyond.any():
        yield trn(
            "For {n} row, this extrapolates beyond the range of {names}.",
            "For {n} rows, this extrapolates beyond the range of {names}.",
            table["outside"].count(),
            names=listing(labels_of(fit, beyond.index[beyond]), len(beyond)),
        )
    if hidden := table["hidden"].sum():
        yield trn(
            "For {n} row, this extrapolates to a combination of values that the data lacks.",
            "For {n} rows, this extrapolates to a combination of values that the data lacks.",
            hidden,
        )
