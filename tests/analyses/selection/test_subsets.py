from itertools import combinations

import numpy as np
import pytest

import core as hm
from core.analyses.fit.rsquared_shares import rsquared_shares
from core.analyses.selection import branching
from core.analyses.selection.subsets import best_subsets, subsets
from tests.reference.models import close
from tests.reference.selection import FORMULAS, R, noise, random_table


def enumerated(fit, keep=()):
    """The least RSS of each size, from a fit of every model that keeps marginality."""
    terms, best = fit.design.formula.terms, {}
    forced = {fit.design.formula.term(label) for label in keep}
    for count in range(1, len(terms) + 1):
        for chosen in map(set, combinations(terms, count)):
            if forced <= chosen and all(low in chosen for t in chosen for low in terms if low.is_margin_of(t)):
                model = fit.submodel(t for t in terms if t in chosen)
                best[model.df_model] = min(model.ssr, best.get(model.df_model, np.inf))
    return dict(sorted(best.items()))


def check(fit, keep=()):
    found, want = best_subsets(fit, keep=keep), enumerated(fit, keep)
    assert list(found.index) == list(want)
    close(found["rss"], list(want.values()))
    assert found["proven"].all()


def test_weighted_subsets_and_their_criteria_agree_with_leaps_and_lm():
    found = best_subsets(hm.lm("progression ~ .", hm.example("diabetes"), weights="age"))
    want = dict(R["subsets"])
    assert [list(terms) for terms in found["terms"]] == want.pop("terms")
    for name, values in want.items():
        close(found[name], values)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("seed", range(3))
def test_the_search_agrees_with_enumeration(formula, seed, monkeypatch):
    if seed:  # without its good start, and in tiny batches, the tree has to find everything itself
        monkeypatch.setattr(
            branching,
            "_seed",
            lambda c, records, _: records.offer(c.forced[None] | True, c.fit.ssr / np.array([c.total])),
        )
        monkeypatch.setattr(branching, "_BATCH_CELLS", 300)
    fit = hm.lm(formula, random_table(seed), weights="weight" if seed else None)
    check(fit, keep=fit.terms[-1:] if seed == 2 else ())


def test_aliased_candidates_an_empty_cell_and_raw_powers_are_searched_too():
    data = random_table(5).eval("total = a + b").eval("year = 2000 + c")
    check(hm.lm("y ~ a + b + total + c + d + g + h", data))
    check(hm.lm("y ~ year + year^2 + year^3 + a + b + d + e", data))
    check(hm.lm("y ~ g * h + a + b + c + d", data.assign(h=data.h.where(data.g != "r", "s"))))


def test_few_terms_list_every_subset_and_all_terms_can_be_forced():
    assert len(subsets(hm.lm("y ~ a * g + b", random_table(0))).table) == 10
    fit = hm.lm("y ~ .", noise(0, p=8))
    assert list(best_subsets(fit, keep=fit.terms).index) == [8]


def test_a_search_out_of_time_says_so_and_still_has_a_model_of_each_size():
    found = best_subsets(hm.lm("y ~ .", noise(0)), seconds=1e-9)
    assert list(found.index) == list(range(1, 31))
    assert not found["proven"].any()


@pytest.mark.parametrize(
    ("formula", "data", "message"),
    [
        ("y ~ .", noise(0, 20), "too few rows"),
        ("y ~ .", noise(0, 31), "fits every row exactly"),
        ("y ~ .", noise(0).eval("total = x1 + x2"), "aliased: total"),
        ("y ~ .", noise(0, 150, 101), "up to 100 terms"),
        ("y ~ 1", noise(0), "no terms"),
        ("y ~ 0 + g + h", random_table(0), "Put in the intercept"),
    ],
)
def test_what_cannot_be_searched_says_why(formula, data, message):
    with pytest.raises(hm.HatmatrixError, match=message):
        best_subsets(hm.lm(formula, data))


def test_shares_are_the_average_over_orders_that_keep_marginality():
    close(
        rsquared_shares(hm.lm("prestige ~ education + women + type + education:type", hm.example("prestige"))),
        R["shares"],
    )


def test_copies_of_a_term_get_equal_shares_that_add_up():
    fit = hm.lm("y ~ a + copy + g", random_table(0).eval("copy = 2 * a"), weights="weight")
    shares = rsquared_shares(fit)
    close([shares["a"], shares.sum()], [shares["copy"], fit.rsquared])
    with pytest.raises(hm.HatmatrixError, match="limit is 12 terms"):
        rsquared_shares(hm.lm("y ~ .", noise(0, p=13)))
