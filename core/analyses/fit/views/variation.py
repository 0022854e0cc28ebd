"""How much of the variation the model explains, and each term's part in that."""

from collections.abc import Iterator

import pandas as pd

from ....display import charts
from ....display.blocks import Block, Columns, Note, Table
from ....errors import HatmatrixError
from ....model.fit import Fit
from ...effects.effects import partial_correlations
from ..rsquared_shares import rsquared_shares


def decomposition(fit: Fit) -> Iterator[Block]:
    total = fit.ess + fit.ssr
    frame = pd.DataFrame(
        {
            "Sum of squares": [fit.ess, fit.ssr, total],
            "df": [fit.df_model, fit.df_resid, fit.df_model + fit.df_resid],
        },
        ["Explained", "Residual", "Total" if fit.design.formula.intercept else "Total, about zero"],
    )
    frame["Mean square"] = frame["Sum of squares"] / frame["df"].where(frame["df"] > 0)
    frame["Share"] = frame["Sum of squares"] / total
    parts = pd.DataFrame({"group": frame.index[:2], "x": [0, fit.rsquared], "end": [fit.rsquared, 1]})
    x = charts.x("Share of the total sum of squares", axis={"format": "%"}, scale={"domain": [0, 1]})
    bar = (
        charts.layer("parts")
        .mark_bar(size=44)
        .encode(x, *charts.by_kind(list(parts["group"]), charts.RESIDUAL), x2="end")
    )
    figure = charts.figure(bar, "Explained and residual shares of the variation", 160, parts=parts)
    yield Columns([[Table(frame, "Total = explained + residual", {"Share": ".1%"})], [figure]])


def term_correlations(fit: Fit) -> Iterator[Block]:
    if not fit.terms:
        return
    headings = {"partial": "Partial r", "semipartial": "Semipartial r", "unique": "R² that it alone adds"}
    frame = partial_correlations(fit).rename(columns=headings)
    try:
        frame["Share of R²"] = rsquared_shares(fit)
        shares = (
            "A share (LMG) is what the term adds to R², averaged over the orders in which the terms can enter. The "
            "shares add up to R². They depend on the other terms, and show no cause."
        )
    except HatmatrixError as error:
        shares = str(error)
    yield Table(frame, "What each term adds", dict.fromkeys(frame.columns[1:], ".4f"))
    yield Note("Each r takes a term after all others that do not contain it. A term of several columns has no sign.")
    yield Note(shares)
