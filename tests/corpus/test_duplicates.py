import json
import random
import unicodedata

import pytest

from jobsift.corpus import iter_results


def words(count, seed):
    letters = random.Random(seed)
    return " ".join("".join(letters.choices("abcdefghiäklmnoöprstuü", k=6)) for _ in range(count))


@pytest.fixture
def mark(analyzer, tmp_path):
    def mark(texts, **options):
        lines = (json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())
        (tmp_path / "ads.jsonl").write_text("".join(lines), encoding="utf-8")
        ads = list(iter_results(tmp_path / "ads.jsonl", analyzer=analyzer, **{"duplicates": True} | options))
        assert [ad.id for ad in ads] == list(texts)
        return {ad.id: ad.duplicate_of for ad in ads if ad.duplicate_of}

    return mark


def test_copies_and_reposts_point_to_the_first_ad(mark):
    ad = words(300, 0)
    reposts = {
        "copy": ad,
        "layout": unicodedata.normalize("NFD", ad.upper().replace(" ", ",\n- ")),
        "new place": f"Hamburg, ab 1. März {ad} Kennziffer 4711",
        "small edit": ad.replace(ad.split()[150], "Teilzeit"),
    }
    assert mark({"first": ad, "other": words(300, 1)} | reposts) == dict.fromkeys(reposts, "first")


def test_an_employers_boilerplate_makes_no_duplicates(mark):
    ads = {f"job {seed}": f"{words(200, 0)} {words(60, seed)}" for seed in range(1, 40)}
    assert mark(ads | {"again": ads["job 39"]}) == {"again": "job 39"}


def test_short_and_odd_texts(mark):
    texts = {"a": "C++ Entwickler", "b": "C# Entwickler", "c": "c++ entwickler", "d": "", "e": "", "f": "?", "g": "!"}
    assert mark(texts | {"\ud800": "Koch \ud800", "h": "Koch"}) == {"c": "a", "h": "\ud800"}


def test_nothing_is_marked_unless_asked(mark):
    assert mark({"a": words(50, 0), "b": words(50, 0)}, duplicates=False) == {}


def test_workers_find_duplicates_across_chunks(mark, small_chunks):
    texts = {str(number): words(100, number % 10) for number in range(30)}
    assert mark(texts, jobs=2) == {str(number): str(number % 10) for number in range(10, 30)}
