"""Matcher's screens. Start with `python run.py`, `matcher app` or `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from matcher.ui.launching import starting_up


def navigate() -> None:
    from matcher.ui.moving import offer_move  # late, so that they load while the browser does
    from matcher.ui.shell import framed

    pages = [
        st.Page("pages/shortlist.py", title="Shortlist", icon=":material/format_list_numbered:", default=True),
        st.Page("pages/candidates.py", title="Candidates", icon=":material/person_search:"),
        st.Page("pages/imports.py", title="Import", icon=":material/upload_file:", url_path="import"),
        st.Page("pages/train.py", title="Train", icon=":material/model_training:"),
        st.Page("pages/compare.py", title="Compare", icon=":material/balance:"),
        st.Page("pages/map.py", title="Map", icon=":material/scatter_plot:"),
        st.Page("pages/oversight.py", title="Oversight", icon=":material/policy:"),
    ]
    with framed():
        page = st.navigation(pages, position="top")
        offer_move()
        page.run()


# Streamlit's own allowedHosts guards the WebSocket only; this covers downloads too.
own_host_only = Middleware(TrustedHostMiddleware, allowed_hosts=["localhost", "127.0.0.1"])
app = st.App(navigate, lifespan=starting_up, middleware=[own_host_only])
