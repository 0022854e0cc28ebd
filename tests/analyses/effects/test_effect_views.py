import numpy as np
import pytest

import core as hm
from core.analyses.brief import Brief
from core.analyses.effects import section
from core.analyses.effects.options import Options
from core.analyses.effects.views import plot, slopes, values
from core.analyses.nested.views.anova_table import each_term
from core.analyses.paper import part
from core.analyses.scatter import options as scatter_options
from core.analyses.scatter.views import scatter, scatter_3d
from core.display.blocks import Figure, Finding, Note, Table
from tests.reference.models import DATA, close

pytestmark = pytest.mark.filterwarnings("error")


def first(kind, blocks):
    return next(block for block in part(blocks) if isinstance(block, kind))


def test_the_dots_are_the_data_or_else_partial_residuals():
    close(first(Figure, plot.effect(hm.lm("y ~ x * g", DATA), "x", "g")).data["points"]["y"], DATA.y)
    fit = hm.lm("y ~ x + z", DATA)
    dots = first(Figure, plot.effect(fit, "x", None)).data["points"]
    close(dots["y"], DATA.y - fit.params["z"] * (DATA.z - DATA.z.mean()))


def test_the_named_values_stay_within_the_data():
    data = DATA.assign(skewed=np.exp(DATA.u))
    named = values.named(hm.lm("y ~ x * log(skewed)", data), "skewed")
    close(list(named.values()), [data.skewed.min(), data.skewed.mean(), data.skewed.mean() + data.skewed.std()])
    assert next(iter(named)).endswith("(lowest)")


def test_it_says_when_no_slope_is_significant():
    fit = hm.lm("y ~ x * z", DATA.assign(y=hm.lm("y ~ x * z", DATA).resid))
    assert "includes zero over the whole range of z" in first(Note, slopes.simple_slopes(fit, "x", "z")).text


@pytest.mark.parametrize("terms", ["I(x > 5) * z", "cut(x, 3) * z"])
def test_a_number_in_classes_is_offered_no_slope(terms):
    assert list(Options((), hm.lm(f"y ~ {terms}", DATA)).slope.choices) == ["z"]


def test_a_section_starts_on_once_its_tab_has_been_used():
    fit = hm.lm("y ~ x * g + z + u", DATA)
    brief = Brief(settings=(("effects.tab", "slopes"), ("effects.mediation.through", ("z", "u"))))
    assert [each.id for each in section.SECTIONS if each.used(fit, brief)] == ["slopes", "mediation"]
    assert not any(each.used(fit, Brief()) for each in section.SECTIONS)


def test_scatter_starts_with_the_model_itself():
    fit = hm.lm("y ~ poly(x, 5) + z", DATA)
    options = scatter_options.Options((("scatter.x", "x"), ("scatter.group", None)), fit)
    blocks = list(scatter.two_variables(fit, *options.variables("x", "y"), options.layers))
    curve = first(Figure, blocks).data["curve"]
    close(curve["fit"], fit.predict(curve[["x"]].assign(z=DATA.z.mean()))["fit"])
    assert f"{fit.rsquared:.1%}" in first(Finding, blocks).text


@pytest.mark.parametrize("terms", ["x", "x + z + total", "x + lag(z)"])
def test_scatter_starts_with_the_line_where_the_model_has_no_other_curve(terms):
    assert scatter_options.Options((("scatter.x", "x"),), hm.lm(f"y ~ {terms}", DATA)).shape.value == 1


def test_the_contours_of_a_scene_lie_on_the_fit():
    fit = hm.lm("y ~ x * z", DATA)
    scene = next(scatter_3d.scene(fit, "x", "z", scatter_3d.Layers(surface=False, contours=True)))
    assert len(scene.traces) > 5
    for line in scene.traces[1:]:
        at = DATA.iloc[:0].assign(x=line["x"][:-1], z=line["y"][:-1])
        close(fit.predict(at)["fit"], line["z"][0], atol=0.01)


def test_partial_eta_squared_is_the_share_of_what_the_others_leave():
    fit = hm.lm("y ~ x + g", DATA)
    shown = first(Table, each_term(fit, 2)).frame["partial_eta_sq"]
    close(shown, [1 - fit.ssr / hm.lm(f"y ~ {other}", DATA).ssr for other in "gx"] + [np.nan])
