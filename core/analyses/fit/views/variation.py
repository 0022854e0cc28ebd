"""How much of the variation the model explains, and each term's part in that."""

from collections.abc import Iterator

import pandas as pd

from ....display import charts, glossary
from ....display.blocks import Block, Columns, Defined, Note, Table
from ....display.layers import Layer
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....text import tr, trc
from ...effects.effects import partial_correlations
from ..rsquared_shares import rsquared_shares


def decomposition(fit: Fit) -> Iterator[Block]:
    total = fit.ess + fit.ssr
    frame = pd.DataFrame(
        {
            "sum_sq": [fit.ess, fit.ssr, total],
            "df": [fit.df_model, fit.df_resid, fit.df_model + fit.df_resid],
        },
        [
            tr("Explained"),
            trc("source of variation", "Residual"),
            tr("Total") if fit.design.formula.intercept else tr("Total, about zero"),
        ],
    )
    frame["mean_sq"] = frame["sum_sq"] / frame["df"].where(frame["df"] > 0)
    frame["share"] = frame["sum_sq"] / total
    parts = pd.DataFrame({"group": frame.index[:2], "x": [0, fit.rsquared], "end": [fit.rsquared, 1]})
    x = charts.x(tr("Share of the total sum of squares"), axis={"format": "%"}, scale={"domain": [0, 1]})
    bar = (
        Layer("parts").mark("bar", size=44).encode(x, *charts.by_kind(list(parts["group"]), charts.RESIDUAL), x2="end")
    )
    figure = charts.figure(
        bar, tr("Explained and residual shares of the variation"), 160, subject=["variation"], parts=parts
    )
    headings = glossary.terms("sum_sq", "df", "mean_sq") | {"share": trc("proportion", "Share")}
    yield Columns([[Table(frame, tr("Total = explained + residual"), {"share": ".1%"}, headings=headings)], [figure]])


def term_correlations(fit: Fit) -> Iterator[Block]:
    if not fit.terms:
        return
    frame = partial_correlations(fit)
    try:
        frame["share"] = rsquared_shares(fit)
        on_shares = tr(
            "A share (LMG) is what the term adds to R², averaged over the orders in which the terms can enter. The "
            "shares add up to R². They depend on the other terms, and show no cause."
        )
    except HatmatrixError as error:
        on_shares = str(error)
    headings: dict[str, str | Defined] = {
        **glossary.terms("df"),
        "partial": glossary.term("partial_r"),
        "semipartial": glossary.term("semipartial_r"),
        "unique": tr("R² that it alone adds"),
        "share": tr("Share of R²"),
    }
    yield Table(frame, tr("What each term adds"), dict.fromkeys(frame.columns[1:], ".4f"), headings=headings)
    yield Note(
        tr("Each r takes a term after all others that do not contain it. A term of several columns has no sign.")
    )
    yield Note(on_shares)
