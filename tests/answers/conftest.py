"""Results written by hand, so that counting is tested apart from the tagger."""

import random
import re

import pytest
from typer.testing import CliRunner

from jobsift.ad import FACT_KINDS, Ad, Fact, Section, Skill
from jobsift.cli import app
from jobsift.files import Writer
from jobsift.meaning.names import concepts

MARK = re.compile(r"\[(\w+)(\??) (.+?)\]")


def marked_ad(language="en", meta=None, **parts):
    """An ad from its sections. "[tool? python]" marks an optional tool, which is a concept if that is an id."""
    ad = Ad(model="by-hand", language=language, text="", sections=[], skills=[], facts=[], meta=meta or {})
    for label, marked in parts.items():
        start = len(ad.text)
        pieces = MARK.split(marked)
        for before, kind, optional, text in zip(*[iter(pieces)] * 4, strict=False):
            ad.text += before + text
            span_type, spans = (Fact, ad.facts) if kind in FACT_KINDS else (Skill, ad.skills)
            place = {"start": len(ad.text) - len(text), "end": len(ad.text), "section": label}
            names = {"text": text, "name": text, "concept": text if text in concepts() else None}
            spans.append(span_type(kind=kind, optional=bool(optional), **place, **names))
        ad.text += pieces[-1]
        ad.sections.append(Section(label, start, len(ad.text)))
        ad.text += "\n"
    return ad


@pytest.fixture(scope="session")
def make():
    return marked_ad


@pytest.fixture(scope="session")
def market():
    """300 random ads with employers, sectors, dates and weights, and among them errors, reposts and empty ones."""
    rng = random.Random(7)
    skills = ["tool python", "tool sql", "soft teamwork", "soft empathy", "hard eel smoking", "hard kite repair"]

    def some(pool, most, optional=0.0):
        picks = rng.choices(pool, k=rng.randint(0, most))
        return ", ".join(f"[{pick.replace(' ', '? ' if rng.random() < optional else ' ', 1)}]" for pick in picks) + "."

    ads = []
    for number in range(300):
        meta = {
            "company": rng.choice([None, *(f"Firm {min(rng.randrange(20), rng.randrange(20))}" for _ in range(8))]),
            "sector": rng.choice(["care", "care", "trade", "software", ""]),
            "date": f"2025-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "w": rng.choice([0.5, 1, 2.25, 7]),
        }
        parts = {"company": some(skills, 1), "job": some(skills, 2, 0.1), "requirements": some(skills, 4, 0.3)}
        if rng.random() < 0.7:
            parts["offer"] = some(["benefit company-car", "benefit free eels"], 3)
        ad = marked_ad(rng.choice(["de", "en"]), meta, **parts)
        if number % 29 == 5:
            ad = Ad(model="by-hand", error=f"/private/ads.csv, line {number}: there is no text", meta=meta)
        ad.id, ad.duplicate_of = str(number), "0" if number % 31 == 9 else None
        ads.append(ad)
    return ads


@pytest.fixture(scope="session")
def counted(market):
    return [ad for ad in market if not ad.error and not ad.duplicate_of]


@pytest.fixture(scope="session")
def results(market, tmp_path_factory):
    path = tmp_path_factory.mktemp("answers") / "results.parquet"
    Writer(path).write(market)
    return path


@pytest.fixture(scope="session")
def command():
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
