from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcher.intake.cleaning import plain_text
from matcher.intake.documents.web import read_markup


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


UNFINISHED = ["<!--", "<!--x>", "<![", "<![CDATA[", "<![if ", "<![x]>", "<?xml", "<!doctype", "<a href='"]


@pytest.mark.parametrize("piece", UNFINISHED)
def test_unfinished_markup_is_text(piece):
    assert plain_text(f"<p>Chef</p>{piece * 3}") == f"Chef\n\n{piece * 3}".strip()


@pytest.mark.parametrize("piece", [*UNFINISHED, "<a href='>'", '<p class=">"', "<b>x", "<br></i>"])
def test_the_parser_never_reads_to_the_end_in_vain(piece, monkeypatch):
    """Each time it does, it goes back and starts on the next bracket, which takes quadratic time."""
    in_vain, go_on = [], HTMLParser.goahead

    def watched(parser, end):
        go_on(parser, end)
        in_vain.append(parser.rawdata.count("<"))

    monkeypatch.setattr(HTMLParser, "goahead", watched)
    assert plain_text("<p>Chef</p>" + piece * 100).startswith("Chef")
    assert set(in_vain) == {0}


@pytest.mark.parametrize(
    "source",
    [
        '<?xml version="1.0"?><!DOCTYPE html><p title="a > b">Chef</p>',
        "<![if !supportLists]><b>Chef</b><![endif]><!--[if gte mso 9]><xml>x</xml><![endif]-->",
        "<p class='unclosed>Chef</p><p class='x'></p>",
    ],
)
def test_declarations_and_attributes_are_not_text(source):
    assert plain_text(source) == "Chef"


def test_a_number_too_long_for_a_character_is_text():
    text = f"&#{'1' * 5000};"
    assert plain_text(text) == plain_text(f"<p>{text}</p>") == text


def test_an_address_in_brackets_stays_in_a_web_page():
    assert read_markup("<p>Jo <jo@example.com> cooks</p>").text == "Jo <jo@example.com> cooks"
