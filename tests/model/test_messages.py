import doctest
from gettext import NullTranslations
from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.display import rows, wording
from core.text import language, messages

RNG = np.random.default_rng(0)
DATA = pd.DataFrame({"y": RNG.normal(size=1200), "x": RNG.normal(size=1200), "g": np.arange(1200) % 40})


class Bracketed(NullTranslations):
    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, n):
        return f"«{super().ngettext(singular, plural, n)}»"


@pytest.fixture
def italian(monkeypatch):
    """Italian numbers, and every message in brackets."""
    monkeypatch.setattr(messages, "catalogue", lambda code: Bracketed() if code == "it" else NullTranslations())
    return lambda: language.speaking("it")


@pytest.mark.parametrize(
    ("options", "label"),
    [
        ({"cov_type": "HC3"}, "HC3 standard errors"),
        ({"cov_type": "HAC", "lags": 1}, "Newey-West standard errors, 1 lag"),
        ({"cov_type": "cluster", "cluster": "g"}, "standard errors clustered by g (40)"),
    ],
)
def test_a_fit_keeps_no_language(italian, options, label):
    with italian():
        fit = hm.lm("y ~ x", DATA, **options)
        assert wording.conditions(fit) == ["«1.200 rows»", f"«{label}»"]
    assert wording.conditions(fit) == ["1,200 rows", label]


def test_the_summary_is_in_english_whatever_the_language(italian):
    fit = hm.lm("y ~ x + g + I(x + g)", DATA, exclude=[3], cov_type="HC1")
    with italian():
        text = fit.summary()
    assert text == fit.summary()
    assert "1,199 of 1,200 rows; 1 excluded" in text and "from x and g." in text


def test_rows_are_named_without_a_thousands_mark(italian):
    fit = hm.lm("y ~ x", DATA, exclude=[1100])
    with italian():
        assert list(rows.left_out(fit, in_report=True)) == ["«Excluded by the analyst: «row 1100».»"]


@pytest.mark.parametrize(
    ("column", "reason"),
    [
        (0.0, "it is zero in every row"),
        (3.0, "it is the same in every row"),
        (2 * DATA["x"], "it can be computed from x"),
        (DATA["x"] + 1, "it can be computed from x and a constant"),
    ],
)
def test_why_a_column_is_aliased(column, reason):
    fit = hm.lm("y ~ x + z", DATA.assign(z=column))
    assert wording.aliased(fit, "z") == f"z has no coefficient, because {reason}."


@pytest.mark.parametrize("module", ["fit", "influence", "lm"])
def test_the_examples_in_docstrings_run(module):
    failed, tried = doctest.testmod(import_module(f"core.model.{module}"))
    assert tried and not failed
