"""Evidence as HTML, for the screens and the report. Every piece of users' text is escaped here."""

from collections.abc import Iterable
from html import escape

from matcher.criteria.evidence import Evidence
from matcher.review.finder import Found

KINDS = {"exact": "✔ Found", "related": "≈ Related", "none": "Not found"}
STYLE = """
.resume {white-space: pre-wrap; overflow-wrap: anywhere; line-height: 1.45}
.gap {display: block; height: .45em}
mark {color: inherit; border-radius: 3px}
mark.exact {background: #2ca04a40; font-weight: 600}
mark.related {background: none; text-decoration: underline dotted #d98e04 2px}
table.evidence {width: 100%; border-collapse: collapse; table-layout: fixed; font-size: .92em}
.evidence td, .evidence th {padding: .35em 1.2em .35em 0; border-top: 1px solid #8884; vertical-align: top;
    text-align: left; overflow-wrap: anywhere}
.evidence tr:first-child > * {border-top: none}
.evidence tr > :first-child {width: 36%}
.kind {font-size: .85em; font-weight: 600; white-space: nowrap; padding: 0 .4em; border-radius: 3px}
.kind.exact {background: #2ca04a40}
.kind.related {background: #d98e0440}
.kind.none, .nice {opacity: .7; font-weight: 400; padding: 0}
"""


def highlighted(text: str, evidence: Iterable[Evidence], start: int = 0, end: int | None = None) -> str:
    """Return a stretch of a résumé with the matched words marked. Where marks overlap, the first stands."""
    pieces, position = [], start
    for (left, right), kind in sorted((span, each.kind) for each in evidence for span in each.marks):
        if left >= position:
            pieces += [escape(text[position:left]), f'<mark class="{kind}">{escape(text[left:right])}</mark>']
            position = right
    return "".join([*pieces, escape(text[position:end])]).replace("\n\n", '<span class="gap"></span>')


def evidence_table(people: list[tuple[str, str, Found]]) -> str:
    """Return a row for each requirement and a column for each person, who is a label, a text and its evidence."""
    rows = []
    if len(people) > 1:
        rows.append("<th>Requirement</th>" + "".join(f"<th>{escape(label)}</th>" for label, _, _ in people))
    for number, (requirement, _) in enumerate(people[0][2]):
        need = escape(requirement.text) + ("" if requirement.must else ' <span class="nice">(nice to have)</span>')
        rows.append(f"<td>{need}</td>" + "".join(_cell(text, found[number][1]) for _, text, found in people))
    return f'<table class="evidence">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def summary(found: Found) -> str:
    """Count the musts that a résumé names."""
    kinds = [evidence.kind for requirement, evidence in found if requirement.must]
    return f"{kinds.count('exact')} of {len(kinds)} musts found, {kinds.count('related')} related" if kinds else ""


def _cell(text: str, evidence: Evidence) -> str:
    quote = f" “{highlighted(text, [evidence], evidence.start, evidence.end)}”" if evidence.kind != "none" else ""
    return f'<td><span class="kind {evidence.kind}">{KINDS[evidence.kind]}</span>{quote}</td>'
