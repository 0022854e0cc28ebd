import pytest

from core.analyses.selection.views import subsets
from core.errors import HatmatrixError
from core.model.resampling import counts as resampling
from core.project.project import MOST_SAVED
from tests.pages.app import App
from tests.reference.selection import noise


def test_all_subsets_finds_what_forward_selection_misses():
    app = App("stepwise", "cement").set("stepwise.tab", "subsets")
    assert "keeps x1, x2 and x4 (AIC 25.0). Stepwise selection finds it too" in app.text
    assert "Every subset" in app.text
    app.pick("stepwise.direction", "forward").pick("stepwise.criterion", "bic")
    assert "keeps x1 and x2 (BIC 27.1). Stepwise selection misses it by 0.12" in app.text
    assert app.click("stepwise.use_best").workspace.project.model.formula == "y ~ x1 + x2"


def test_stability_tells_noise_from_signal_and_a_search_cut_short_says_so(monkeypatch):
    app = App("stepwise", "diabetes").set("stepwise.tab", "stability")
    assert "The chosen model is better than chance" in app.text
    app.upload("noise.csv", noise(0).to_csv(index=False)).workspace.change_model(formula="y ~ .")
    assert "The chosen model is no better than chance" in app.set("stepwise.tab", "stability").text
    assert "Compare these shares with each other" in app.text
    assert "of 500 resamples could not be searched" in app.text
    monkeypatch.setattr(subsets, "SECONDS", 1e-9)
    assert "best models found, not the proven best" in app.set("stepwise.tab", "subsets").text


def test_model_fit_has_shares_and_bootstrap_intervals():
    app = App("fit", "cheddar").set("fit.tab", "variation")
    assert "Share of R²" in app.text
    assert "From 500 resamples of the rows" in app.set("fit.tab", "bootstrap").pick("fit.resamples", 500).text


def test_a_conclusion_survives_or_not():
    app = App("robustness", "sleep")
    assert "parent_sleep is negative. That holds in 7 of 7 checks" in app.text
    assert "clearly negative under “Dropping parent_sleep”" in app.pick("robustness.coefficient", "baby_sleep").text


def test_long_work_waits_for_a_button(monkeypatch):
    monkeypatch.setattr(resampling, "expected_seconds", lambda *_: 40)
    app = App("robustness", "cheddar")
    assert "roughly 40 seconds" in app.text
    assert "Huber regression" not in app.text
    assert "Huber regression" in app.click("robustness.run").text


def test_saved_models_stand_side_by_side_and_can_be_used_and_removed():
    app = App("models", "prestige").click("models.save")
    first = app.workspace.project.model
    app.workspace.change_model(formula="prestige ~ women")
    app.run().pick("models.name", "$x$ </b>").click("models.save")
    assert "Model 1 has the lowest leave-one-out error" in app.text and "on the 98 rows that they share" in app.text
    assert "for $x$ </b>." in app.text
    app.workspace.change_model(formula="income ~ women")
    assert "cannot be compared between models with different responses" in app.run().text
    assert app.click("models.use").workspace.project.model == first
    assert [each.name for each in app.click("models.remove").workspace.project.saved] == ["$x$ </b>"]


def test_saved_names_differ_and_their_number_is_limited():
    project = App().workspace.project.save_model()
    with pytest.raises(HatmatrixError, match="same name"):
        project.save_model(" Model  1")
    for _ in range(MOST_SAVED - 1):
        project = project.save_model()
    with pytest.raises(HatmatrixError, match="Remove one"):
        project.save_model()
