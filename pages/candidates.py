"""Who is in my database, and what else would suit this person?"""

import pandas as pd
import streamlit as st

from matcher.ui.person import person_view
from matcher.ui.shell import nothing_yet, open_workspace, remember, title
from matcher.ui.tables import people_table
from matcher.ui.text import inert
from matcher.ui.worklist import is_blind, names

MOST = 200

workspace = open_workspace()
corpus = workspace.corpus
with st.container(horizontal=True, vertical_alignment="center"):
    title("Candidates")
    st.toggle("Blind review", key="blind", persist_state="session")
if corpus.all_candidates.empty:
    nothing_yet("There are no candidates yet. Import an export, or a folder of CVs.", "import")

query = st.text_input(
    "Search",
    placeholder="A name, an email, or what you need: payroll accountant who knows SAP",
    label_visibility="collapsed",
).strip()


with st.spinner("Searching"):
    found = remember("search", (workspace.version(), query), lambda progress: workspace.search(query, MOST, progress))
linked = st.query_params.get("person", "")
if linked and not query and linked not in set(found["candidate_id"]):
    found = pd.concat([corpus.all_candidates.loc[[corpus.current_id(linked)], ["name"]].reset_index(), found])
if found.empty:
    st.info("Nobody fits that search.")
    st.stop()

left, right = st.columns([7, 13])
people = found["candidate_id"].tolist()
row = people.index(linked) if linked in people and st.session_state.get("searched", query) == query else 0
st.session_state["searched"], st.query_params["person"] = query, people[row]
with left:
    rows = pd.DataFrame({"Candidate": names(found)} | ({} if is_blind() else {"ID": people}))
    people_table(rows, people, row, lambda clicked: st.query_params.update(person=people[clicked]), height=470)
    st.caption(f"{'The best' if query else 'The first'} {len(people):,} of {len(corpus.all_candidates):,} people.")
with right:
    refused = " :red-badge[No consent to other jobs]" * (corpus.all_candidates["consent"][people[row]] == "no")
    st.markdown(f"**{inert(names(found)[row])}**{refused}")
    person_view(people[row], 400)
