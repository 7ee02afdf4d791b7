"""Give a file to the person whose it is."""

import streamlit as st

from matcher.store.naming import name_with_id
from matcher.store.people import Candidate
from matcher.ui.merging import duplicates_of
from matcher.ui.pickers import search_people
from matcher.ui.shell import announce, guarded, open_workspace
from matcher.ui.text import inert

LIKELY_OWNERS, OPENING_CHARACTERS = 4, 300


def offer_owners(holder: Candidate, path: str) -> None:
    """Offer its likely owners, and a search for any other."""
    clues = f"{path} {holder.name} {holder.resume[:OPENING_CHARACTERS]}"
    owners = {other: name for other, name, _ in duplicates_of(holder.candidate_id)[:LIKELY_OWNERS]}
    owners |= open_workspace().people.lacking_a_cv(clues, LIKELY_OWNERS)
    key = f"{hash((holder.candidate_id, path))}"
    owners = search_people("Search for its owner", f"owner-{key}") or owners
    owners.pop(holder.candidate_id, None)
    with st.container(horizontal=True):
        for owner, name in owners.items():
            st.button(
                f"Give it to {inert(name_with_id(name, owner))}",
                f"give-{key}-{owner}",
                on_click=guarded(_give),
                args=[holder.candidate_id, path, owner, name],
            )


def _give(holder: str, path: str, owner: str, name: str) -> None:
    open_workspace().people.give_file(holder, path, owner)
    announce(f"{path} now belongs to {name_with_id(name, owner)}. Their Original tab can pass it on.")
