from html import escape
from urllib.parse import urlsplit

import segno
import streamlit as st

from pages.shell import controls, navigation, state
from pages.shell.draw import draw
from pages.shell.elements import keeper
from pages.shell.frame import heading

from core.display.blocks import Heading, Note, Text, Unavailable
from core.errors import HatmatrixError
from core.project.project import Project
from core.project.stored import link
from core.text import sentences, tr

MOST_IN_QR = 2000  # characters; a denser code does not scan from a seat
SERVE_FILE = "hatmatrix FILE --host 0.0.0.0"
wanted = state.workspace().wanted
heading(model_line=not wanted)  # a link, and forgetting, need no file
project = wanted or state.workspace().project
left, right = st.columns((3, 2), gap="large")


def open_on(page: str) -> None:
    """Until the next visit to another page."""
    st.session_state.page_to_share = page


def qr_code(address: str) -> None:
    if urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1"):
        reason = tr(
            "This address works on this computer alone. For a QR code that serves the room, "
            'start with "{command}", and open the '
            "app by this computer's address on the network.",
            command="hatmatrix --host 0.0.0.0",
        )
        draw([Unavailable(reason)])
    elif len(address) > MOST_IN_QR:
        draw([Unavailable(tr("The link is too long for a QR code. Send it as text, or share the project file."))])
    else:
        picture = segno.make(address, error="l").png_data_uri(scale=8)
        description = escape(tr("QR code of the link"))
        st.html(f'<img src="{picture}" alt="{description}" style="width: min(100%, 22rem)">')


with right:
    draw(
        [Heading(tr("Project file")), Text(tr("The data, how it was read, the model and every setting, in one file."))]
    )
    keeper.save_button(tr("Download the project"), "share.save")
    draw([Note(tr("To open it, upload it like any data file. Of a workbook, it holds only the open sheet."))])
    kept = tr("This browser remembers your analyses, without data. A closed tab keeps its files for half an hour.")
    draw([Heading(tr("On a shared computer")), Text(kept)])
    keeper.forget_button()

with left:
    draw([Heading(tr("Link"))])
    page = st.session_state.get("page_to_share", "fit")
    controls.pick("share.page", tr("It opens on"), navigation.TITLES, page, open_on, any_data=True)
    shared: Project | None = link.for_others(project)
    if project.source.digest:
        held = tr("A link to your own file holds its name, column names and your settings, but not its data.")
        draw([Text(sentences(held, tr("Whoever opens the link is asked for the same file.")))])
        draw([Note(tr('For a class to follow on your file, start with "{command}".', command=SERVE_FILE))])
        if not st.toggle(tr("Link to my file"), key="share.make"):
            shared = link.lesson_alone(project, page)
            draw([Text(tr("Without your file, this link opens the lesson on example data."))] if shared else [])
    if shared:
        try:
            address = navigation.address(page, link.query(shared))
            st.code(address, language=None)
            qr_code(address)
        except HatmatrixError as error:
            draw([Unavailable(str(error))])
