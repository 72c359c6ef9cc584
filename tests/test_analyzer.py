import copy
import pickle
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import jobsift
from jobsift import Ad, Analyzer
from jobsift.analyzer import MAX_CHARACTERS
from jobsift.tagger import hashed

ENGLISH = """Backend Developer

About us
Fernhill Freight is a family company that has moved goods across Europe since 1987.

Your tasks
- Build and run the services behind our route planning
- Review your colleagues' code

Requirements
- 4+ years of experience with Python and PostgreSQL
- Fluent English
- Docker is a plus

We offer
- A salary of £58,000 per year
- 30 days of holiday and a company pension

Please send your application to jobs@example.org by the end of May."""

GERMAN = """Finanzbuchhalter (m/w/d)

Über uns
Die Talwerk GmbH ist ein Familienunternehmen und fertigt seit 1962 Ventile für den Weltmarkt.

Ihre Aufgaben
- Sie verantworten die Kreditorenbuchhaltung
- Sie unterstützen bei Monatsabschlüssen

Ihr Profil
- Abgeschlossene kaufmännische Ausbildung
- Sicherer Umgang mit Excel
- Zuverlässigkeit und Teamfähigkeit

Wir bieten
- 30 Tage Urlaub
- Betriebliche Altersvorsorge"""

FORMS = {
    "clean": lambda text: text,
    "one line": lambda text: text.replace("\n", " "),
    "glued": lambda text: text.replace("\n- ", "").replace("\n", ""),
    "capitals": str.upper,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "emoji": lambda text: text.replace("- ", "👩🏽‍💻 "),
    "soft hyphens": lambda text: text.replace("ig", "ig\u00ad").replace("Post", "Post\u00ad"),
    "wrapped": lambda text: text.replace(" with ", " with\n").replace(" mit ", " mit\n"),
}


def plain(text):
    return unicodedata.normalize("NFC", text).replace("\u00ad", "").lower()


def test_an_english_ad():
    ad = jobsift.analyze(ENGLISH)
    assert [section.label for section in ad.sections] == ["job", "company", "job", "requirements", "offer", "other"]
    assert ad.section_text("offer").startswith("We offer")
    skills = {skill.text: (skill.kind, skill.optional) for skill in ad.skills if skill.section == "requirements"}
    assert skills == {
        "Python": ("tool", False),
        "PostgreSQL": ("tool", False),
        "English": ("language", False),
        "Docker": ("tool", True),
    }
    facts = {(fact.kind, fact.text) for fact in ad.facts}
    assert {("title", "Backend Developer"), ("experience", "4+ years"), ("salary", "£58,000 per year")} <= facts


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("text", "skills", "benefit"),
    [(ENGLISH, {"python", "english"}, "pension"), (GERMAN, {"excel", "zuverlässigkeit"}, "urlaub")],
    ids=["en", "de"],
)
def test_ads_as_they_really_come(form, text, skills, benefit):
    ad = jobsift.analyze(FORMS[form](text))
    assert skills <= {plain(skill.text) for skill in ad.skills if skill.section == "requirements"}
    assert benefit in plain(ad.section_text("offer"))


PIECES = st.sampled_from([*ENGLISH.splitlines(), *GERMAN.splitlines(), "\n", " ", "\r\n", "\u0308", "\x00", "\ud800"])
TEXTS = st.lists(PIECES | st.text(st.characters(), max_size=8), max_size=25).map("".join)


@pytest.fixture(scope="module", params=[{}, {"sections": "window"}, {"skills": "syntax"}], ids=str)
def analyzer(request):
    return Analyzer(**request.param)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(TEXTS)
@example("")
@example("\u0301")
@example("x" * 100_000)
@example("Python\u0301 and Java\u0308 required")
def test_any_string_gives_a_sound_record(analyzer, text):
    ad = analyzer(text)
    assert ad.text == text
    if ad.error:
        assert (ad.sections, ad.skills, ad.facts) == (None, None, None)
        return
    assert all(0 <= s.start < s.end <= len(text) and s.text == text[s.start : s.end] for s in ad.sections)
    for items in ad.sections, sorted(ad.spans, key=lambda span: span.start):
        assert all(first.end <= second.start for first, second in pairwise(items))
    for span in ad.spans:
        assert span.text == text[span.start : span.end]
        assert any(map(str.isalnum, span.text))
        assert [s.label for s in ad.sections if s.start <= span.start and span.end <= s.end] == [span.section]
        assert not any(map(unicodedata.combining, text[span.start] + text[span.end : span.end + 1]))
    assert sum(fact.kind == "title" for fact in ad.facts) <= 1


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(TEXTS, max_size=8))
def test_a_result_does_not_depend_on_its_batch(analyzer, texts):
    assert list(analyzer.pipe(texts)) == [analyzer(text) for text in reversed(texts)][::-1]


def test_a_result_does_not_depend_on_the_word_cache(monkeypatch):
    texts = [form(text) for form in FORMS.values() for text in (ENGLISH, GERMAN)]
    expected = list(Analyzer().pipe(texts))
    monkeypatch.setattr(hashed, "_CACHED_WORDS", 150)
    monkeypatch.setattr(hashed, "_SLOT_BITS", 4)
    assert list(map(Analyzer(), texts)) == expected


def test_threads_and_pickled_copies_agree():
    analyzer, texts = Analyzer(), [form(GERMAN) for form in FORMS.values()] * 4
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(analyzer, texts)) == list(pickle.loads(pickle.dumps(analyzer)).pipe(texts))


def test_an_overlong_ad_is_refused_and_keeps_its_record():
    ad = Analyzer()(Ad(id="7", text="a " * MAX_CHARACTERS, meta={"company": "Talwerk"}))
    assert (ad.id, ad.meta, ad.skills) == ("7", {"company": "Talwerk"}, None)
    assert "limit is 200,000" in ad.error


def test_pipe_streams():
    def endless():
        while True:
            yield ENGLISH

    assert next(Analyzer().pipe(endless())).language == "en"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Analyzer().pipe("one ad"), "single text"),
        (lambda: jobsift.analyze(b"bytes"), "got bytes"),
        (lambda: jobsift.analyze(ENGLISH).section_text("benefits"), "must be one of company"),
        (lambda: Analyzer("no-such-folder"), "not a tagger's folder"),
        (lambda: Ad.from_dict({"format": 2}), "format 2"),
    ],
)
def test_misuse_gets_a_clear_error(call, message):
    with pytest.raises(jobsift.JobsiftError, match=message):
        call()


def test_a_section_keeps_its_text_apart_from_its_ad():
    section = jobsift.analyze(GERMAN).sections[-1]
    assert copy.copy(section).text == pickle.loads(pickle.dumps(section)).text == section.text != ""


def test_a_record_survives_the_round_trip():
    ad = jobsift.analyze(GERMAN)
    again = Ad.from_dict(ad.to_dict() | {"company": "Talwerk"})
    assert (again.skills, again.meta) == (ad.skills, {"company": "Talwerk"})
    assert again.section_text("offer") == ad.section_text("offer") != ""
