"""The verdict on each assumption, in words, and the remedies on offer."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ....display.blocks import Block, Columns, Finding, Verdict
from ....display.rows import named
from ....model.fit import Fit
from ....model.remembered import remembered
from ....model.yes_no import outcome
from ....text import listing, numbers, sentences, tr, trn
from .. import checks
from ..assumptions import ALPHA, ASSUMPTIONS, LEAST_DF, applies, judge, outliers
from ..assumptions.record import Judgement, Remedy
from ..curvature import scaled
from ..weighting import evened_out, likely_spreads

_MOST_SCREENED, _FEW_ROWS = 100_000, 50
_WORST_FIRST = ("bad", "caution", "good", "info")


def judgement_of(fit: Fit, name: str, ordered: bool) -> Judgement:
    """An assumption that has no test needs no residuals either."""
    return judge(fit, ordered)[name] if ASSUMPTIONS[name].judge else Judgement()


def verdict(fit: Fit, name: str, ordered: bool = False) -> Finding:
    assumption, judgement = ASSUMPTIONS[name], judgement_of(fit, name, ordered)
    if assumption.yes_no and outcome(fit):
        found = assumption.yes_no(fit)
    elif assumption.needs_order and not ordered:
        found = Finding(tr("Not judged, as the rows are not marked as in order."))
    elif assumption.judge and fit.df_resid < LEAST_DF:
        found = Finding(tr("Too few rows to judge."))
    elif judgement.failed and name in _set_off_by_spread(fit):
        found = Finding(tr("It fails now, but passes once weights even out the spread."))
    elif judgement.failed and name in _in_doubt(fit):
        found = Finding(tr("It fails, but so few rows cannot tell that from a spread that grows with a predictor."))
    elif name == "variance" and (fit.inference.robust or not judgement.failed) and _blames_spread(fit):
        # Robust errors would allow for that spread, but not for the bend or the wrong value that it may hide.
        text = tr("The spread may grow with a predictor. That would explain what another check finds.")
        found = Finding(text, "caution")
    else:
        found = assumption.verdict(fit, judgement)
    return Finding(f"{assumption.title}: {found.text}", found.verdict)


@remembered
def _set_off_by_spread(fit: Fit) -> list[str]:
    """The checks that pass once weights even out the spread. Robust errors leave the user nothing to deal with."""
    if fit.inference.robust or not judge(fit)["variance"].failed or (weighted := evened_out(fit)) is None:
        return []
    return _passing(weighted)


@remembered
def _in_doubt(fit: Fit) -> set[str]:
    """The checks that pass under a growing spread. It is judged beside a bend, so that a bend cannot pass for one."""
    bend = scaled(fit.response - fit.residuals, True) ** 2
    return {name for weighted in likely_spreads(fit, [bend]) for name in _passing(weighted)}


def _blames_spread(fit: Fit) -> bool:
    """Whether another check is excused by a spread that its own test has too few rows to show."""
    found = judge(fit)
    if any(name in _in_doubt(fit) for name, each in found.items() if each.failed):
        return True
    return outliers.stand_out(fit, found["outliers"]) and outliers.hint_at_spread(fit)


def _passing(weighted: Fit) -> list[str]:
    """Of the checks that an unequal spread alone can fail."""
    judges = {name: each.judge for name, each in ASSUMPTIONS.items() if each.needs_even_spread}
    return [name for name, own in judges.items() if own and not own(weighted).failed]


def ranked(fit: Fit, ordered: bool = False) -> dict[str, Finding]:
    """Every verdict, the worst first."""
    found = {name: verdict(fit, name, ordered) for name in ASSUMPTIONS}

    def rank(name: str) -> tuple[int, bool]:
        grade = found[name].verdict
        return _WORST_FIRST.index(grade), grade == "good" or not ASSUMPTIONS[name].causes_others

    return {name: found[name] for name in sorted(found, key=rank)}


def with_evidence(fit: Fit, ordered: bool = False, worst_first: bool = True) -> list[str]:
    """The assumptions that have a plot to show. Influence matters for any response."""
    names = ranked(fit, ordered) if worst_first else ASSUMPTIONS
    return [name for name in names if applies(fit, name) or ASSUMPTIONS[name].causes_others]


def overview(fit: Fit, ordered: bool = False) -> Iterator[Block]:
    found = list(ranked(fit, ordered).values())
    half = (len(found) + 1) // 2
    yield Columns([found[:half], found[half:]])


def doubts(fit: Fit, ordered: bool = False) -> dict[str, Verdict]:
    return {name: each.verdict for name, each in ranked(fit, ordered).items() if each.verdict in ("caution", "bad")}


def remedies(fit: Fit, name: str, ordered: bool = False) -> list[Remedy]:
    assumption, grade = ASSUMPTIONS[name], verdict(fit, name, ordered).verdict
    if grade == "good" or (grade == "info" and not assumption.causes_others):
        return []
    return list(assumption.remedies(fit, judgement_of(fit, name, ordered)))


def offered(fit: Fit, ordered: bool = False) -> list[Remedy]:
    """Each remedy once, those for the worst verdict first."""
    return list(dict.fromkeys(each for name in ranked(fit, ordered) for each in remedies(fit, name, ordered)))


def far_out(fit: Fit) -> pd.Index:
    """The rows that look like typing errors."""
    return outliers.far_out(fit, judge(fit)["outliers"])


def check_first(fit: Fit, ordered: bool) -> str:
    """The sentences on rows that are `far_out`."""
    others = [name for name in doubts(fit, ordered) if ASSUMPTIONS[name].judge and not ASSUMPTIONS[name].causes_others]
    return sentences(_far_rows(fit), tr("That may set off other warnings.") if others else None)


def _far_rows(fit: Fit) -> str:
    labels = far_out(fit)
    found = trn(
        "{rows} is far out: check it first. It holds {share} of the unexplained variation.",
        "{rows} are far out: check them first. They hold {share} of the unexplained variation.",
        len(labels),
        rows=named(fit, labels, capital=True),
        share=numbers.percent(judge(fit)["outliers"].size),
    )
    doubt = tr("So few rows cannot tell an error from a spread that grows with a predictor.")
    return sentences(found, doubt if outliers.in_doubt(fit) else None)


def alarm(fit: Fit) -> Iterator[Block]:
    """For Model fit, where a typing error would otherwise pass for a weak model."""
    if not fit.ssr or not LEAST_DF <= fit.df_resid <= _MOST_SCREENED:
        return
    # The full checks take too long for the first page, so the residuals are screened first.
    largest = np.sort(fit.weighted_residuals**2)[-outliers.MOST_FAR :].sum()
    if largest >= outliers.FAR_SHARE * fit.ssr and len(checks.outliers(fit, ALPHA)) and len(far_out(fit)):
        yield Finding(sentences(_far_rows(fit), tr("See Diagnostics.")), "caution")


def lead(fit: Fit, ordered: bool = False) -> Iterator[Block]:
    found = doubts(fit, ordered)
    if fit.df_resid < LEAST_DF:
        text = trn(
            "With only {n} row more than coefficients, the assumptions cannot be judged.",
            "With only {n} rows more than coefficients, the assumptions cannot be judged.",
            fit.df_resid,
        )
        yield Finding(text, "caution", True)
    elif len(far_out(fit)):
        yield Finding(check_first(fit, ordered), verdict(fit, "outliers").verdict, True)
    elif found:
        passed = [name for name, each in ranked(fit, ordered).items() if each.verdict == "good"]
        text = sentences(
            trn(
                "This check needs a look: {checks}.",
                "These checks need a look: {checks}.",
                len(found),
                checks=_listed(found),
            ),
            tr("Passed: {checks}.", checks=_listed(passed)) if passed else None,
            tr("Robustness compares the logistic model.") if outcome(fit) else None,
        )
        yield Finding(text, next(iter(found.values())), True)
    elif outcome(fit):
        text = tr("No check that applies to a yes/no response finds a departure that matters.")
        yield Finding(sentences(text, tr("Robustness compares the logistic model.")), lead=True)
    elif remarks := _remarks(fit, ordered):
        yield Finding(sentences(*remarks, tr("No other check finds a departure that matters.")), lead=True)
    else:
        limit = tr("That does not prove the model right.")
        if fit.nobs < _FEW_ROWS:
            limit = trn(
                "With {n} row, only a large one would show.", "With {n} rows, only a large one would show.", fit.nobs
            )
        yield Finding(sentences(tr("No check finds a departure that matters."), limit), "good", True)


def _listed(names: Iterable[str]) -> str:
    return listing((ASSUMPTIONS[name].listed for name in names), len(ASSUMPTIONS))


def _remarks(fit: Fit, ordered: bool) -> list[str]:
    """Departures that are allowed for, and rows that matter much without being wrong."""
    names = [name for name, each in judge(fit, ordered).items() if each.failed or ASSUMPTIONS[name].causes_others]
    return [found.text for name in names if (found := verdict(fit, name, ordered)).verdict == "info"]
