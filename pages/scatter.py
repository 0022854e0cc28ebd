import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import state
from pages.shell.answer import Answer
from pages.shell.draw import show
from pages.shell.frame import enter

from core.analyses.scatter.views import plotted, scatter, scatter_3d, scatter_matrix
from core.errors import HatmatrixError

fit = enter()
variables = state.workspace().fit(plotted.variables)
labels = {code: each.label for code, each in variables.items()}
response, *others = variables.values()
if not others:
    raise HatmatrixError("A scatter plot needs a second numeric column. For factors, see Effects under Model fit.")
answer = Answer()


def colour() -> str | None:
    names, usual = state.workspace().fit(plotted.groupings)
    options = {None: "No group"} | {name: name for name in names}
    return controls.select("scatter.group", "Colour by", options, usual, help=plotted.GROUP_HELP)


with controls.tabs("scatter.tab", ["Two variables", "Scatter matrix", "3D"]) as tab:
    picture, side = st.columns([10, 3], gap="medium")
    with side, st.container(gap="xsmall"):
        if tab == "Two variables":
            y = variables[controls.select("scatter.y", "Up", labels)]
            free = plotted.across(variables, y)
            if not free:
                raise HatmatrixError("No other variable can go across. Choose another to go up.")
            x = variables[controls.select("scatter.x", "Across", free)]
            group = colour()
            degree = controls.switch("scatter.shape", "Fit", scatter.SHAPES, label_visibility="collapsed")
            flat = scatter.Options(
                degree,
                group,
                separate=controls.toggle("scatter.separate", "Separate lines", disabled=group is None),
                confidence=controls.toggle("scatter.confidence", "Confidence band", True, disabled=not degree),
                prediction=controls.toggle("scatter.prediction", "Prediction band", disabled=not degree),
                residuals=controls.toggle("scatter.residuals", "Residuals", disabled=not degree),
                smoother=controls.toggle("scatter.smoother", "Smoother"),
            )
            with picture:
                answer.show(scatter.two_variables, x, y, flat)
        elif tab == "Scatter matrix":
            with answer.place:
                show(plotted.lead)
            most, codes = scatter_matrix.MOST_VARIABLES, list(variables)
            usual = codes[: scatter_matrix.USUAL_VARIABLES]
            chosen = controls.several(
                "scatter.matrix", "Variables", codes, usual, format_func=labels.get, max_selections=most
            )
            group = colour()
            with picture:
                show(scatter_matrix.matrix, tuple(variables[code] for code in chosen), group)
        elif len(others) < 2:
            with picture:
                raise HatmatrixError("A 3D scene needs two numeric columns beside the response. See Two variables.")
        else:
            columns = [each.columns[0] for each in others]
            first = controls.select("scene.x", "Across", columns)
            second = controls.select("scene.y", "In depth", [name for name in columns if name != first])
            group = colour()
            choice = scatter_3d.has_others(fit, first, second)
            solid = scatter_3d.Options(
                controls.switch("scene.model", "Model", scatter_3d.MODELS, disabled=not choice) == "full",
                group,
                surface=controls.toggle("scene.surface", "Fitted surface", True),
                residuals=controls.toggle("scene.residuals", "Residuals", fit.nobs <= 150),
                confidence=controls.toggle("scene.confidence", "Confidence surfaces"),
                ellipsoid=controls.slider("scene.level", "Share within it", 10, 99, 95, format="%d%%") / 100
                if controls.toggle("scene.ellipsoid", "Data ellipsoid")
                else None,
            )
            with picture:
                answer.show(scatter_3d.scene, first, second, solid)
