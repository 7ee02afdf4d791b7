"""What happens as the server starts."""

import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from threading import Thread

import streamlit as st


@asynccontextmanager
async def starting_up(app: object) -> AsyncIterator[None]:
    """The app's lifespan. By now the port is bound, so an early request waits and is not refused."""
    # The server has little to do while the browser loads Streamlit's page.
    Thread(target=import_module, args=["matcher.ui.shell"], daemon=True).start()
    if not st.get_option("server.headless"):  # Streamlit opens it for a plain script, but not for an `st.App`
        Thread(target=webbrowser.open, args=[f"http://127.0.0.1:{st.get_option('server.port')}"], daemon=True).start()
    yield
