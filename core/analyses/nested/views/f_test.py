"""An F test laid out in full, as on a blackboard."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ....display import charts, wording
from ....display.blocks import Block, Columns, Figure, Heading, Latex, Text
from ....display.layers import Layer
from ....errors import HatmatrixError
from ....model.fit import Fit
from ....model.hypothesis import FTest
from ....text import numbers, tr


def rejects(fit: Fit, test: FTest) -> bool:
    if not test.df_num:
        raise HatmatrixError(tr("The two models fit exactly the same patterns, so there is nothing to test."))
    if np.isnan(test.fvalue):
        raise HatmatrixError(
            tr(
                "With these standard errors, the data holds too little for the test: it needs more clusters, "
                "or rests on a row with leverage one. Test fewer terms, or choose other standard errors."
            )
        )
    return test.pvalue < wording.alpha(fit)


def in_full(fit: Fit, test: FTest, null: str, alternative: str) -> Iterator[Block]:
    """The two hypotheses are whole sentences."""
    rejected, size = rejects(fit, test), wording.size(fit)
    critical = float(special.fdtri(test.df_num, test.df_denom, fit.inference.level))
    steps: list[Block] = [
        Heading(tr("Hypotheses")),
        Text(f"H₀: {null}"),
        Text(f"H₁: {alternative}"),
        Heading(tr("Statistic")),
        Latex(_statistic(fit, test)),
    ]
    if test.df_num == 1:
        steps.append(Latex(rf"|t| = {numbers.tex(np.sqrt(test.fvalue))}; \quad t^2 = {numbers.tex(test.fvalue)} = F"))
    places = {
        "f": numbers.number(test.fvalue),
        "size": size,
        "critical": numbers.number(critical),
        "p": numbers.p_phrase(test.pvalue),
    }
    if rejected:
        conclusion = tr("F = {f} is above the {size} critical value, {critical} ({p}), so H₀ is rejected.", **places)
    else:
        conclusion = tr(
            "F = {f} is below the {size} critical value, {critical} ({p}), so H₀ is not rejected, "
            "which does not prove it.",
            **places,
        )
    steps += [Heading(tr("Conclusion")), Text(conclusion)]
    yield Columns([steps, [_density(test, critical, size)]])


def _statistic(fit: Fit, test: FTest) -> str:
    q = test.df_num
    if fit.inference.robust:
        wald = r"(Lb - c)'(L \hat V L')^{-1}(Lb - c)"
        return (
            rf"F = \frac{{{wald}}}{{q}} = \frac{{{numbers.tex(q * test.fvalue)}}}{{{q}}} = {numbers.tex(test.fvalue)}"
        )
    worked = rf"\frac{{{numbers.tex(test.sum_sq)} / {q}}}{{{numbers.tex(fit.ssr)} / {fit.df_resid}}}"
    extra, rss = (rf"\text{{{name}}}" for name in (tr("extra SS"), tr("RSS")))
    return rf"F = \frac{{{extra} / q}}{{{rss} / (n - p)}} = {worked} = {numbers.tex(test.fvalue)}"


def _density(test: FTest, critical: float, size: str) -> Figure:
    from scipy import stats

    end = min(max(1.6 * critical, 1.15 * test.fvalue), 4 * critical)
    x = np.unique(np.append(np.linspace(0, end, 300)[1:], critical))
    density = stats.f.pdf(x, test.df_num, test.df_denom)
    # On one degree of freedom the density has no top.
    curve = pd.DataFrame({"x": x, "y": np.minimum(density, 1.0) if test.df_num == 1 else density})
    beyond = test.fvalue > end
    marks = pd.DataFrame(
        {"x": [min(test.fvalue, end)], "label": [f"F = {numbers.number(test.fvalue)}" + (" →" if beyond else "")]}
    )
    position = (
        charts.x(
            tr("F on {first} and {second} df", first=test.df_num, second=test.df_denom),
            scale={"domain": [0, end], "nice": False},
        ),
        charts.y(tr("Density under H₀"), scale={"zero": True}),
    )
    observed = Layer("marks").encode(position[0])
    side: dict[str, Any] = {"align": "right", "dx": -6} if test.fvalue > end / 2 else {"align": "left", "dx": 6}
    chart = [
        Layer("curve").mark("area", color=charts.DATA, opacity=0.15).encode(*position),
        Layer("tail").mark("area", color=charts.FLAGGED, opacity=0.7).encode(*position),
        Layer("curve").mark("line", color=charts.DATA).encode(*position),
        Layer("edge").mark("rule", color=charts.FLAGGED, strokeDash=[4, 3]).encode(position[0]),
        Layer("edge")
        .mark(
            "text",
            color=charts.FLAGGED,
            align="left",
            dx=6,
            y=60,
            fontSize=13,
            text=tr("Critical region, {size}", size=size),
        )
        .encode(position[0]),
        observed.mark("rule", color=charts.FIT, strokeWidth=3, opacity=0 if beyond else 1),
        observed.mark("text", color=charts.FIT, y=12, fontSize=14, fontWeight="bold", **side).encode(text="label:N"),
    ]
    data = {"curve": curve, "tail": curve[x >= critical], "edge": pd.DataFrame({"x": [critical]}), "marks": marks}
    return charts.figure(
        chart,
        tr("The F density with its critical region and the observed value"),
        330,
        subject=["f_density", str(test.df_num), str(test.df_denom)],
        **data,
    )
