"""What a report says of its data, its model and its software: enough to do the analysis again."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from ..analyses.brief import Brief, Origin
from ..analyses.diagnostics.assumptions import ALPHA
from ..analyses.fit.views.model_fit import probability_model
from ..analyses.sheet.reliability import scales
from ..data.examples import describe
from ..display import rows, wording
from ..display.blocks import Block, Code, Note, Text
from ..display.names import described, label_of
from ..display.selectable import factor_levels
from ..model.fit import Fit
from ..model.rows import account
from ..text import listing, numbers, sentences, tr, trn


@cache
def version() -> str:
    """A host runs the checkout without installing it."""
    try:
        return metadata.version("hatmatrix")
    except metadata.PackageNotFoundError:
        return str(
            tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]["version"]
        )


def method(fit: Fit, brief: Brief) -> Iterator[Block]:
    origin = brief.origin
    yield Text(" ".join(provenance(fit, origin)))
    if origin and origin.reading:
        yield Note(sentences(tr("How the file was read:"), *origin.reading))
    if fit.nobs == len(fit.rows.table):
        yield Text(tr("The model uses every row."))
    else:
        # Translators: the place holds a count, such as "333 of 344 rows; 11 have gaps".
        yield Text(tr("The model uses: {rows}.", rows=account(fit.rows)))
    yield from map(Note, rows.left_out(fit, in_report=True))
    if fit.model.weights is None:
        way = tr("It was fitted by ordinary least squares.")
    else:
        way = tr("It was fitted by least squares, weighted by {name}.", name=label_of(fit, fit.model.weights))
    yield Text(
        sentences(way, tr("It has an intercept.") if fit.design.formula.intercept else tr("It has no intercept."))
    )
    if probability := probability_model(fit):
        yield Text(probability)
    yield Code(wording.formula(fit))
    labelled = [name for name in fit.design.formula.columns if label_of(fit, name) != name]
    if labelled:
        yield Note("; ".join(described(fit.rows.table, name) for name in labelled))
    yield Text(" ".join(_inference(fit)))
    software = tr("Computed with Hatmatrix {version}, which follows the conventions of R.", version=version())
    digest = origin and origin.source.digest
    yield Note(sentences(software, tr("The file's SHA-256 is {digest}.", digest=digest) if digest else None))


def provenance(fit: Fit, origin: Origin | None) -> Iterator[str]:
    table = fit.rows.table
    if origin and origin.source.digest:
        yield tr('The data is the file "{name}".', name=origin.source.name)
    elif origin:
        example = describe(origin.source.name)
        if example.simulated:
            yield sentences(tr('The data is the simulated example "{name}".', name=example.title), example.credit)
        else:
            yield tr('The data is the example "{name}".', name=example.title)
            if example.credit:
                yield tr("Source: {credit}", credit=example.credit)
    length, width = origin.shape if origin else table.shape
    yield tr("Rows: {rows}; columns: {columns}.", rows=length, columns=width)
    if origin is None:
        return
    yield from origin.source.preparation.in_words()
    if len(table) < length:
        yield trn("The filters leave {n} row.", "The filters leave {n} rows.", len(table))
    for name, alpha in scales(table, origin.source.preparation):
        yield tr("Cronbach's alpha of {name} is {alpha}.", name=name, alpha=numbers.fixed(alpha, ".3f"))


def _inference(fit: Fit) -> Iterator[str]:
    references = [f"{label_of(fit, column)} = {levels[0]}" for column, levels in factor_levels(fit).items()]
    if references:
        yield tr("Reference levels: {levels}.", levels=listing(references, 40))
    if any(dtype.kind == "M" for dtype in fit.rows.table.dtypes[list(fit.design.formula.columns)]):
        yield tr("A date that is used as a number counts days since 1970.")
    yield wording.errors(fit)
    yield trn("They have {n} degree of freedom.", "They have {n} degrees of freedom.", fit.covariance.df)
    yield tr(
        "Intervals have {level} confidence, and tests are at the {size} level.",
        level=wording.level(fit),
        size=wording.size(fit),
    )
    if wording.alpha(fit) != ALPHA:
        yield tr("The checks of the assumptions stay at the {size} level.", size=numbers.exact_percent(ALPHA))
