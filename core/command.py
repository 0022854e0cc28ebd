"""The `hatmatrix` command."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

APP = Path(__file__).parents[1] / "app.py"
FILE_VARIABLE = "HATMATRIX_FILE"  # tells the app which file each visitor starts with


def main() -> int:
    parser = argparse.ArgumentParser(prog="hatmatrix", description="A dashboard for linear regression.")
    parser.add_argument("file", nargs="?", type=Path, help="a data file to open")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="localhost", help="0.0.0.0 serves the whole network")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args()
    if options.file and not options.file.is_file():
        parser.error(f'there is no file "{options.file}"')
    command = [sys.executable, "-m", "streamlit", "run", str(APP), f"--server.address={options.host}"]
    command += [f"--server.port={options.port}"] * bool(options.port)
    command += ["--server.headless=true"] * options.no_browser
    # -P keeps a core.py or random.py in the user's folder from being imported.
    command.insert(1, "-P")
    environment = os.environ | {FILE_VARIABLE: str(options.file.resolve()) if options.file else ""}
    if os.name == "posix":
        os.execve(sys.executable, command, environment)  # so that signals reach the server
    return subprocess.call(command, env=environment)
