from collections.abc import Callable
from dataclasses import replace
from functools import partial
from mimetypes import guess_type
from typing import Any

import streamlit as st

from pages.shell import controls, figure_editor, state, table_style, waiting
from pages.shell.draw import draw
from pages.shell.frame import enter

from core.display.blocks import Block, Code, Finding, Note, Table
from core.reports import exhibits, files, sections
from core.reports.document import Document, document, file_stem
from core.reports.options import Options
from core.reports.writers import pictures, tables
from core.reports.writers.latex import latex
from core.text import language, tr

fit = enter()
workspace, options = state.workspace(), Options(state.settings())
memo = workspace.fit
# The controls are in the screen's language, and what they give is in the report's.
in_report = partial(language.speaking, options.language.value)
with in_report():
    brief, usual_title = sections.brief_of(workspace.dataset, workspace.project), sections.usual_title(fit)
keys = sections.chosen(fit, workspace.project, brief)
slow = sections.slow(fit, keys, brief)
included = [sections.SECTIONS[key] for key in keys]
title = options.title.value.strip() or usual_title


def download(label: str, name: str, make: Callable[[], str | bytes], **more: Any) -> None:
    """`make` runs on a click, in another thread, so it must not touch the session."""
    mime = guess_type(name)[0] or "application/octet-stream"
    controls.download(label, in_report()(make), name, mime, icon=":material/download:", **more)


def download_all(label: str, name: str, writer: Callable[[Document], bytes], **more: Any) -> None:
    def make() -> bytes:
        return writer(document(title, sections.written(memo, keys, brief), options.author.value))

    key = f"download.{writer.__name__}.{name.rpartition('.')[2]}"
    download(label, name, make, key=key, disabled=not ready, **more)


def choose_language() -> None:
    if len(options.language.choices) > 1:
        controls.select(options.language, width=150)


def worked_out(key: str) -> list[Block]:
    if key in slow and not ready:
        return []
    with waiting.progress(str(sections.SECTIONS[key].title)) as progress, in_report():
        return memo(sections.section, key, replace(brief, progress=progress))


def agreed() -> bool:
    """A download has no bar and no way out, so slow sections are first worked out on the page, after a click."""
    place = st.empty()
    if waiting.agreed("report.run", tr("Work them out"), sum(slow.values())):
        return True
    titles = [str(sections.SECTIONS[key].title) for key in slow]
    advice = tr("Before a download, work these slow sections out or switch them off: {sections}.", sections=titles)
    with place:
        draw([Finding(advice, "caution")])
    return False


def one_exhibit(key: str, items: exhibits.Exhibits) -> None:
    default = memo(exhibits.from_version_1, key, brief, options.stored_item)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        option = options.item(exhibits.names(items), default)
        item, stem = items[controls.select(option)], file_stem(option.wording)
        if isinstance(item, Table):
            download(tr("Excel"), f"{stem}.xlsx", partial(tables.excel, [item]), key="download.xlsx")
            download("CSV", f"{stem}.csv", partial(tables.csv, item), key="download.csv")
            download("LaTeX", f"{stem}.tex", partial(latex, [item]), key="download.tex")
        else:
            figure = replace(item, edits=figure_editor.options_of(item).edits)
            for ending, write in pictures.FORMATS.items():
                download(ending.upper(), f"{stem}.{ending}", partial(write, figure), key=f"download.{ending}")
    with in_report():
        draw([item])


with controls.tabs(options.tab) as tab:
    row, status = st.container(horizontal=True, vertical_alignment="bottom"), st.container()
    with status:
        ready = not slow or (tab != "scripts" and agreed())
    if tab == "report":
        with row:
            controls.text(options.title, placeholder=usual_title, max_chars=200)
            controls.text(options.author, placeholder=tr("Optional"), max_chars=200, width=180)
            download_all(tr("Web page"), f"{file_stem(title)}.html", files.WRITERS[".html"], type="primary")
            download_all(tr("Word document"), f"{file_stem(title)}.docx", files.WRITERS[".docx"], type="primary")
        side, page = st.columns([1, 3], gap="medium")
        with side, st.container(gap="xxsmall"):
            for key, section in sections.SECTIONS.items():
                if key not in sections.ALWAYS:
                    controls.toggle(options.includes(section, sections.starts_on(fit, key, brief)))
        with page, st.container(border=True):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                key = controls.select(options.previewed(included), width=280)
                choose_language()
                table_style.popover()
            blocks = worked_out(key)
            with in_report():
                draw(blocks)
    elif tab == "exhibits":
        with row:
            download_all(tr("All tables, Excel"), "tables.xlsx", files.WRITERS[".xlsx"], type="primary")
            download_all(tr("All tables, CSV"), "tables.zip", files.csv_tables)
            download_all(tr("All tables, LaTeX"), "tables.tex", files.WRITERS[".tex"])
            download_all(tr("All figures, PNG"), "figures-png.zip", files.png_figures)
            download_all(tr("All figures, SVG"), "figures-svg.zip", files.svg_figures)
        draw([Note(tr("These hold the sections that are switched on under Report."))])
        with st.container(horizontal=True, vertical_alignment="bottom"):
            key = controls.select(options.taken_from(included), width=280)
            choose_language()
            table_style.popover()
        if items := exhibits.exhibits(key, worked_out(key)):
            one_exhibit(key, items)
    else:
        room = memo(files.fits_csv)
        with row:
            everything = partial(files.scripts_with_data, fit, brief, tuple(keys))
            download(
                tr("Scripts with the data"),
                "analysis.zip",
                everything,
                key="download.all",
                type="primary",
                disabled=not room,
            )
            download(
                tr("Data, CSV"), "data.csv", partial(files.csv_data, fit), key="download.data.csv", disabled=not room
            )
            small = files.fits_excel(fit)
            why = None if small or not room else tr("The data is too large to write as Excel. Take the CSV file.")
            workbook = partial(files.excel_data, fit)
            download(tr("Data, Excel"), "data.xlsx", workbook, key="download.data.xlsx", disabled=not small, help=why)
        note = tr("The data has every row, with its fitted value and diagnostics. Each script refits the model to it.")
        draw([Note(note if room else tr("The data is too large to download from this server. Filter its rows first."))])
        with st.spinner(tr("Working…"), show_time=True):
            scripts = memo(files.scripts, brief, tuple(keys))
        with st.container(horizontal=True):
            name = controls.switch(options.script, label_visibility="collapsed")
            download(tr("This script"), name, partial(str, scripts[name]), key="download.script")
        draw([Code(scripts[name])])
    with status:  # last, so that the switches are there to stop it
        for key in slow if ready else ():
            worked_out(key)
pictures.warm_up()
