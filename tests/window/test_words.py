"""Stems, sentences, bullet lists and start phrases."""

import numpy as np
import pytest

from jobsift.ad import Ad
from jobsift.errors import InputError
from jobsift.text.stems import stem_words
from jobsift.text.tokens import tokenize
from jobsift.window.growth import UNKNOWN
from jobsift.window.phrases import openings
from jobsift.window.words import read_words


def runs(opens, words):
    spelled = np.array([words.spellings[form] for form in words.forms])
    return [" ".join(run) for run in np.split(spelled, np.flatnonzero(opens)[1:])]


def test_stems():
    assert stem_words(["Erfahrungen", "Erfahrung"], "de") == ["erfahr", "erfahr"]
    assert stem_words(["Managing"], "en") == ["manag"]
    with pytest.raises(InputError, match="Snowball stemmer, got 'zh'"):
        stem_words([], "zh")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We bake. Join us! Why? Bread\nis good", ["we bake", "join us", "why", "bread", "is good"]),
        ("Ein 13. Gehalt, z. B. im Mai bzw. im Juni", ["ein 13 gehalt z b im mai bzw im juni"]),
        ("join our team.Your tasks • bake • sell", ["join our team", "your tasks", "bake", "sell"]),
        ("ASP.NET and Node.js", ["asp net and node js"]),
    ],
)
def test_sentences(text, expected):
    words = read_words(tokenize([text]), "en")
    assert runs(words.opens_sentence, words) == expected


@pytest.mark.parametrize("bullet", ["- ", "-", "* ", "• ", "•", "✔ ", "– ", "o ", "1. ", "2) ", "  + "])
@pytest.mark.parametrize("line_break", ["\n", "\n\n", "\r\n"])
def test_bullet_lists(bullet, line_break):
    lines = ["Tasks", f"{bullet}bake bread. Daily", f"{bullet}sell", "**Profile**", f"{bullet}kind"]
    words = read_words(tokenize([line_break.join(lines)]), "en")
    found = [" ".join(word for word in run.split() if len(word) > 1) for run in runs(~words.continues_list, words)]
    assert found == ["tasks", "bake bread daily sell", "profile", "kind"]


def test_a_list_ends_at_a_numbered_heading_and_with_its_ad():
    words = read_words(tokenize(["- bake\n- sell\n2. Profile\n- kind", "- quick\n- calm"]), "en")
    assert runs(~words.continues_list, words) == ["bake sell", "2 profile", "kind", "quick calm"]


def test_a_blank_line_parts_two_tight_lists():
    words = read_words(tokenize(["- bake\n- sell\n\n- kind\n- calm"]), "en")
    assert runs(~words.continues_list, words) == ["bake sell", "kind calm"]


def test_sections_take_their_bullets_and_full_stops_and_unknown_words_are_other():
    text = "# Tasks: bake.\n\n- (Good) pay!\nApply. "
    words = read_words(tokenize([text, "?!", ""]), "en")
    first, symbols, empty = words.sections(np.array([0, 0, 1, 1, UNKNOWN], np.uint8), ["job", "offer"])
    assert [(section.label, text[section.start : section.end]) for section in first] == [
        ("job", "# Tasks: bake."),
        ("offer", "- (Good) pay!"),
        ("other", "Apply."),
    ]
    assert [(section.label, section.start, section.end) for section in symbols] == [("other", 0, 2)]
    assert empty == []


@pytest.mark.parametrize(
    ("text", "meta", "expected"),
    [
        ("Your tasks:\nBaking tasty breads daily", {}, ["your task", "bake tasti bread"]),
        ("Krume & Söhne is a bakery", {"company": "Krume & Söhne GmbH"}, ["<company> is a"]),
        ("About Krume Sohne", {"Company Name": "KRUME SÖHNE"}, ["about <company>"]),
        ("Krumme is a bakery", {"hiringOrganization": {"name": "Krume"}}, ["<company> is a"]),
        ("Kitchen is a mess", {"company": "Krume"}, ["kitchen is a"]),
        ("Krume is a bakery", {"company": 7, "company_url": "Krume"}, ["krume is a"]),
    ],
)
def test_openings(text, meta, expected):
    found = openings(read_words(tokenize([text]), "en"), [Ad(meta=meta)])
    assert found.phrases == expected
