"""Open the browser when the server starts. Streamlit does so for a plain script, but not for an `st.App`."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st


@asynccontextmanager
async def opening_the_browser(app: object) -> AsyncIterator[None]:
    """The app's lifespan. By now the port is bound, so an early request waits and is not refused."""
    if not st.get_option("server.headless"):
        Thread(target=webbrowser.open, args=[f"http://127.0.0.1:{st.get_option('server.port')}"], daemon=True).start()
    yield
