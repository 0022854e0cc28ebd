from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.shell import old_controls as controls
from pages.shell import state, waiting
from pages.shell.draw import draw
from pages.shell.frame import enter

from core.display.blocks import Block, Code, Note, Table
from core.reports import files
from core.reports import sections as report
from core.reports.document import Document, document, file_stem
from core.reports.sections import brief_of
from core.reports.writers import pictures, tables
from core.reports.writers.latex import latex

fit = enter()
workspace = state.workspace()
memo, brief = workspace.fit, brief_of(workspace.dataset, workspace.project)
keys = report.chosen(fit, workspace.project, brief)
title = str(state.setting("report.title") or "").strip() or report.usual_title(fit)
author = str(state.setting("report.author") or "")


def download(label: str, name: str, make: Callable[[], str | bytes], **more: Any) -> None:
    """`make` runs on a click, in another thread, so it must not touch the session."""
    st.download_button(
        label, make, name, key=f"download.{label}", on_click="ignore", icon=":material/download:", **more
    )


def whole(writer: Callable[[Document], bytes]) -> Callable[[], bytes]:
    return lambda: writer(document(title, report.written(memo, keys, brief), author))


def preview(label: str, default: str) -> list[Block]:
    names = {key: f"{number}. {report.SECTIONS[key].title}" for number, key in enumerate(keys, 1)}
    key = controls.select(f"report.from.{default}", label, names, default, width=280)
    if not waiting.agreed(f"report.run.{key}", "Work this section out", report.SECTIONS[key].seconds(fit, brief)):
        return []
    with st.spinner("Working…", show_time=True):
        return memo(report.section, key, brief)


with controls.tabs("report.tab", ["Report", "Tables and figures", "Data and scripts"]) as tab:
    if tab == "Report":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.text("report.title", "Title", placeholder=report.usual_title(fit), max_chars=200)
            controls.text("report.author", "Author", placeholder="Optional", max_chars=200, width=180)
            download("Web page", f"{file_stem(title)}.html", whole(files.WRITERS[".html"]), type="primary")
            download("Word document", f"{file_stem(title)}.docx", whole(files.WRITERS[".docx"]), type="primary")
        draw(report.wait(fit, keys, brief))
        side, page = st.columns([1, 3], gap="medium")
        with side, st.container(gap="xxsmall"):
            for key, section in report.SECTIONS.items():
                if key not in report.ALWAYS:
                    controls.toggle(f"report.with.{key}", str(section.title), report.starts_on(fit, key, brief))
        with page, st.container(border=True):
            draw(preview("Preview", "findings"))
    elif tab == "Tables and figures":
        with st.container(horizontal=True):
            download("All tables, Excel", "tables.xlsx", whole(files.WRITERS[".xlsx"]), type="primary")
            download("All tables, CSV", "tables.zip", whole(files.csv_tables))
            download("All tables, LaTeX", "tables.tex", whole(files.WRITERS[".tex"]))
            download("All figures, PNG", "figures-png.zip", whole(files.png_figures))
            download("All figures, SVG", "figures-svg.zip", whole(files.svg_figures))
        draw([Note("These hold the sections that are switched on under Report."), *report.wait(fit, keys, brief)])
        items = report.exhibits(preview("Or take one from", "fit"))
        if items:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                name = controls.select("report.item", "Table or figure", list(items))
                item, stem = items[name], file_stem(name)
                if isinstance(item, Table):
                    download("Excel", f"{stem}.xlsx", partial(tables.excel, [item]))
                    download("CSV", f"{stem}.csv", partial(tables.csv, item))
                    download("LaTeX", f"{stem}.tex", partial(latex, [item]))
                else:
                    download("PNG", f"{stem}.png", partial(pictures.png, item))
                    download("SVG", f"{stem}.svg", partial(pictures.svg, item))
            draw([item])
    else:
        with st.container(horizontal=True):
            download(
                "Scripts with the data",
                "analysis.zip",
                partial(files.scripts_with_data, fit, brief.origin),
                type="primary",
            )
            download("Data, CSV", "data.csv", partial(files.csv_data, fit))
            small = files.fits_excel(fit)
            why = None if small else "The data is too large to write as Excel. Take the CSV file."
            download("Data, Excel", "data.xlsx", partial(files.excel_data, fit), disabled=not small, help=why)
        draw(
            [Note("The data has every row, with its fitted value and diagnostics. Each script refits the model to it.")]
        )
        with st.spinner("Working…", show_time=True):
            scripts = memo(files.scripts, brief.origin)
        with st.container(horizontal=True):
            languages = {"analysis.R": "R", "analysis.py": "Python"}
            name = controls.switch("report.script", "Script", languages, label_visibility="collapsed")
            download("This script", name, partial(str, scripts[name]))
        draw([Code(scripts[name])])
