import pytest

import core as hm
from core.analyses.collinearity.collinearity import alone_and_together, conditioning
from core.analyses.effects.effects import partial_correlations
from core.model.rows import Rows
from tests.reference.models import DATA, close, refused

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def passes(monkeypatch):
    """Grows by one for each pass over the rows."""
    made, chunks = [], Rows.chunks
    monkeypatch.setattr(Rows, "chunks", lambda rows, size: made.append(size) or chunks(rows, size))
    return made


@pytest.mark.parametrize(
    ("old", "change", "new"),
    [
        ("y ~ x * g + z", ". ~ . - x:g", "y ~ x + g + z"),
        ("y ~ x * g + z", "~ . - g", "y ~ x + z + x:g"),
        ("y ~ x * g + z", ". ~ . - x", "y ~ g + z + g:x"),
        ("y ~ x + g", ". ~ . - 1", "y ~ 0 + x + g"),
        ("y ~ x + g", ". ~ .^2 + u", "y ~ x * g + u"),
        ("y ~ 0 + x + z", ". ~ . - z", "y ~ 0 + x"),
        ("y ~ 0 + x + z", ". ~ . + 1", "y ~ x + z"),
        ("y ~ 0 + x + z", "y ~ x", "y ~ x"),
        ("y ~ x + z + total", ". ~ . - x", "y ~ z + total"),
        ("y ~ poly(x, 2) + gap", ". ~ . - gap", "y ~ poly(x, 2)"),
        ("y ~ center(x)", ". ~ . + gap", "y ~ center(x) + gap"),
        ("y ~ x", "u ~ .", "u ~ x"),
        ("u ~ x", "log(.) ~ .", "log(u) ~ x"),
        ("u + w ~ x", "I(2 * .) ~ .", "I(2 * (u + w)) ~ x"),
    ],
)
def test_an_update_is_the_model_fitted_afresh(old, change, new):
    options = {"weights": "w0", "exclude": [1, 2], "reference": {"g": "b"}, "cov_type": "HC3"}
    got, want = hm.lm(old, DATA, **options).update(change), hm.lm(new, DATA, **options)
    assert (got.formula, got.nobs) == (want.formula, want.nobs)
    close(got.tidy(), want.tidy())
    close(got.resid, want.resid)


def test_a_submodel_keeps_the_rows():
    fit = hm.lm("y ~ x + g + gap", DATA)
    close(fit.submodel(fit.design.formula.terms[:2]).tidy(), hm.lm("y ~ x + g", DATA.dropna()).tidy())


def test_an_update_is_checked_like_a_fit():
    with refused("too few rows"):
        hm.lm("y ~ x + z", DATA[:3]).update(". ~ .^2")


@pytest.mark.parametrize("formula", ["y ~ x * g + z + u + gap", "y ~ x + z + total + u + g * cell + gap"])
def test_one_pass_answers_everything(formula, passes):
    fit = hm.lm(formula, DATA, weights="w")
    fit.tidy()
    passes.clear()
    small = fit.update(". ~ . - u")
    small.tidy(), small.update(". ~ . + u").tidy(), hm.anova(small, fit), fit.f_test("u = 1")
    hm.anova(fit, type=1), hm.anova(fit), hm.vif(fit), conditioning(fit)
    alone_and_together(fit), partial_correlations(fit)
    for direction in ("backward", "forward", "both"):
        hm.step(fit, direction).fit.tidy()
    assert not passes
    assert len(fit.resid) and len(passes) == 1


@pytest.mark.parametrize("formula", ["y ~ 0 + f + g + h + x + z", "y ~ x * g + h", "y ~ g/x + g:h", "y ~ g * h"])
def test_recoding_a_factor_needs_no_pass(formula, passes):
    fit = hm.lm(formula, DATA, weights="w")
    passes.clear()
    hm.step(fit, "both")
    smaller = [fit.update(f". ~ . - {term}") for term in [*fit.terms, "1"]]
    assert not passes
    for got in smaller:
        want = hm.lm(got.formula, DATA, weights="w")
        close(got.tidy(), want.tidy())
        close(got.resid, want.resid)


def test_recoding_finds_an_empty_cell():
    got = hm.lm("y ~ g * cell", DATA, reference={"cell": "q"}).update(". ~ 0 + g:cell")
    assert got.aliased == {"g[c]:cell[q]": []}
