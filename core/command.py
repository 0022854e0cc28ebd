"""The `hatmatrix` command."""

import argparse
import os
import runpy
import sys
from ipaddress import ip_address
from pathlib import Path

from .errors import HatmatrixError

APP = Path(__file__).parents[1] / "app.py"
FILE_VARIABLE = "HATMATRIX_FILE"  # tells the app which file each visitor starts with


def main() -> int:
    if sys.argv[1:2] != ["report"]:
        return serve(sys.argv[1:])
    from .reports.command import write_report  # it loads NumPy

    return write_report(sys.argv[2:])


def use_one_thread() -> None:
    """Call before NumPy loads. Its threads spin while they wait for each other, which stalls a busy server."""
    for library in ("OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")


def _allowed_hosts(address: str) -> list[str]:
    """A web page can point its own name at this computer, so a private server answers to local names alone."""
    try:
        private = ip_address(address).is_loopback
    except ValueError:
        private = address.lower() == "localhost"
    # A proxy in front of the server passes on its public name, which the variable then gives.
    if not private or "STREAMLIT_SERVER_ALLOWED_HOSTS" in os.environ:
        return []
    return sorted({address, "localhost", "127.0.0.1", "::1"})


def serve(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="hatmatrix",
        description="A dashboard for linear regression.",
        epilog='To write a report without the dashboard, see "hatmatrix report --help".',
    )
    parser.add_argument("file", nargs="?", type=Path, help="a data or project file to open")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="localhost", help="0.0.0.0 serves the whole network")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    options = parser.parse_args(arguments)
    if options.file and not options.file.is_file():
        parser.error(f'there is no file "{options.file}"')
    try:
        from .limits import UPLOAD_MB
    except HatmatrixError as error:
        parser.error(str(error))
    command = ["streamlit", "run", str(APP), f"--server.address={options.host}", f"--server.maxUploadSize={UPLOAD_MB}"]
    command += [f"--server.allowedHosts={name}" for name in _allowed_hosts(options.host)]
    if options.port:
        command.append(f"--server.port={options.port}")
    if options.no_browser:
        command.append("--server.headless=true")
    os.environ[FILE_VARIABLE] = str(options.file.resolve()) if options.file else ""
    use_one_thread()
    sys.argv = command
    runpy.run_module("streamlit", run_name="__main__")
    return 0
