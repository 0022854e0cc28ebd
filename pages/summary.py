import streamlit as st

from pages.shell import controls, state
from pages.shell.draw import draw, show_data
from pages.shell.frame import enter

from core.analyses.summary import views
from core.analyses.summary.options import Options
from core.data.examples import describe
from core.errors import HatmatrixError
from core.text import tr

fit = enter()
options, source = Options(state.settings(), fit), state.workspace().project.source

show_data(views.lead)
if source.digest is None:
    draw(views.about(describe(source.name)))

with controls.tabs(options.tab) as tab:
    if tab == "variables":
        page = options.variables
        show_data(views.variables, controls.select(page, width=220) if len(page.choices) > 1 else 0)
    elif tab == "data":
        if len(options.rows.choices) == 1:
            show_data(views.data)
        else:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                start, by = controls.select(options.rows), controls.select(options.sort)
                descending = controls.toggle(options.descending, disabled=by is None)
            show_data(views.data, start, by, descending)
    elif tab == "two_way":
        if len(options.down.choices) < 2:
            raise HatmatrixError(tr("A two-way table needs two columns. Open data that has more."))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            down, across = controls.select(options.down), controls.select(options.across)
            classes, share = controls.number(options.classes, width=130), controls.switch(options.share)
        show_data(views.two_way, down, across, classes, share)
    else:
        picture, side = st.columns([3, 1], gap="medium")
        with side:
            which, names = controls.switch(options.matrix), controls.several(options.correlated, wrap=True)
        with picture:
            show_data(views.matrix, names, which)
