import numpy as np
import pytest

import core as hm
from core.analyses.selection import stability as module
from core.analyses.selection.batched_stepwise import search_all
from core.analyses.selection.candidates import Candidates
from core.analyses.selection.rules import Rule
from core.analyses.selection.stability import stability
from core.model.resampling import counts as resampling
from core.model.resampling.folds import over
from tests.reference.models import close
from tests.reference.selection import FORMULAS, noise, random_table


@pytest.mark.parametrize("criterion", ["aic", "bic", "t"])
@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
def test_the_batched_search_is_step_on_each_resample(direction, criterion):
    for seed, formula in enumerate(FORMULAS):
        data = random_table(seed)
        data.loc[0, "g"] = "rare"
        fit = hm.lm(formula, data, "weight")
        options = {"keep": fit.terms[1 : 1 + seed % 2], "enter": 1.5, "leave": 1.2}
        candidates = Candidates(fit, options["keep"])
        start = candidates.mask(hm.step(fit, direction, criterion, **options).stages[0].terms)
        (counts,) = resampling.draw(np.random.default_rng(seed), 3, resampling.units(fit))
        grams, nobs = resampling.grams(resampling.unit_rows(fit) @ candidates.rotated, [counts])
        found = search_all(candidates, grams, nobs, start, Rule(direction, criterion, 1.5, 1.2))
        for each, model, rss in zip(counts, found.models, found.rss, strict=True):
            want = hm.step(hm.lm(formula, data.loc[data.index.repeat(each)], "weight"), direction, criterion, **options)
            assert set(candidates.labels(model)) == set(want.fit.terms)
            close(rss * candidates.total, want.fit.ssr)


def test_cross_validation_repeats_step_inside_each_fold(monkeypatch):
    data, fold = random_table(3), np.arange(70) % 4
    monkeypatch.setattr(resampling, "CHUNK_ROWS", 16)
    monkeypatch.setattr(module, "_folds", lambda *_: [over(fold)])
    fit = hm.lm(FORMULAS[1], data, "weight")
    chosen, squares = hm.step(fit).fit.formula, np.zeros(4)
    for k in range(4):
        largest, test = hm.lm(fit.formula, data[fold != k], "weight"), data[fold == k]
        models = hm.step(largest).fit, largest.update(chosen), largest, largest.update("y ~ 1")
        squares += [test.weight @ (test.y - model.predict(test)["fit"]) ** 2 for model in models]
    close(stability(fit, resamples=2).errors, np.sqrt(squares / data.weight.sum()))


def test_a_shuffle_is_step_on_a_shuffled_response():
    data = random_table(4)
    candidates = Candidates(fit := hm.lm(FORMULAS[1], data))
    grams = module._shuffled(candidates, resampling.unit_rows(fit) @ candidates.rotated, np.random.default_rng(0), 3)
    found = search_all(candidates, grams, np.full(3, 70), ~candidates.forced, Rule("backward", "aic", 2, 2))
    shuffles = np.random.default_rng(0).permuted(np.tile(data.y, (3, 1)), axis=1)
    close(1 - found.rss, [hm.step(hm.lm(fit.formula, data.assign(y=y))).fit.rsquared for y in shuffles], atol=1e-12)


def test_a_strong_forced_term_does_not_vouch_for_noise():
    fits = (hm.lm("y ~ .", noise(seed, 40, 6).eval("y = y + 5 * x1")) for seed in range(20))
    p = [stability(fit, keep=["x1"], resamples=40).p_value for fit in fits]
    assert np.mean(np.array(p) < 0.1) <= 0.25


def test_resamples_that_cannot_be_searched_or_miss_a_level_are_counted():
    fit = hm.lm("y ~ .", noise(0, 20, 11))
    distinct = np.count_nonzero(next(resampling.draw(np.random.default_rng(0), 100, np.arange(20))), axis=1)
    assert stability(fit, resamples=100).resamples.skipped == np.sum(distinct <= 12) > 0
    data = random_table(0)
    data.loc[0, "g"] = "rare"
    result = stability(hm.lm("y ~ a + g", data), resamples=100)
    assert result.resamples.incomplete == np.sum(
        next(resampling.draw(np.random.default_rng(0), 100, np.arange(70)))[:, 0] == 0
    )
    assert (result.folds.incomplete, result.folds.total) == (5, 50)


def test_aliased_candidates_are_named():
    with pytest.raises(hm.HatmatrixError, match="aliased: total"):
        stability(hm.lm("y ~ a + b + total", random_table(0).eval("total = a + b")))
