import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.effects.effects import partial_correlations, typical
from core.analyses.effects.means import pairwise
from tests.reference.models import DATA, close, each_inference, fit_of

pytestmark = pytest.mark.filterwarnings("error")


@each_inference("pairwise")
def test_pairwise_differences_agree_with_emmeans(case, kind, want):
    table, want = pairwise(fit_of(case, kind), "g"), np.reshape(want["pairwise"], (4, 3))
    close(table[["estimate", "std_error"]].T, want[:2])
    close(table[["p_value", "lower"]].T, want[2:], rtol=1e-4, atol=1e-8)  # R's Tukey has about four digits


def test_two_levels_are_compared_by_the_coefficient_s_t_test():
    fit, columns = hm.lm("y ~ x + h", DATA), ["estimate", "p_value", "lower"]
    close(pairwise(fit, "h").loc["q − p", columns], fit.tidy().loc["h[q]", columns])


def test_many_crossed_factors_need_no_full_grid():
    rng = np.random.default_rng(0)
    others = pd.DataFrame(rng.choice(list("abcde"), (900, 14))).add_prefix("f")
    data = others.assign(h=rng.choice(["p", "q"], 900), y=rng.normal(size=900))
    fit = hm.lm(f"y ~ h * ({' + '.join(others)})", data)
    want = fit.params["h[q]"] + fit.params.filter(like="h[q]:").sum() / 5
    close(pairwise(fit, "h")["estimate"], [want])


def test_a_difference_across_an_empty_cell_is_blank():
    assert pairwise(hm.lm("y ~ g * cell", DATA), "g")["p_value"].notna().tolist() == [True, False, False]


def test_typical_values_come_from_the_fitted_rows():
    rows, values = DATA.dropna(), typical(hm.lm("y ~ log(u) + gap + factor(k)", DATA))
    close([values["u"], values["k"]], [rows["u"].mean(), rows["k"].mode()[0]])


@pytest.mark.parametrize(
    ("formula", "term", "given"),
    [("y ~ x + z + g", "z", "x + g"), ("y ~ x * z + g", "z", "x + g"), ("y ~ x + z + total + u", "u", "x + z")],
)
def test_partial_correlations_are_those_of_residuals(formula, term, given):
    own, response = (hm.lm(f"{name} ~ {given}", DATA).resid for name in (term, "y"))
    row = partial_correlations(hm.lm(formula, DATA, cov_type="HC3")).loc[term]
    close(row[["partial", "semipartial"]], [own.corr(response), own.corr(DATA["y"])])
