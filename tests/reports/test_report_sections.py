import io
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest

import core as hm
from core.analyses.brief import Brief
from core.analyses.paper import part
from core.data.options import ReadOptions
from core.data.prepare import Preparation
from core.data.steps import Merge, Rename, RowFilter
from core.display.blocks import Figure, Heading, Hint, Note, Table, Text, Unavailable
from core.model.spec import Inference, Model
from core.project.dataset import Memo, example_dataset, file_dataset
from core.project.project import Project
from core.reports import files
from core.reports import sections as report
from core.reports.document import document
from core.reports.method import version
from core.reports.opening import _clearest
from core.reports.sections import brief_of
from core.reports.writers import pictures
from tests.reports import awkward

CHEDDAR = hm.lm("taste ~ Acetic + H2S + Lactic", hm.example("cheddar"))


def words(blocks):
    fields = ("text", "reason", "title", "description")
    return " ".join(getattr(block, name) for block in part(blocks) for name in fields if hasattr(block, name))


def said(key, fit=CHEDDAR, **settings):
    brief = Brief(settings=tuple((name.replace("_", "."), value) for name, value in settings.items()))
    return words(report.section(fit, key, brief))


def test_the_findings_give_rs_numbers():
    # summary(lm(taste ~ Acetic + H2S + Lactic)) and confint, in R.
    text = said("findings")
    assert "explains 65.2% of the variation in taste" in text and "standard deviation is 10.1." in text
    assert "evidence of an effect for H2S and Lactic. For Acetic there is no clear evidence" in text
    assert "coefficient is 3.91 (95% interval 1.35 to 6.48; p = 0.004)" in text


def numbers(blocks):
    """All that the tables and figures hold."""
    blocks = part(blocks)
    frames = [each.frame for each in blocks if isinstance(each, Table)]
    frames += [frame for each in blocks if isinstance(each, Figure) for frame in each.data.values()]
    return np.array([cell for frame in frames for cell in frame.to_numpy(object).flat if isinstance(cell, float)])


# In R, with m <- lm(taste ~ Acetic + H2S + Lactic, cheddar).
FROM_R = {
    "summary": [0.549539299, 0.755752275, 0.644812285],  # cor(cheddar)
    "scatter": [13.0099623, 4.54835183, 21.4715728],  # predict(m), at the least H2S and the others' means
    "fit": [-28.8767696, 0.327741288, 3.91184107, 19.6705434, 0.65177469],  # coef(m), and R²
    "effects": [24.1986986, 14.0960381, 34.301359],  # predict(m), at the least Acetic and the others' means
    "nested": [0.5542675, 1007.65809, 533.317266, 2668.41109],  # car::Anova(m)
    "diagnostics": [0.171465344, 0.831169462],  # max(cooks.distance(m)), and shapiro.test(resid(m))$p.value
    "collinearity": [1.83158921, 1.99219958, 1.93791161],  # car::vif(m)
    "predict": [24.4877259, 3.31949489, 45.6559569],  # predict(m, interval = "prediction"), at 5.5, 5.94 and 1.44
    "stepwise": [140.647464, 144.888153],  # extractAIC of taste ~ H2S + Lactic, and of taste ~ H2S
    "subsets": [140.647464, 144.888153, 2668.41109],  # the same, and deviance(m)
    "robustness": [-9.96456872, 10.6200513, -2.47039918],  # of Acetic: coefci(m, vcov = vcovHC), and subset = -15
}


@pytest.mark.parametrize("key", FROM_R)
def test_a_section_gives_rs_numbers(key):
    found = numbers(report.section(CHEDDAR, key, Brief()))
    assert not [value for value in FROM_R[key] if not np.isclose(found, value, rtol=1e-6, atol=0).any()]


def test_the_findings_carry_the_doubts():
    curved = hm.lm("y ~ x", awkward.table().assign(y=lambda d: d["x"] ** 3))
    assert "Linearity: The residuals bend." in said("findings", curved)


def test_one_small_p_among_many_is_not_made_a_finding():
    text = said("findings", hm.lm(awkward.FORMULA, awkward.table(), "w", [3], "HC3"))
    assert "The analyst excluded 1 more." in text and "may well be a fluke" in text and "clearest" not in text


def test_the_method_states_the_data_the_rows_the_settings_and_the_version():
    lines = [f"{k % 7},{k * k % 11},{'abc'[k % 3]},{k % 4}" for k in range(1, 41)]
    lines[4] = "5,,c,1"
    dataset = file_dataset("plots.csv", "\n".join(["y,x,g,w", *lines]).encode(), ReadOptions())
    steps = Preparation(
        (RowFilter("y", low=1.0), Rename("x", "size"), Merge("g", "ab", ("a", "b")), Rename("gone", "z"))
    )
    model = Model("y ~ size + g", "w", (2,), (("g", "c"),))
    project = Project(replace(dataset.source, preparation=steps), model, Inference("HC1", level=0.9))
    text = words(report.section(dataset.fit(project).subject, "method", brief_of(dataset, project)))
    for expected in (
        'the file "plots.csv". Rows: 40; columns: 4.',
        'In g, a and b were merged into "ab"',
        "Rows were kept where y is at least 1",
        "The filters leave 35 rows",
        "x was renamed size",
        "24 of 35 rows; 1 has a gap; 9 have zero weight; 1 excluded",
        "A gap in size: row 5.",
        "Excluded by the analyst: row 2.",
        "weighted by w",
        "Reference levels: g = c.",
        "HC1 standard errors. They have 21 degrees of freedom",
        "90% confidence",
        f"Hatmatrix {version()}",
        dataset.source.digest,
    ):
        assert expected in text
    assert "gone" not in text  # a broken step was not done


def test_a_simulated_example_is_called_so():
    dataset = example_dataset("body")
    project = Project(dataset.source, Model("weight ~ height"))
    assert "simulated example" in words(
        report.section(dataset.fit(project).subject, "method", brief_of(dataset, project))
    )


@pytest.mark.parametrize(
    ("key", "settings", "expected"),
    [
        ("summary", {"summary_matrix": "covariance"}, "Covariance matrix"),
        ("summary", {"summary_down": "H2S"}, "H2S down, taste across"),
        ("scatter", {"scatter_x": "Acetic", "scatter_shape": 2}, "A parabola in Acetic"),
        ("scatter", {"scatter_matrix": ("taste", "H2S")}, "Scatter matrix"),
        ("nested", {"nested_type": 1}, "Analysis of variance, Type I "),
        ("nested", {"nested_drop": ("Acetic",)}, "Dropping Acetic costs no more"),
        ("nested", {"nested_block0": ("H2S", "Lactic")}, "1 block of 2 improves"),
        ("nested", {"nested_restriction": "H2S = Lactic"}, "Imposing H2S = Lactic"),
        ("nested", {"nested_other": ". ~ nothing"}, 'There is no column "nothing"'),
        ("diagnostics", {"diagnostics_ordered": True}, "Residuals in the order of the rows"),
        ("diagnostics", {"diagnostics_predictor": "H2S"}, "H2S, given the others"),
        ("collinearity", {"collinearity_scaling": "belsley"}, "Uncentred, with the intercept"),
        ("collinearity", {"collinearity_x": "Acetic"}, "ellipse of Acetic and"),
        ("predict", {"predict_value_H2S": 99.0}, "H2S lies outside the data"),
        ("bootstrap", {"fit_resamples": 500, "fit_seed": 7}, "seed 7. From 500 resamples"),
        (
            "stepwise",
            {"stepwise_criterion": "bic", "stepwise_keep": ("Acetic",)},
            "by BIC. Terms that had to stay: Acetic.",
        ),
        ("robustness", {"robustness_coefficient": "Lactic"}, "The coefficient of Lactic"),
    ],
)
def test_a_section_follows_its_page(key, settings, expected):
    assert expected in said(key, **settings) and expected not in said(key)
    usual = [words([block]) for block in part(report.section(CHEDDAR, key, Brief()))]
    for junk in () if key in ("bootstrap", "robustness") else (float("nan"), ("nothing",), "nothing", -1):
        text = said(key, **dict.fromkeys(settings, junk))
        if not (junk == -1 and key == "predict"):  # a value to predict at may be any number
            assert not [each for each in usual if each not in text], junk


def test_saved_models_join_the_report_and_slow_sections_do_not():
    dataset = example_dataset("cheddar")
    project = Project(dataset.source, Model("taste ~ H2S"))
    assert not {"saved", "bootstrap", "subsets", "stability", "robustness"} & {
        *report.chosen(CHEDDAR, project, Brief())
    }
    project = project.save_model("Small").with_setting("report.with.fit", False)
    brief = brief_of(dataset, project)
    assert "saved" in report.chosen(CHEDDAR, project, brief) and "fit" not in report.chosen(CHEDDAR, project, brief)
    (table,) = (each for each in report.section(CHEDDAR, "saved", brief) if isinstance(each, Table))
    assert table.heading(table.frame.columns[0]) == "Small"


STUDY = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 5)), columns=[*"yxmzu"]).assign(
    g=[*"ab"] * 30, h=[*"abc"] * 20
)
MEDIATION = {"effects.mediation.of": "x", "effects.mediation.through": ("m",)}


@pytest.mark.parametrize(
    ("key", "settings", "before", "after", "expected"),
    [
        ("mediation", MEDIATION, "x + m", "x * m", "both outside any interaction"),
        ("mediation", MEDIATION, "x + m + z + u", "x + m * g + z + u", "no longer allows this choice: m. Mediation"),
        ("mediation", MEDIATION, "x + m + z", "x * g + m + z", "no longer allows this choice: x. Mediation"),
        ("mediation", {"effects.mediation.through": ("m", "z")}, "x + m + z", "x + m * u + z", "choice: m"),
        ("slopes", {"effects.tab": "slopes"}, "x * m", "x + m", "need an interaction"),
        ("slopes", {"effects.slopes.of": "x"}, "x * m", "x + m * z", "choice: x. Simple slopes"),
        ("means", {"effects.means.of": "g"}, "x + g", "x", "need a factor"),
        ("means", {"effects.means.of": "g"}, "g + h", "h", "choice: g."),
        ("surface", {"effects.surface.x": "x"}, "x * m", "1", "A surface needs"),
        ("surface", {"effects.surface.x": "x"}, "x * m", "z * m", "choice: x."),
        ("predict", {"predict.inverse.for": "x"}, "x", "g", "Inverse prediction needs"),
        ("predict", {"predict.inverse.for": "x"}, "x + m", "m", "choice: x."),
        ("robustness", {"robustness.coefficient": "x"}, "x + m", "m", "choice: x."),
    ],
)
def test_a_section_that_the_model_has_ruled_out_stays_and_says_why(key, settings, before, after, expected):
    settings = tuple(({"effects.mediation.of": "x"} | settings if key == "mediation" else settings).items())
    brief, project = Brief(settings=settings), Project(example_dataset("cheddar").source, Model(""), settings=settings)
    for terms in before, after:
        fit = hm.lm(f"y ~ {terms}", STUDY)
        assert key in report.chosen(fit, project, brief)
        assert (expected in words(report.section(fit, key, brief))) == (terms == after)


def test_only_instructions_for_the_screen_are_dropped():
    blocks = [Note("Ideally it is level."), Hint("Click a dot."), Note("Click rate is level."), Text("x"), Heading("y")]
    assert [each.text for each in part(blocks)] == ["Ideally it is level.", "Click rate is level.", "x", "y"]


HARD = {
    "no predictors": ("y ~ 1", 90, {}),
    "only factors": ("y ~ g * h", 90, {"cov_type": "cluster", "cluster": "odd"}),
    "no intercept": ("y ~ 0 + x + day", 90, {"weights": "w", "cov_type": "HAC"}),
    "aliased": ("log(y) ~ poly(x, 2) + z + I(2 * z) + lone", 90, {"exclude": [3], "cov_type": "HC3"}),
    "perfect": ("I(2 * x) ~ x + z", 90, {}),
    "three rows": ("y ~ x", 3, {}),
}
# The sections that have no table or figure, besides the two that are all prose, saved models and mediation.
BARE = {
    "no predictors": "scatter effects nested collinearity stepwise subsets stability shrinkage slopes means surface",
    "no intercept": "shrinkage slopes means surface",
    "only factors": "scatter surface",
    "aliased": "stability",
    "perfect": "nested diagnostics bootstrap stepwise subsets stability robustness slopes means",
    "three rows": "collinearity validation shrinkage slopes means surface",
}
# The sections that refuse all or a part, each with its cause.
REFUSED = {
    "aliased": {"stability": "aliased"},
    "perfect": {"thesis": "fits every row exactly"}
    | dict.fromkeys(["fit", *BARE["perfect"].split()[:-1]], "fits every row exactly"),
    "three rows": {"diagnostics": "two more rows", "stability": "Too few distinct rows"}
    | dict.fromkeys(["validation", "shrinkage"], "Too few rows are left"),
    "no intercept": {"thesis": "needs an intercept", "shrinkage": "need an intercept"},
    "no predictors": {"thesis": "no predictor"},
}


@pytest.mark.parametrize("case", HARD)
def test_every_section_of_a_hard_model_is_made_or_says_why(case):
    formula, rows, options = HARD[case]
    fit = Memo(hm.lm(formula, awkward.table().head(rows), **options))
    sections = dict(report.written(fit, report.SECTIONS, Brief(settings=(("fit.resamples", 500),))))
    parts = {key: part(blocks) for key, blocks in zip(report.SECTIONS, sections.values(), strict=True)}
    bare = {key for key, blocks in parts.items() if not any(isinstance(each, Table | Figure) for each in blocks)}
    assert bare == {"findings", "method", "saved", "mediation", *BARE.get(case, "").split()}
    assert all(map(words, parts.values()))
    reasons = {key: words([each for each in blocks if isinstance(each, Unavailable)]) for key, blocks in parts.items()}
    causes = {"saved": "No other model", **REFUSED.get(case, {})}
    assert {key for key in reasons if reasons[key]} == causes.keys()
    assert not [key for key, cause in causes.items() if cause not in reasons[key]]
    text = words(block for blocks in sections.values() for block in blocks)
    assert not re.search(r"\b(nan|sidebar|click|Click|tab)\b", text)
    written = document(case, sections.items())
    assert not [table.number for table in written.tables if not table.title]
    book = openpyxl.load_workbook(io.BytesIO(files.WRITERS[".xlsx"](written)))
    cells = [cell for sheet in book for row in sheet.values for cell in row if isinstance(cell, int | float)]
    assert all(np.isclose(cells, estimate).any() for estimate in fit.subject.params.dropna())
    assert files.WRITERS[".tex"](written).decode().count("\\caption") >= len(written.tables)
    assert all("<path" in pictures.svg(each) for each in part(sections["Effects"]) if isinstance(each, Figure))


def test_the_findings_quote_a_factor_s_clearest_difference():
    fit = hm.lm("weight ~ group", pd.DataFrame({"weight": [1, 2, 3, 11, 12, 13], "group": list("aaabbb")}))
    assert "When group is b rather than a, weight is on average 10 higher" in " ".join(_clearest(fit))


def test_a_section_that_needs_a_repeated_name_says_so():
    table = hm.example("cheddar")
    fit = hm.lm("taste ~ H2S + Lactic", pd.concat([table, table[["Acetic"]]], axis="columns"))
    refused = [key for key in report.SECTIONS if 'Several columns are named "Acetic"' in said(key, fit)]
    assert refused == ["summary", "validation", "shrinkage"]
