"""What a report says of its data, its model and its software: enough to do the analysis again."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

from ..analyses.brief import Brief, Origin
from ..analyses.diagnostics.assumptions import ALPHA
from ..data.examples import describe
from ..display import rows, wording
from ..display.blocks import Block, Code, Note, Text
from ..display.selectable import factor_levels
from ..model.fit import Fit
from ..model.rows import account
from ..text import listing, trn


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
        yield Note("How the file was read: " + " ".join(origin.reading))
    yield Text(f"The model uses {'all ' if fit.nobs == len(fit.rows.table) else ''}{account(fit.rows)}.")
    yield from map(Note, rows.left_out(fit, "the analyst"))
    weights = fit.model.weights
    way = "ordinary least squares" if weights is None else f"least squares, weighted by {weights}"
    yield Text(f"It was fitted by {way}, {'with' if fit.design.formula.intercept else 'without'} an intercept:")
    yield Code(wording.formula(fit))
    yield Text(" ".join(_inference(fit)))
    digest = f" The file's SHA-256 is {origin.source.digest}." if origin and origin.source.digest else ""
    yield Note(f"Computed with Hatmatrix {version()}, which follows the conventions of R.{digest}")


def provenance(fit: Fit, origin: Origin | None) -> Iterator[str]:
    table = fit.rows.table
    size = wording.shape(origin.rows if origin else len(table), table.shape[1])
    if origin is None:
        yield f"The data has {size}."
        return
    if origin.source.digest:
        yield f'The data is the file "{origin.source.name}", with {size}.'
    else:
        example = describe(origin.source.name)
        yield f'The data is the {"simulated " * example.simulated}example "{example.title}", with {size}.'
        yield from [example.credit if example.simulated else f"Source: {example.credit}"] * bool(example.credit)
    yield from origin.source.preparation.in_words()
    if len(table) < origin.rows:
        yield trn("The filters leave {n} row.", "The filters leave {n} rows.", len(table))


def _inference(fit: Fit) -> Iterator[str]:
    references = [f"{levels[0]} for {column}" for column, levels in factor_levels(fit).items()]
    if references:
        yield f"The reference {'levels are' if references[1:] else 'level is'} {listing(references, 40)}."
    if any(fit.rows.table[column].dtype.kind == "M" for column in fit.design.formula.columns):
        yield "A date that is used as a number counts days since 1970."
    yield (
        f"Tests and intervals use {fit.covariance.description}, with "
        f"{wording.count(fit.covariance.df, 'degree')} of freedom."
    )
    yield f"Intervals have {wording.level(fit)} confidence, and tests are at the {wording.size(fit)} level."
    if wording.alpha(fit) != ALPHA:
        yield f"The checks of the assumptions stay at the {ALPHA:.0%} level."
