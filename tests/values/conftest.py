import re

import pytest

from jobsift.ad import FACT_KINDS, Ad, Fact, Skill
from jobsift.meaning.values import read_values

KINDS = {
    "h": "hard", "t": "tool", "s": "soft", "l": "language", "q": "qualification",
    "y": "experience", "m": "salary", "b": "benefit", "j": "title",
}  # fmt: skip


@pytest.fixture
def read():
    """Reads the values of an ad whose spans are marked like {q:degree}, or {q?:degree} if optional."""

    def build(marked):
        text, skills, facts = "", [], []
        for plain, code, optional, span in re.findall(r"([^{]*)(?:\{(\w)(\??):([^}]*)\})?", marked):
            text += plain
            if code:
                kind, spans = (Fact, facts) if KINDS[code] in FACT_KINDS else (Skill, skills)
                spans.append(kind(start=len(text), end=len(text + span), kind=KINDS[code], optional=bool(optional)))
                text += span
        ad = Ad(text=text, skills=skills, facts=facts)
        read_values(ad)
        return ad

    return build
