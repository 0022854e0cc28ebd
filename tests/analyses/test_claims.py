"""Sentences for odd models, and users' names that are also words of ours or of Vega's."""

import doctest
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.brief import Brief
from core.analyses.collinearity.views import collinearity
from core.analyses.fit.views.sentences import sentence
from core.analyses.summary import views as summary
from core.display.heat_map import heat_map
from core.display.markup import markup
from core.model.lm import fit_model
from core.model.spec import Inference, Model
from core.reports import sections as report
from core.reports.writers import tables
from core.text import numbers

RNG = np.random.default_rng(1)
DATA = pd.DataFrame(RNG.uniform(1, 2, (30, 3)), columns=["y", "p", "Eigenvalue"]).assign(g=["F", "t", "u"] * 10)


def words(fit, key):
    return " ".join(getattr(block, "text", "") for block in report.section(fit, key, Brief()))


@pytest.mark.parametrize("key", ["findings", "nested"])
def test_a_factor_without_an_intercept_is_not_said_to_differ(key):
    assert "not whether its levels differ" in words(hm.lm("y ~ 0 + p + g", DATA), key)
    assert "levels differ" not in words(hm.lm("y ~ p + g", DATA), key)


def test_weighted_figures_are_called_so():
    assert "of the weighted variation in y" in words(hm.lm("y ~ g", DATA, weights="p"), "findings")
    mean = numbers.number(np.average(DATA["y"], weights=DATA["p"]))
    assert f"The weighted mean of y is {mean}" in words(hm.lm("y ~ 1", DATA, weights="p"), "findings")


def test_the_checks_do_not_follow_the_level_and_the_method_says_so():
    text = words(fit_model(Model("y ~ p"), DATA, Inference(level=0.9)), "method")
    assert "tests are at the 10% level. The checks of the assumptions stay at the 5% level." in text


@pytest.mark.parametrize(("formula", "doubt"), [("y ~ p + g", True), ("y ~ center(p) + g", False)])
def test_only_an_intercept_at_zero_may_lie_outside_the_data(formula, doubt):
    assert ("outside the data" in sentence(hm.lm(formula, DATA), 0, 1.0)) == doubt


def test_a_three_way_interaction_names_the_levels_that_it_compares():
    fit = hm.lm("y ~ p * Eigenvalue * g", DATA)
    own, first = (hm.lm("y ~ p * Eigenvalue", DATA[DATA.g == level]).params.iloc[-1] for level in "uF")
    expected = f"the interaction of p and Eigenvalue is {numbers.short(own)} rather than {numbers.short(first)}."
    assert sentence(fit, len(fit.params) - 1, fit.params.iloc[-1]) == f"When g is u rather than F, {expected}"


def test_terms_that_matter_only_together_are_not_dismissed():
    assert "Together the terms matter" in words(hm.lm("y ~ x1 + x2 + x3 + x4", hm.example("cement")), "findings")


def test_users_names_take_no_hover_or_format_of_ours():
    table = next(collinearity.eigenvalues(hm.lm("y ~ p + Eigenvalue", DATA), "centred"))
    assert markup(table).count("<abbr") == 2 and "Eigenvalue" not in table.formats
    assert '"Eigenvalue","Condition index","p","Eigenvalue"' in tables.csv(table).decode()
    assert "<abbr" not in markup(next(summary.two_way(DATA, "y", "g", 5, "counts")))


def test_labels_that_vega_fails_on_change_alike_in_spec_and_data():
    names = ["if", "constructor", "a\u2028b", "bell\x07", "iffy"]
    figure = heat_map(pd.DataFrame(np.eye(5), names, names), "Cells", ["1"] * 25)
    shown = ["if\u200a", "constructor\u200a", "a b", "bell\ufffd", "iffy"]
    assert figure.spec["layer"][0]["encoding"]["x"]["sort"] == figure.data["cells"]["x"].tolist()[:5] == shown


@pytest.mark.parametrize("module", ["diagnostics.checks", "collinearity.collinearity", "nested.anova"])
def test_the_examples_in_the_checks_docstrings_run(module):
    failed, tried = doctest.testmod(import_module(f"core.analyses.{module}"))
    assert tried and not failed
