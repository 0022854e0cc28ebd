"""Start with `hatmatrix`, or with `streamlit run app.py`."""

import streamlit as st

from pages.shell import serving


def main() -> None:
    from pages.shell.frame import run  # not before the server has read its secrets, which may set the limits

    run()


if __name__ == "__main__":  # run as a plain script, as by AppTest
    main()
else:
    app = st.App(main, lifespan=serving.lifespan, middleware=serving.MIDDLEWARE)
