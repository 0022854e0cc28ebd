import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import state
from pages.shell.draw import draw, show_data
from pages.shell.frame import enter

from core.analyses.summary import views as summary
from core.data.examples import describe
from core.display import selectable as choices
from core.errors import HatmatrixError

columns = summary.model_first(enter())
workspace = state.workspace()
table, source = workspace.table.subject, workspace.project.source

show_data(summary.lead)
if source.digest is None:
    draw(summary.about(describe(source.name)))

with controls.tabs("summary.tab", ["Variables", "Data", "Two-way table", "Correlation and covariance"]) as tab:
    if tab == "Variables":
        pages = summary.pages(len(columns), summary.VARIABLES_A_PAGE)
        start = controls.select("summary.variables", "Columns", pages, width=220) if len(pages) > 1 else 0
        show_data(summary.variables, start)
    elif tab == "Data":
        pages = summary.pages(len(table), summary.rows_a_page(table))
        if len(pages) == 1:
            show_data(summary.data)
        else:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                start = controls.select("summary.rows", "Rows", pages)
                by = controls.select(
                    "summary.sort", "Sort all by", {None: "Row number"} | {name: name for name in columns}
                )
                descending = controls.toggle("summary.descending", "Largest first", disabled=by is None)
            show_data(summary.data, start, by, descending)
    elif tab == "Two-way table":
        if len(columns) < 2:
            raise HatmatrixError("A two-way table needs two columns. Open data that has more.")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            down = controls.select("summary.down", "Down", columns)
            across = controls.select("summary.across", "Across", [name for name in columns if name != down])
            about = controls.number("summary.classes", "Classes, about", 5, 2, 20, width=130)
            share = controls.switch("summary.share", "Show", summary.SHARES)
        show_data(summary.two_way, down, across, about, share)
    else:
        measured = workspace.table(choices.measured_columns)
        usual = workspace.fit(summary.usually_correlated)
        picture, options = st.columns([3, 1], gap="medium")
        with options:
            which = controls.switch("summary.matrix", "Matrix", summary.MATRICES)
            most = summary.MOST_CORRELATED
            names = controls.several("summary.correlated", "Variables", measured, usual, max_selections=most, wrap=True)
        with picture:
            show_data(summary.matrix, names, which)
