"""Opens every page of an installed copy: `python -m tests.browser.installed VIRTUAL_ENVIRONMENT`."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.browser.driver import Visitor, chromium, server

PAGES = sorted(path.stem for path in (Path(__file__).parents[2] / "pages").glob("*.py"))


def check(programs, elsewhere):
    code = "import hatmatrix.core as hm; print(hm.lm('taste ~ H2S', hm.example('cheddar')).nobs)"
    assert subprocess.check_output([programs / "python", "-c", code], cwd=elsewhere).strip() == b"30"
    with server(command=(programs / "hatmatrix", "--no-browser"), cwd=elsewhere) as url, chromium() as browser:
        visitor = Visitor(browser, url)
        for page in PAGES:
            visitor.open(page)
        visitor.open("scatter").tab("3D").page.locator(".js-plotly-plot canvas").first.wait_for()
        assert not visitor.errors + visitor.foreign
    print(f"The installed package serves all {len(PAGES)} pages.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        check(Path(sys.argv[1]).resolve() / "bin", folder)
