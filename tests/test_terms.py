"""Finding a skill under any of its names, and not under a name that only looks like it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matcher.criteria.aliases import parse_aliases
from matcher.criteria.terms import Terms
from matcher.criteria.words import fold, shipped
from matcher.errors import MatcherError

TERMS = Terms.load(None)


@pytest.mark.parametrize(
    ("term", "text", "found"),
    [
        ("C++", "Modern C++17, some C", ["C++"]),
        ("C", "Firmware in C/C++ and C#", ["C"]),
        ("c#", "C, C# and F#", ["C#"]),
        (".NET", "ASP.NET MVC on .Net 6", ["ASP.NET", ".Net"]),
        ("R", "Models in R, Python and R/Shiny", ["R", "R"]),
        ("Go", "Services in Go (golang)", ["Go", "golang"]),
        ("go", "skills: python, go, sql", ["go"]),
        ("k8s", "Ran Kubernetes", ["Kubernetes"]),
        ("Kubernetes", "Ran K8S", ["K8S"]),
        ("Python", "Python3, znajomość Pythona", ["Python", "Pythona"]),
        ("Java", "Java 8. Piszę w Javie, znam Javę", ["Java", "Javie", "Javę"]),
        ("Java", "Java-Entwickler, Javakenntnisse", ["Java", "Javakenntnisse"]),
        ("Docker", "z Dockerem, w Dockerze", ["Dockerem", "Dockerze"]),
        ("SQL", "znajomość SQL-a i MySQL", ["SQL", "MySQL"]),
        ("Excel", "raporty w Excelu; good with excel.", ["Excelu", "excel"]),
        ("Pythona", "Python", ["Python"]),
        ("English", "znajomość języka angielskiego", ["angielskiego"]),
        ("ksiegowosc", "Pełna KSIĘGOWOŚĆ", ["KSIĘGOWOŚĆ"]),
        ("stock control", "Stock\ncontrol and stock-control", ["Stock\ncontrol", "stock-control"]),
        ("a.*(b", "a.*(b and axx(b", ["a.*(b"]),
        ("会计", "高级会计师", ["会计"]),
    ],
)
def test_a_term_is_found(term, text, found):
    assert [text[start:end] for start, end in TERMS.find(term, text)] == found


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("Java", "JavaScript and Java Script"),
        ("R", "Led R&D and R & D; A/R; Intel(R); w 2019 r. w Toruniu"),
        ("C", "C++, C#, C-level, English C1, Washington, D.C., class C licence, Anna C. Lee"),
        ("Go", "Go to market plans, go-live, ready to go. Wdrożyłem go w firmie. Google"),
        (".NET", "see example.net, a network"),
        ("ASP.NET", ".NET"),
        ("Excel", "I excel at excellent work"),
        ("Scala", "at scale"),
        ("ISO 9001", "ISO 90012"),
        (" ", "any text"),
    ],
)
def test_a_lookalike_is_not(term, text):
    assert TERMS.find(term, text) == []


def test_known_skills_are_named_once_and_in_order():
    assert TERMS.known_in("k8s, C++17, w Javie, Kubernetes, .NET, R&D") == ["Kubernetes", "C++", "Java", ".NET"]


def test_each_shipped_alias_leads_to_its_own_skill():
    for name, aliases in parse_aliases(shipped("aliases.toml"), "").aliases.items():
        for written in (name, *aliases):
            assert TERMS.known_in(written) == [name], written


def test_a_users_file_adds_to_the_shipped_one(tmp_path):
    path = tmp_path / "aliases.toml"
    assert Terms.load(path).mentions("Kubernetes", ["kube"]) == [False]
    path.write_text('[aliases]\nk8s = ["kube"]\n[includes]\nERP = ["Comarch Optima"]', encoding="utf-8")
    terms = Terms.load(path)
    assert terms.mentions("Kubernetes", ["kube", "k8s", "cube"]) == [True, True, False]
    assert terms.mentions("erp", ["w Comarch Optimie"]) == [True]


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"[aliases]\nJava = [", "end of document"),
        (b"[aliases]\nC++ = []", "line 2"),
        (b'[aliases]\nJava = "jdk"', '"Java"'),
        (b'[aliases]\nJava = [""]', '"Java"'),
        (b'[aliases]\nNode.js = ["node"]', "in quotes"),
        (b'Java = ["jdk"]', '"Java" belongs under'),
        (b"aliases = 1", "must be a section"),
        (b"\xff", "UTF-8"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, named):
    (tmp_path / "aliases.toml").write_bytes(content)
    with pytest.raises(MatcherError, match=named):
        Terms.load(tmp_path / "aliases.toml")


TYPED = st.text(max_size=12) | st.text("aCRgo.+#-( ę", max_size=8) | st.sampled_from(["r", "GO", "word", "c++"])


@given(TYPED.filter(str.strip))
def test_any_typed_term_finds_itself(term):
    assert TERMS.mentions(term, [term.strip()]) == [True]


@given(TYPED, st.lists(TYPED).map(" ".join))
def test_spans_lie_in_order_within_the_text(term, text):
    spans = TERMS.find(term, text)
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    assert edges == sorted(edges)
    assert TERMS.mentions(term, [text]) == [bool(spans)]
    assert len(fold(text)) == len(text)
