"""The verdict on each assumption, in words."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ....columns import Array
from ....display import wording
from ....display.blocks import Block, Columns, Finding, Verdict
from ....display.rows import named
from ....model.fit import Fit
from ....model.remembered import remembered
from ....text import listing, numbers
from ...collinearity.views import collinearity
from .. import assumptions, checks
from ..assumptions import Judgement

ASSUMPTIONS = {
    "linearity": "Linearity",
    "variance": "Constant variance",
    "normality": "Normality",
    "outliers": "Outliers and influence",
    "independence": "Independence",
    "collinearity": "Collinearity",
}
_SERIOUS = {"linearity": 0.05, "variance": 1.5, "independence": 0.3}
ROWS_FOR_LIMIT = 100  # from here on, the central limit theorem protects the tests
_FAR_SHARE, _MOST_FAR, _MOST_SCREENED = 0.5, 3, 100_000
_WORST_FIRST = ("bad", "caution", "good", "info")


def verdict(fit: Fit, name: str, ordered: bool = False) -> Finding:
    status, words = _status(fit, name, ordered)
    return Finding(f"{ASSUMPTIONS[name]}: {words}", status)


def ranked(fit: Fit, ordered: bool = False) -> dict[str, Finding]:
    """Every verdict, the worst first. Among equals outliers lead, since they can cause the others."""
    found = {name: verdict(fit, name, ordered) for name in ASSUMPTIONS}

    def rank(name: str) -> tuple[int, bool]:
        status = found[name].verdict
        return _WORST_FIRST.index(status), name != "outliers" or status == "good"

    return {name: found[name] for name in sorted(found, key=rank)}


def overview(fit: Fit, ordered: bool = False) -> Iterator[Block]:
    found = list(ranked(fit, ordered).values())
    yield Columns([found[:3], found[3:]])


def doubts(fit: Fit, ordered: bool = False) -> dict[str, Verdict]:
    return {name: each.verdict for name, each in ranked(fit, ordered).items() if each.verdict in ("caution", "bad")}


@remembered
def far_out(fit: Fit) -> pd.Index:
    """The outliers, if a few of them hold most of the unexplained variation, as a typing error does."""
    judgement = assumptions.judge(fit)["outliers"]
    labels = fit.rows.index[checks.outliers(fit, assumptions.ALPHA)]
    return labels if judgement.failed and judgement.size >= _FAR_SHARE and len(labels) <= _MOST_FAR else labels[:0]


def check_first(fit: Fit, ordered: bool) -> str:
    """The sentences on rows that are `far_out`."""
    others = doubts(fit, ordered).keys() - {"outliers", "collinearity"}
    return _far_rows(fit) + (", and may set off other warnings." if others else ".")


def _far_rows(fit: Fit) -> str:
    labels, share = far_out(fit), numbers.percent(assumptions.judge(fit)["outliers"].size)
    start = "is far out: check it first. It holds" if len(labels) == 1 else "are far out: check them first. They hold"
    return f"{named(fit, labels, capital=True)} {start} {share} of the unexplained variation"


def alarm(fit: Fit) -> Iterator[Block]:
    """For Model fit, where a typing error would otherwise pass for a weak model."""
    if not fit.ssr or not assumptions.LEAST_DF <= fit.df_resid <= _MOST_SCREENED:
        return
    # The full checks take too long for the first page, so the residuals are screened first.
    largest = np.sort(fit.weighted_residuals**2)[-_MOST_FAR:].sum()
    if largest >= _FAR_SHARE * fit.ssr and len(checks.outliers(fit, assumptions.ALPHA)) and len(far_out(fit)):
        yield Finding(f"{_far_rows(fit)}. See Diagnostics.", "caution")


def _listed(names: Iterable[str]) -> str:
    return listing((ASSUMPTIONS[name].lower().replace("outliers and influence", "outliers") for name in names), 6)


def lead(fit: Fit, ordered: bool = False) -> Iterator[Block]:
    found = doubts(fit, ordered)
    if fit.df_resid < assumptions.LEAST_DF:
        spare = wording.count(fit.df_resid, "row")
        yield Finding(f"With only {spare} more than coefficients, the assumptions cannot be judged.", "caution", True)
    elif len(far_out(fit)):
        yield Finding(check_first(fit, ordered), "bad", True)
    elif found:
        passed = [name for name, each in ranked(fit, ordered).items() if each.verdict == "good"]
        rest = f" It passes the check{'s' * (len(passed) > 1)} of {_listed(passed)}." if passed else ""
        yield Finding(f"The model needs a look at {_listed(found)}.{rest}", next(iter(found.values())), True)
    elif remarks := _remarks(fit, ordered):
        yield Finding(f"{' '.join(remarks)} No other check finds a departure that matters.", lead=True)
    else:
        limit = (
            f"with {fit.nobs} rows, only a large one would show"
            if fit.nobs < 50
            else "that does not prove the model right"
        )
        yield Finding(f"No check finds a departure that matters, though {limit}.", "good", True)


def _remarks(fit: Fit, ordered: bool) -> list[str]:
    """Departures that are allowed for, and rows that matter much without being wrong."""
    names = [name for name, each in assumptions.judge(fit, ordered).items() if each.failed or name == "outliers"]
    return [found.text for name in names if (found := verdict(fit, name, ordered)).verdict == "info"]


def _status(fit: Fit, name: str, ordered: bool) -> tuple[Verdict, str]:
    if name == "collinearity":
        return _overlap(fit)
    judgement = assumptions.judge(fit, ordered).get(name)
    if judgement is None:
        return "info", "not judged, as the rows are not marked as in order."
    if fit.df_resid < assumptions.LEAST_DF:
        return "info", "too few rows to judge."
    if name == "outliers" and (found := _rows_status(fit, judgement)):
        return found
    if np.isnan(judgement.p_value):
        return "info", "this model leaves nothing to test."
    if not judgement.failed:
        unproven = f"no {'clear ' * bool(judgement.large)}sign of trouble."
        return "good", "a departure too small to matter." if judgement.rejected else unproven
    grade: Verdict = "bad" if abs(judgement.size) >= _SERIOUS.get(name, 0) else "caution"
    if name == "linearity":
        return grade, "the residuals bend."
    if name == "variance":
        if fit.inference.robust:
            return "info", "unequal, but robust errors allow for it."
        return grade, "the spread is unequal."
    if name == "independence":
        if fit.inference.cov_type == "HAC":
            return "info", "correlated, but Newey-West allows for it."
        return grade, "neighbouring rows are correlated."
    shape = checks.shape(fit)
    fault = "are not normal"
    if abs(shape.skewness) >= assumptions.SKEWNESS:
        fault = f"are skewed to the {'right' if shape.skewness > 0 else 'left'}"
    elif shape.kurtosis > 0:
        fault = "have heavy tails"
    return "caution" if fit.nobs >= ROWS_FOR_LIMIT else "bad", f"the residuals {fault}."


def _overlap(fit: Fit) -> tuple[Verdict, str]:
    if not fit.df_model:
        return "info", "there are no predictors to overlap."
    status = collinearity.verdict(fit).verdict
    return status, {"good": "little overlap.", "caution": "moderate overlap."}.get(status, "strong overlap.")


def _rows_status(fit: Fit, judgement: Judgement) -> tuple[Verdict, str] | None:
    def subject(places: Array, one: str, many: str) -> str:
        return f"{named(fit, fit.rows.index[places])} {one if len(places) == 1 else many}."

    influential, exact = assumptions.influential(fit), np.flatnonzero(fit.augment()["leverage"] == 1)
    if judgement.failed:
        places = checks.outliers(fit, assumptions.ALPHA)
        grade: Verdict = "bad" if len(influential) or len(far_out(fit)) else "caution"
        return grade, subject(places, "is an outlier", "are outliers")
    if len(places := assumptions.disagreeing(fit)):
        return "caution", subject(places, "pulls the fit away from the rest", "pull the fit away from the rest")
    if len(influential):
        return "info", subject(influential, "has a large influence", "have a large influence")
    if len(exact):
        return "info", subject(exact, "has leverage one, so nothing checks it", "have leverage one, so go unchecked")
    return None
