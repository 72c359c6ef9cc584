import json
import random
from importlib import import_module
from pathlib import Path

import pytest

import jobsift

SENTENCES = {
    "en": [
        "We are a growing company with {n} people in our team.",
        "You will plan the work of the day and report on it to {n} customers.",
        "You have experience with Python and SQL.",
        "You speak fluent German and are a team player.",
        "We offer {n} days of holiday and flexible working hours.",
    ],
    "de": [
        "Wir sind ein wachsendes Unternehmen mit {n} Beschäftigten.",
        "Sie planen die Arbeit des Tages und berichten darüber an {n} Kunden.",
        "Sie haben Erfahrung mit Python und SQL.",
        "Sie sprechen fließend Englisch und sind teamfähig.",
        "Wir bieten Ihnen {n} Tage Urlaub und flexible Arbeitszeiten.",
    ],
}


@pytest.fixture(scope="session")
def analyzer():
    return jobsift.Analyzer()


@pytest.fixture(scope="session")
def make_texts():
    """Short ads, German and English in turn, no two alike."""

    def make(count):
        numbers = random.Random(0)
        languages = (("de", "en")[index % 2] for index in range(count))
        return ["\n".join(s.format(n=numbers.randrange(10, 9999)) for s in SENTENCES[code]) for code in languages]

    return make


@pytest.fixture
def make_ads(tmp_path, make_texts):
    """Writes a JSON Lines file of that many ads, with the ids "0", "1" and so on."""

    def make(count, name="ads.jsonl"):
        records = ({"id": str(number), "text": text} for number, text in enumerate(make_texts(count)))
        (tmp_path / name).write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")
        return tmp_path / name

    return make


@pytest.fixture
def small_chunks(monkeypatch):
    """About four ads a chunk, so that a few dozen count as a large input."""
    monkeypatch.setattr("jobsift.corpus.chunks.CHUNK_SIZE", 2000)


@pytest.fixture
def doubles(monkeypatch):
    """The module `corpus_doubles`, which workers can import too."""
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return import_module("corpus_doubles")
