import re

import numpy as np
import pandas as pd
import pytest

import core as hm
from core.analyses.fit.bootstrap import bootstrap
from core.analyses.fit.views import resampled, variation
from core.analyses.models.views import saved
from core.analyses.models.views.model_table import Layout
from core.analyses.robustness import views as robustness
from core.analyses.robustness.robustness import refits
from core.analyses.selection.views import stability, stepwise, subsets
from core.display.blocks import Columns, Static
from core.display.markup import markup
from core.model.spec import Model, SavedModel
from tests.reference.selection import random_table

DATA = random_table(0).assign(team=np.arange(70) // 7, day=pd.date_range("2020-01-01", periods=70))
DATA = DATA.assign(copy=DATA.a, gap=DATA.b.where(DATA.index > 3), one=DATA.g.where(DATA.index > 0, "lone"))
SEARCH = stepwise.Search()
VIEWS = {
    "subsets": lambda fit: [
        *subsets.outcome(fit, found := subsets.search(fit), stepwise.select(fit, SEARCH)),
        *subsets.models(fit, found),
    ],
    "stability": lambda fit: stability.report(fit, SEARCH),
    "bootstrap": lambda fit: resampled.intervals(fit, bootstrap(fit, 200)),
    "robustness": lambda fit: robustness.survival(fit, refits(fit), resampled.coefficients(fit)[0]),
    "saved": lambda fit: side_by_side(fit, (SavedModel("Other", Model("y ~ c")),)),
    "shares": variation.term_correlations,
}


def side_by_side(fit, models):
    return saved.side_by_side(fit, saved.compared(fit, models), Layout())


def words(blocks):
    return " ".join(
        words(each for stack in block.stacks for each in stack) if isinstance(block, Columns) else markup(block)
        for block in blocks
        if isinstance(block, Static | Columns)
    )


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("formula", "rows", "options", "refused"),
    [
        ("y ~ 1", 70, {}, {"subsets", "stability"}),
        ("y ~ one * h", 70, {"cov_type": "HC3"}, set()),
        ("y ~ 0 + a + g", 70, {"weights": "weight", "exclude": [5]}, set()),
        ("exp(y) ~ day + poly(gap, 2)", 70, {"cov_type": "HAC"}, set()),
        ("y ~ a + copy + b", 70, {"cov_type": "cluster", "cluster": "team"}, {"stability"}),
        ("copy ~ a + b", 70, {}, {"subsets", "stability", "bootstrap", "robustness", "shares"}),
        ("y ~ a", 3, {}, set()),
    ],
)
def test_awkward_models_get_a_result_or_a_reason(formula, rows, options, refused):
    fit = hm.lm(formula, DATA[:rows], **options)
    for name, view in VIEWS.items():
        if name in refused:
            with pytest.raises(hm.HatmatrixError):
                list(view(fit))
        else:
            text = words(view(fit))
            # One term has no shares, and three rows cannot be split into folds.
            bare = (name == "shares" and len(fit.terms) < 2) or (name == "stability" and rows == 3)
            assert bare or "<table" in text, name
            assert not re.search(r"\bnan\b|\binf\b|= –", text), name


def test_a_saved_model_that_no_longer_fits_says_so_and_the_rest_stand():
    models = SavedModel("Old", Model("y ~ gone")), SavedModel("Kept", Model("y ~ b"))
    text = words(side_by_side(hm.lm("y ~ a", DATA), models))
    assert "Old cannot be fitted to the data as it is now. There is no column" in text
    assert "has the lowest leave-one-out error" in text
