"""With a marked label on every column, no page or report section shows a bare name outside formulas and code."""

import re

import numpy as np
import pandas as pd
import pytest

from core.data.steps import Label
from core.display.blocks import Unavailable
from core.lessons.options import YOURS
from core.project.preparing import with_steps
from core.reports import sections
from pages.shell.navigation import TITLES
from tests.pages.app import App
from tests.pages.test_languages import in_blocks, on_screen

NAMES = ["zqy", "zqyes", "zqa", "zqb", "zqc", "zqg", "zqw", "zqid", "zqspare"]
MODELS = {
    "numbers": {"formula": "log(zqy) ~ zqa * zqg + zqb + I(zqb^2) + zqc + I(zqc / zqw)", "weights": "zqw"},
    "yes or no": {"formula": "zqyes ~ center(zqa) * zqb + zqc + zqg"},
}
# Names are edited on the data sheet. Practice questions print a fit as R does.
PAGES = [
    page for page in TITLES if page not in ("prepare", "practice", "share", "lecture") and not page.startswith("learn_")
]
LESSONS = ["covariance", "least_squares", "dummies", "matrices"]
SETTINGS = {"effects.mediation.of": "zqc", "effects.mediation.through": ("zqb",), "nested.full": True}


def labelled(model):
    random, n = np.random.default_rng(1), 90
    table = pd.DataFrame(random.uniform(1, 3, (n, len(NAMES))), columns=NAMES).round(3)
    table["zqy"] += 2 * (table["zqa"] - 1) ** 2
    table["zqyes"], table["zqg"] = random.choice(["no", "yes"], n), random.choice(["low", "mid", "top"], n)
    table["zqid"], table.loc[3, "zqc"] = np.arange(n) % 9, np.nan
    app = App("share").upload("survey.csv", table.to_csv(index=False))
    app.workspace.change_model(**MODELS[model])
    if model == "yes or no":
        app.workspace.change_inference(cov_type="cluster", cluster="zqid")
    project = with_steps(app.workspace.project, tuple(Label(name, f"⟪{name.upper()} <b>*⟫", "cm") for name in NAMES))
    for key, value in SETTINGS.items():
        project = project.with_setting(key, value)
    app.workspace.change(project)
    return app


@pytest.fixture(scope="module")
def app():
    return labelled("numbers")


def bare(texts):
    """A picker's "name · label", a formula and a restriction may hold names."""
    lines = {line.strip() for text in texts for line in text.splitlines()}
    return sorted(
        line for line in lines if re.search("zq[a-z]", line) and not re.search("zq.* · .*⟪|zq.* ~ |] = zq", line)
    )


def check(texts):
    texts = list(texts)
    assert not bare(texts), "\n".join(bare(texts))
    assert any("⟪" in text for text in texts)


@pytest.mark.parametrize("page", PAGES)
def test_a_page_shows_labels(app, page):
    texts = list(on_screen(app.go(page)))
    for place in range(1, len(app.tabs)):
        texts += on_screen(app.open_tab(place))
    check(texts)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_on_your_data_shows_labels(app, lesson):
    check(on_screen(app.set(f"{lesson}.data", YOURS).go(f"learn_{lesson}")))


@pytest.mark.parametrize(
    ("model", "keys"), [("numbers", list(sections.SECTIONS)), ("yes or no", ["fit", "predict", "method"])]
)
def test_a_report_shows_labels(model, keys):
    workspace = labelled(model).workspace
    brief = sections.brief_of(workspace.dataset, workspace.project)
    written = sections.written(workspace.fit, keys, brief)
    blocks = [block for _, each in written for block in each if not isinstance(block, Unavailable)]
    steps = " ".join(workspace.project.source.preparation.in_words())  # they record what was done to each name
    check(text.replace(steps, "") for text in in_blocks(blocks))


def test_the_sidebar_shows_labels():
    check(on_screen(labelled("yes or no").open_more().go("fit")))


def test_the_check_finds_a_name():
    assert bare(["The slope of zqa on ⟪ZQY⟫", "zqa · ⟪ZQA⟫", "zqy ~ zqa"]) == ["The slope of zqa on ⟪ZQY⟫"]
