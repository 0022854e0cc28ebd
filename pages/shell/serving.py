"""What the server does besides running pages: it starts up, and sends the browser's files compressed from memory."""

import asyncio
import gc
import gzip
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from importlib.resources import files
from mimetypes import guess_type
from pathlib import Path

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

PLOTLY = f"assets/plotly-{version('plotly')}.js"
_HEADERS = {"Cache-Control": "public, immutable, max-age=31536000", "Vary": "Accept-Encoding"}  # not translated


class CompressedFiles:
    """Streamlit sends a first visitor 80 files uncompressed, and reads each from disk in a thread.

    WhiteNoise and its kin need compressed copies on disk, and GZipMiddleware compresses anew for each request.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._compressed: dict[Path, asyncio.Future[bytes]] = {}
        root = "/" + f"{st.get_option('server.baseUrlPath').strip('/')}/".lstrip("/")
        self._files = {root + address: path for address, path in _lasting_files().items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = self._files.get(scope["path"]) if scope.get("method") == "GET" else None
        answer = await self._response(path, Headers(scope=scope)) if path else self._app
        await answer(scope, receive, send)

    async def _response(self, path: Path, request: Headers) -> Response:
        if "gzip" not in request.get("accept-encoding", ""):
            return FileResponse(path, headers=_HEADERS)
        if path not in self._compressed:
            self._compressed[path] = asyncio.ensure_future(asyncio.to_thread(_compress, path))
        content = await asyncio.shield(self._compressed[path])  # others may be waiting for it too
        return Response(content, headers=_HEADERS | {"Content-Encoding": "gzip"}, media_type=guess_type(path.name)[0])


MIDDLEWARE = [Middleware(CompressedFiles)]


def _lasting_files() -> dict[str, Path]:
    """By address. Each name holds a hash or a version, so a browser may keep the file for good."""
    folder = Path(st.__file__).with_name("static")
    found = {path.relative_to(folder).as_posix(): path for path in folder.glob("static/*/*") if path.is_file()}
    return found | {PLOTLY: Path(str(files("plotly") / "package_data" / "plotly.min.js"))}


def _compress(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    threading.Thread(target=_start, name="start", daemon=True).start()
    yield


def _start() -> None:
    """Loads the app while the first browser loads its files."""
    if not st.get_option("server.headless"):  # Streamlit opens no browser for an st.App
        threading.Thread(target=webbrowser.open, args=(_own_address(),), daemon=True).start()
    from . import frame, internals  # noqa: F401

    internals.start()
    gc.freeze()  # or each full collection would go through all the modules again


def _own_address() -> str:
    host = st.get_option("server.address")
    host = "localhost" if host in (None, "", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath').strip('/')}"
