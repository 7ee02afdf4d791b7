"""Widgets and figures that the screens share. This is the only package that imports Streamlit."""
