import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcher.intake.cleaning import plain_text


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<p>One</p><p>Two<br>Three</p>", "One\n\nTwo\nThree"),
        ("<h2>Skills</h2><ul><li>Java</li><li><p>C<b>++</b></p></li></ul>", "Skills\n\n- Java\n- C++"),
        ("<p>Uses List<String> in R&D</p>", "Uses List<String> in R&D"),
        ("<style>p {color: red}</style><p>Caf&eacute;&nbsp;&amp; bar<!-- note --></p>", "Café & bar"),
        ("<table><tr><td>2020</td><td>Chef</td></tr><tr><td>2021</td></tr></table>", "2020 Chef\n2021"),
        ("A <b>bold</b> line\nand another", "A bold line\nand another"),
    ],
)
def test_html_becomes_text_with_its_breaks(source, text):
    assert plain_text(source) == text


@pytest.mark.parametrize(
    "text",
    ["List<String>", "Map<K, List<V>>", "R&D, AT&T", "a < b > c", "<jo@example.com>", "x?a=1&copy=2", "<3 years"],
)
def test_plain_text_stays_whole(text):
    assert plain_text(text) == text


@given(st.lists(st.sampled_from(["<p>", "</p>", "<li>", "<br>", "<b>", "</b>", "<", "&", " ", "\n", " word "])))
def test_no_markup_loses_a_word(pieces):
    assert plain_text("".join(pieces)).count("word") == pieces.count(" word ")
