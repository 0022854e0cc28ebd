"""The real server, started as Community Cloud starts it."""

import re
import sys
from contextlib import closing
from pathlib import Path

import pytest
import requests
from plotly.offline import get_plotlyjs
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.visitor import Client
from pages.shell.serving import PLOTLY
from tests.browser.driver import server

APP = Path(__file__).parents[1] / "app.py"
BROWSER = "import sys, pathlib; pathlib.Path('opened').write_text(sys.argv[1])"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def url(folder):
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/secrets.toml").write_text("HATMATRIX_UPLOAD_MB = 1")
    command = [sys.executable, "-m", "streamlit", "run", APP, "--server.address=localhost", "--server.headless=false"]
    command += ["--server.allowedHosts=localhost", "--server.baseUrlPath=class"]
    env = {"BROWSER": f'{sys.executable} -c "{BROWSER}" %s'}
    with server(command=command, port_option="--server.port", env=env, cwd=folder, path="/class") as address:
        yield address


def test_files_arrive_compressed_whole_and_for_good(url):
    script = re.search(r'src="\./(static/js/[^"]+)"', requests.get(f"{url}/fit").text)[1]
    for path in script, PLOTLY:
        packed, plain = (requests.get(f"{url}/{path}", headers={"Accept-Encoding": each}) for each in ("gzip", ""))
        assert packed.content == plain.content and "Content-Encoding" not in plain.headers
        assert int(packed.headers["Content-Length"]) < len(plain.content) / 2
        assert "immutable" in packed.headers["Cache-Control"] and "javascript" in packed.headers["Content-Type"]
    assert packed.content.decode() == get_plotlyjs()
    assert requests.get(f"{url}/fit").headers["Cache-Control"] == "no-cache"


def test_a_secret_limits_uploads(url):
    with closing(Client(url)) as client:
        client.go("fit")
        client.upload("small.csv", b"dose,gain\n1,2\n2,5\n3,5\n4,9\n")
        assert "dose" in client.html
        with pytest.raises(requests.HTTPError, match="413"):
            client.upload("large.csv", b"1,2\n" * 300_000)


def test_another_name_for_the_server_is_refused(url):
    with pytest.raises(InvalidStatus, match="403"):
        connect(url.replace("http://localhost", "ws://127.0.0.1") + "/_stcore/stream", proxy=None)


def test_the_browser_is_opened(url, folder):
    with closing(Client(url)) as client:
        client.go("fit")  # by its end, the server has long started
    assert (folder / "opened").read_text() == url
