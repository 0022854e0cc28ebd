"""Questions that compare a model with smaller ones."""

from math import log, log10

import numpy as np

from ...display import glossary
from ...display.blocks import Text
from ...formula.terms import Term
from ...model.fit import Fit
from ...text import later, tr
from . import hints, samples
from .blanks import residual_df
from .question import PoorDraw, Question, choice, filled, number, shown, table

_MOST_STEPS = 10


def f_test(fit: Fit, rng: np.random.Generator) -> Question:
    full = _full(fit, rng)
    terms = samples.droppable(full)
    count = 2 if len(full.terms) > 2 and len(terms) > 1 else 1
    dropped = [terms[place] for place in np.sort(rng.choice(len(terms), count, replace=False))]
    reduced = _without(full, *dropped)
    small, large, df, q = shown(full.ssr), shown(reduced.ssr), full.df_resid, full.rank - reduced.rank
    if large < 1.05 * small:
        raise PoorDraw
    f = (large - small) / q / (small / df)
    return Question(
        [
            samples.introduction(full),
            Text(tr("Test the larger model against the smaller.")),
            table(
                tr("Model"),
                [tr("Full model"), tr("Without {names}", names=[full.design.formula.labels[t] for t in dropped])],
                [("k", [full.rank, reduced.rank]), (glossary.term("rss"), [small, large])],
            ),
        ],
        [
            residual_df(full),
            number(
                "F",
                f,
                filled("(ΔRSS / Δk) / (RSS / (n − k)) = [({} − {}) / {}] / ({} / {})", large, small, q, small, df),
                (f * (df + q) / df, hints.WRONG_DF),
                (f * (full.nobs - 1) / df, hints.WRONG_DF),
                (f * small / large, later("Divide by the larger model's mean square.")),
                (f * q, hints.NO_DF),
                (f * q / df, hints.NO_DF),
            ),
        ],
    )


def step(fit: Fit, rng: np.random.Generator) -> Question:
    full = _full(fit, rng)
    terms, n = samples.droppable(full), full.nobs
    samples.require(len(terms) <= _MOST_STEPS)
    names, models = [full.design.formula.labels[term] for term in terms], [full, *(_without(full, t) for t in terms)]
    k, rss = [each.rank for each in models], [shown(each.ssr) for each in models]
    aic = [n * log(own / n) + 2 * size for own, size in zip(rss, k, strict=True)]
    best, second = np.argsort(aic)[:2]
    if aic[second] - aic[best] < 0.2:
        raise PoorDraw
    blank = int(rng.choice([best, second]))
    moves = [tr("Stop."), *(tr("Drop {name}.", name=name) for name in names)]
    cells: list[float | str] = ["A" if place == blank else round(value, 2) for place, value in enumerate(aic)]
    rule = later("The lowest AIC wins.")
    return Question(
        [
            samples.introduction(full),
            Text(tr("Take one backward step, with {formula}.", formula="AIC = n ln(RSS / n) + 2k")),  # not translated
            table(
                tr("Model"),
                [tr("Full model"), *(tr("Without {names}", names=name) for name in names)],
                [("k", k), (glossary.term("rss"), rss), ("AIC", cells)],
            ),
        ],
        [
            number(
                "A",
                aic[blank],
                filled("{} × ln({} / {}) + 2 × {}", n, rss[blank], n, k[blank]),
                (n * log10(rss[blank] / n) + 2 * k[blank], later("Use the natural logarithm.")),
                (aic[blank] - 2 * k[blank], later("Add the penalty, 2k.")),
                tolerance=0.05 + 0.002 * (abs(aic[blank]) + 2 * k[blank]),
            ),
            choice(tr("Next step"), moves[best], {each: rule for each in moves if each != moves[best]}, str(rule), rng),
        ],
    )


def _full(fit: Fit, rng: np.random.Generator) -> Fit:
    samples.require(fit.design.formula.intercept and fit.design.hierarchical)
    return samples.refit(fit, rng)


def _without(fit: Fit, *dropped: Term) -> Fit:
    return fit.submodel(term for term in fit.design.formula.terms if term not in dropped)
