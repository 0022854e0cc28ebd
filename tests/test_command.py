import os
import subprocess
import sys
from pathlib import Path

import pytest

from core import command


@pytest.mark.parametrize(
    ("arguments", "hosts"),
    [
        ([], {"localhost", "127.0.0.1", "::1"}),
        (["--host", "::1"], {"localhost", "127.0.0.1", "::1"}),
        (["--host", "0.0.0.0"], set()),
    ],
)
def test_a_private_server_answers_to_local_names_alone(arguments, hosts, monkeypatch):
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: None)
    monkeypatch.setattr("sys.argv", [])
    monkeypatch.setattr("os.environ", {})
    command.serve(arguments)
    assert {each.partition("=")[2] for each in sys.argv if "allowedHosts" in each} == hosts


@pytest.mark.parametrize(
    ("value", "words"),
    [("10.5", "maxUploadSize=10'"), ("", "maxUploadSize=200'"), ("ten", "Set it to a number of megabytes")],
)
def test_the_upload_limit_reaches_the_server(value, words):
    code = "import runpy, sys; runpy.run_module = lambda *_, **__: print(sys.argv); import core.command as c; c.main()"
    env, root = os.environ | {"HATMATRIX_UPLOAD_MB": value}, Path(__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", code], cwd=root, env=env, capture_output=True, text=True)
    assert words in done.stdout + done.stderr and "Traceback" not in done.stderr
