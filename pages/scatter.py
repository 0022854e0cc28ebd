import streamlit as st

from pages.shell import controls, state
from pages.shell.answer import Answer
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.scatter.options import Options, SceneOptions
from core.analyses.scatter.views import plotted, scatter, scatter_3d, scatter_matrix
from core.display.charts import GROUPS
from core.errors import HatmatrixError
from core.text import tr

fit = enter()
options, scene = Options(state.settings(), fit), SceneOptions(state.settings(), fit)
if not scene.columns:
    raise HatmatrixError(tr("A scatter plot needs a second numeric column. For factors, see Effects."))
answer = Answer()


def colour() -> str | None:
    hint = tr("Any column with at most {most} values. Merge the levels of one that has more.", most=len(GROUPS))
    return controls.select(options.group, help=hint)


with controls.tabs(options.tab) as tab:
    picture, side = st.columns([10, 3], gap="medium")
    with side, st.container(gap="xsmall"):
        if tab == "two":
            y = controls.select(options.y)
            x, group = controls.select(options.x), colour()
            shape = controls.select(options.shape)
            controls.toggle(options.separate, disabled=group is None or shape == "model")
            for layer in options.confidence, options.prediction, options.residuals:
                controls.toggle(layer, disabled=not shape)
            controls.toggle(options.smoother)
            with picture:
                answer.show(scatter.two_variables, *options.variables(x, y), options.layers)
        elif tab == "matrix":
            with answer.place:
                show(plotted.lead)
            chosen, group = controls.several(options.matrix), colour()
            with picture:
                show(scatter_matrix.matrix, options.variables(*chosen), group)
        elif len(scene.columns) < 2:
            with picture:
                raise HatmatrixError(tr("A 3D scene needs two numeric columns beside the response. See Two variables."))
        else:
            first, second, group = controls.select(scene.x), controls.select(scene.y), colour()
            controls.switch(scene.model, disabled=not scatter_3d.has_others(fit, first, second))
            for layer in scene.surface, scene.contours, scene.residuals, scene.confidence:
                controls.toggle(layer)
            if controls.toggle(scene.ellipsoid):
                controls.slider(scene.level, format="%d%%")
            with picture:
                answer.show(scatter_3d.scene, first, second, scene.layers(group))
