"""Start with `hatmatrix`, or with `streamlit run app.py`."""

from core.command import use_one_thread

use_one_thread()

from pages.shell.frame import run  # noqa: E402

run()
