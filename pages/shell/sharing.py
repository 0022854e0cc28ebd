"""The link, its QR code and the project file."""

from pathlib import PurePath
from urllib.parse import urlsplit

import streamlit as st

from core.errors import HatmatrixError
from core.export import link, project_file
from core.views.blocks import Heading, Note, Text, Unavailable

from . import controls, navigation, state
from .draw import draw

_LOCAL = ("localhost", "127.0.0.1", "::1")
_MOST_IN_QR = 2000  # characters; a denser code does not scan from a seat


def show() -> None:
    workspace = state.workspace()
    dataset, project = workspace.dataset, workspace.project
    left, right = st.columns((3, 2), gap="large")
    with left:
        draw([Heading("Link")])
        try:
            _link(own=project.source.digest is not None)
        except HatmatrixError as error:
            draw([Unavailable(str(error))])
    with right:
        draw([Heading("Project file"), Text("The data, how it was read, the model and every setting, in one file.")])
        st.download_button(
            "Download the project",
            lambda: project_file.save(dataset, project),
            PurePath(project.source.name).stem + project_file.SUFFIX,
            "application/zip",
            on_click="ignore",
            icon=":material/download:",
        )
        draw([Note("To open it, upload it like any data file.")])


def _link(own: bool) -> None:
    if own:
        held = "A link to your own file holds its name, column names and your settings, but not its data."
        draw([Text(f"{held} Whoever opens the link is asked for the same file.")])
        if not st.toggle("Make a link", key="share.make"):
            return
    page = controls.select("share.page", "It opens on", navigation.TITLES, "fit")
    here = str(st.context.url or "http://localhost:8501/report")
    shared = state.workspace().project.without_settings("presenter", "share.page", "report.tab")
    address = f"{here.rsplit('/', 1)[0]}/{page}?{link.query(shared)}"
    st.code(address, language=None, wrap_lines=True)
    if urlsplit(here).hostname in _LOCAL:
        advice = (
            "This address works on this computer alone. To serve the room, start with "
            '"hatmatrix --host 0.0.0.0", and open the app by this computer\'s address on the network. '
            "A QR code then appears here."
        )
        draw([Unavailable(advice)])
    elif len(address) > _MOST_IN_QR:
        draw([Unavailable("The link is too long for a QR code. Send it as text, or share the project file.")])
    else:
        import segno

        picture = segno.make(address, error="l").png_data_uri(scale=8)
        st.html(f'<img src="{picture}" alt="QR code of the link" style="width:min(100%,26rem)">')
