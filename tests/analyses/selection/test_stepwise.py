import numpy as np
import pytest

import core as hm
from tests.reference.models import DATA, R, close, fit_of, refused

pytestmark = pytest.mark.filterwarnings("error")


def unordered(terms):
    return {frozenset(term.replace("`", "").split(":")) for term in terms}


@pytest.mark.parametrize("case", R["steps"], ids=lambda case: f"{case['formula']}, {case['options']['direction']}")
def test_the_path_is_r_s(case):
    largest = fit_of(case)
    chosen = hm.step(largest, **case["options"])
    assert unordered(chosen.fit.terms) == unordered(case["terms"])
    close(chosen.steps["score"], case["scores"])
    close(chosen.fit.ssr, chosen.steps["rss"].iloc[-1])
    assert chosen.fit.nobs == largest.nobs


def test_the_sleep_example():
    chosen = hm.step(hm.lm("grumpiness ~ parent_sleep + baby_sleep + day", hm.example("sleep")))
    assert chosen.steps["score"].round(1).tolist() == [299.1, 297.1, 295.2]
    assert chosen.fit.terms == ["parent_sleep"]


def test_the_score_differs_from_aic_by_a_constant():
    fit = hm.lm("y ~ x + z + u + f", DATA)
    chosen = hm.step(fit)
    close(chosen.fit.aic - chosen.score, 72 * (np.log(2 * np.pi) + 1) + 2)


@pytest.mark.parametrize("direction", ["backward", "both"])
@pytest.mark.parametrize(
    "formula",
    ["y ~ x * g + z + h", "y ~ 0 + g + h + x", "y ~ x + z + total + g * cell", "y ~ g/x + g:h + u", "y ~ g:h + x + z"],
)
def test_every_candidate_is_the_model_fitted_afresh(formula, direction):
    fit = hm.lm(formula, DATA, weights="w")
    chosen = hm.step(fit, direction, "bic")
    for number, stage in enumerate(chosen.stages):
        now = [fit.terms[k] for k in stage.terms]
        for move in chosen.candidates(number).itertuples():
            terms = [term for term in now if term != move.term] + [move.term] * (move.action == "add")
            fresh = hm.lm(" + ".join([f"y ~ {int(fit.design.formula.intercept)}", *terms]), DATA, weights="w")
            close(move.score, 72 * np.log(fresh.ssr / 72) + np.log(72) * fresh.rank)


@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_each_move_by_t_is_the_partial_f_of_the_larger_model(direction, kind):
    fit = hm.lm("y ~ x + z + u + g + h + f + flag", DATA, cov_type=kind)
    chosen = hm.step(fit, direction, "t", enter=1.5, leave=1.4)
    terms = set(fit.terms if direction == "backward" else [])
    assert len(chosen.steps) > 2
    for move in chosen.steps.iloc[1:].itertuples():
        larger = hm.lm("y ~ " + " + ".join(terms | {move.term}), DATA, cov_type=kind)
        close(move.F, hm.anova(larger).at[move.term, "F"])
        assert move.t >= 1.5 if move.action == "add" else move.t < 1.4
        terms ^= {move.term}
    assert terms == set(chosen.fit.terms)


def test_selection_by_t_on_hald_s_cement_takes_the_textbook_path():
    steps = hm.step(hm.lm("y ~ .", hm.example("cement")), "both", "t").steps.iloc[1:]
    assert (steps["action"] + " " + steps["term"]).tolist() == ["add x4", "add x1", "add x2", "drop x4"]


def test_a_kept_interaction_keeps_its_main_effects():
    assert {"u", "f", "u:f"} <= set(hm.step(hm.lm("y ~ x + u * f", DATA), criterion="bic", keep="f:u").fit.terms)


@pytest.mark.parametrize("direction", ["backward", "forward", "both"])
@pytest.mark.parametrize("criterion", ["aic", "t"])
def test_a_model_without_an_intercept_keeps_one_term(direction, criterion):
    noise = DATA.assign(y=hm.lm("y ~ x + z", DATA).resid + 0.01 * DATA["z"])
    chosen = hm.step(hm.lm("y ~ 0 + x + z", noise), direction, criterion)
    assert chosen.fit.terms == ["z"]


def test_there_may_be_nothing_to_choose():
    assert hm.step(hm.lm("y ~ 1", DATA), "both").fit.formula == "y ~ 1"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"direction": "backwards"}, 'Did you mean "backward"'),
        ({"criterion": "cp"}, "no criterion"),
        ({"keep": ["u"]}, 'no term "u"'),
        ({"start": "y ~ u"}, 'no term "u"'),
        ({"direction": "both", "criterion": "t", "enter": 1, "leave": 2}, "threshold"),
    ],
)
def test_faulty_options_are_explained(options, words):
    with refused(words):
        hm.step(hm.lm("y ~ x + z", DATA), **options)
