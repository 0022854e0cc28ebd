"""Start with `hatmatrix`, or with `streamlit run app.py`."""

from pages.shell.frame import run

run()
