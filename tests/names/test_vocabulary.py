"""What every edit of concepts.tsv must keep true."""

import re
from collections import Counter
from importlib.resources import files

from jobsift.ad import SKILL_KINDS
from jobsift.meaning.names import Namer, concepts
from jobsift.meaning.names.senses import FIELDS, SENSES
from jobsift.meaning.names.spelling import tidy

HEADER, *ROWS = [
    line.split("\t")
    for line in (files("jobsift.meaning.names") / "concepts.tsv").read_text(encoding="utf-8").splitlines()
]
CONCEPTS = list(concepts().values())


def repeated(values):
    return [value for value, count in Counter(values).items() if count > 1]


def spellings(concept):
    return [concept.en, concept.de, *concept.aliases]


def test_rows_are_sorted_by_id_and_aliases_by_letter():
    assert HEADER == ["id", "kind", "en", "de", "uri", "aliases"]
    ids = [row[0] for row in ROWS]
    assert ids == sorted(ids)
    assert [each.id for each in CONCEPTS if list(each.aliases) != sorted(each.aliases, key=str.casefold)] == []


def test_fields_are_well_formed():
    for concept in CONCEPTS:
        assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", concept.id)
        assert concept.kind in (*SKILL_KINDS, "benefit"), concept.id
        assert all(tidy(text).strip() and text == text.strip() and "|" not in text for text in spellings(concept))
        assert concept.uri is None or re.fullmatch(r"http://data\.europa\.eu/esco/skill/[0-9a-f-]{36}", concept.uri)


def test_no_two_concepts_share_an_id_a_name_or_a_uri():
    assert repeated(row[0] for row in ROWS) == []
    assert repeated(concept.en.casefold() for concept in CONCEPTS) == []
    assert repeated((concept.kind == "benefit", concept.de.casefold()) for concept in CONCEPTS) == []
    assert repeated(concept.uri for concept in CONCEPTS if concept.uri) == []


def test_every_spelling_leads_to_its_own_concept():
    namer = Namer()
    astray = [
        (text, concept.id, found)
        for concept in CONCEPTS
        for text in spellings(concept)
        if (found := namer.name(text, concept.kind).concept) != concept.id
    ]
    assert astray == []


def test_senses_and_their_cues_are_concepts():
    ids = {concept for senses in SENSES.values() for concept, _ in senses}.union(*FIELDS.values())
    assert ids - set(concepts()) == set()


def test_an_ambiguous_word_is_listed_by_the_name_that_it_gets():
    namer = Namer()
    assert [word for word in SENSES if all(namer.name(word, "hard", each).name != word for each in ("de", "en"))] == []


def test_a_concept_has_a_name_in_each_language():
    english = concepts()["english"]
    assert [english.name("en"), english.name("de"), english.name("sv")] == ["English", "Englisch", "English"]
    assert english.kind == "language"
