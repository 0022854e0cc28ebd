import numpy as np
import pytest

import core as hm
from core.analyses.fit.views import model_fit
from core.analyses.nested.views import f_test
from core.analyses.paper import part
from core.display.blocks import Equation, Figure
from core.model.hypothesis import FTest


def first(kind, blocks):
    return next(block for block in part(blocks) if isinstance(block, kind))


@pytest.mark.parametrize("weights", [None, "income"])
def test_the_interval_plot_shows_the_standardised_column(weights):
    fit = hm.lm("prestige ~ education + type", hm.example("prestige"), weights=weights)
    figure, tidy = first(Figure, model_fit.coefficients(fit)), fit.tidy().iloc[1:]
    assert np.allclose(figure.data["terms"]["x"], tidy["standardized"])
    assert np.allclose(figure.data["terms"]["left"], tidy["standardized"] * tidy["lower"] / tidy["estimate"])
    assert "Standardised coefficient" in str(figure.spec)


@pytest.mark.parametrize("terms", ["education * type", "education * women", "women + women:education", "0 + type"])
def test_the_plot_is_not_called_standardised_where_centring_matters(terms):
    figure = first(Figure, model_fit.coefficients(hm.lm(f"prestige ~ {terms}", hm.example("prestige"))))
    assert "not centred" in str(figure.spec) and np.isfinite(figure.data["terms"]["x"]).all()


def test_a_name_that_starts_with_a_digit_gets_a_times_sign():
    fit = hm.lm("prestige ~ `2002` + women", hm.example("prestige").rename(columns={"income": "2002"}))
    assert [name for _, name in first(Equation, model_fit.coefficients(fit)).terms] == ["", "× 2002", "women"]


def test_an_f_from_numpy_is_laid_out():
    fit = hm.lm("prestige ~ women", hm.example("prestige"))
    figure = first(Figure, f_test.in_full(fit, FTest(np.float64(500), 1, 100, 1.0), "no", "yes"))
    assert figure.data["marks"]["label"][0] == "F = 500.0 →"
