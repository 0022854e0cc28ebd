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
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PLOTLY = f"assets/plotly-{version('plotly')}.js"
_PIECE = 2**20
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


def _in_pieces(app: ASGIApp) -> ASGIApp:
    """The server copies what it is given to send, twice over, so it gets a download a piece at a time."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_pieces(message: Message) -> None:
            body, start = message.get("body", b""), 0
            while len(body) - start > _PIECE:
                await send({**message, "body": body[start : start + _PIECE], "more_body": True})
                start += _PIECE
            await send({**message, "body": body[start:]} if start else message)

        await app(scope, receive, send_pieces if scope["type"] == "http" else send)

    return answer


MIDDLEWARE = [Middleware(CompressedFiles), Middleware(_in_pieces)]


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
    gc.set_threshold(20_000)  # most of what a run makes is gone by then, and is never looked at


def _own_address() -> str:
    host = st.get_option("server.address")
    host = "localhost" if host in (None, "", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    return f"{scheme}://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath').strip('/')}"
