"""Who is in my database, and what else would suit this person?"""

import pandas as pd
import streamlit as st

from matcher.ui.person import person_view
from matcher.ui.shell import nothing_yet, open_workspace, remember, title
from matcher.ui.tables import people_table
from matcher.ui.text import inert
from matcher.ui.worklist import blind_switch, is_blind, names, show_in_address, wanted_person

MOST = 200

workspace = open_workspace()
corpus = workspace.corpus
with st.container(horizontal=True, vertical_alignment="center"):
    title("Candidates")
    blind_switch()
if corpus.all_candidates.empty:
    show_in_address("")
    nothing_yet("There are no candidates yet. Import an export, or a folder of CVs.", "import")

if asked := wanted_person():
    st.session_state["query"] = ""
query = st.text_input(
    "Search",
    placeholder="A name, an email, or what you need: payroll accountant who knows SAP",
    label_visibility="collapsed",
    key="query",
).strip()


with st.spinner("Searching"):
    found = remember("search", (workspace.version(), query), lambda progress: workspace.search(query, MOST, progress))
linked = asked or st.session_state.get("person-in-address", "")
linked = corpus.merged.get(linked, linked)
with st.container():  # always, so that the list keeps its place
    if asked and linked not in corpus.all_candidates.index:
        st.warning("That person is no longer in this workspace; someone else is open.")
if linked in corpus.all_candidates.index and not query and linked not in set(found["candidate_id"]):
    found = pd.concat([corpus.all_candidates.loc[[linked], ["name"]].reset_index(), found])
if found.empty:
    st.info("Nobody fits that search.")
    st.stop()

left, right = st.columns([7, 13])
people = found["candidate_id"].tolist()
row = people.index(linked) if linked in people and (asked or st.session_state.get("searched", query) == query) else 0
st.session_state["searched"] = query
show_in_address(people[row])
with left:
    rows = pd.DataFrame({"Candidate": names(found)} | ({} if is_blind() else {"ID": people}))
    people_table(rows, people, row, lambda clicked: show_in_address(people[clicked]), height=470)
    st.caption(f"{'The best' if query else 'The first'} {len(people):,} of {len(corpus.all_candidates):,} people.")
with right:
    refused = " :red-badge[No consent to other jobs]" * (corpus.all_candidates["consent"][people[row]] == "no")
    st.markdown(f"**{inert(names(found)[row])}**{refused}")
    person_view(people[row], 400)
