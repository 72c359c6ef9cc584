"""Ranks a taxonomy's entries for a phrase, a sentence or a title."""

import re
from functools import lru_cache
from importlib.resources import files
from itertools import islice

import msgspec
import numpy as np
from msgspec import Struct

from jobsift.errors import InputError
from jobsift.meaning.taxonomy.evidence import Evidence, SentenceModel
from jobsift.meaning.taxonomy.linker import Taxonomy
from jobsift.meaning.taxonomy.occupations import LEAST_SCORE

MAX_CHARACTERS = 2000
# A text whose best entry is less likely than this names no skill.
LEAST_CHANCE = 0.005
_TYPICAL_MENTIONS = 5  # a logarithm
_PLACEHOLDER = re.compile(r"<[A-Z]+>")  # of anonymised corpora


class Match(Struct, omit_defaults=True):
    uri: str
    name: str
    score: float
    isco: str | None = None


class Weights(Struct):
    """The content of ranker.json: a logistic regression without and with a sentence model, and its prior."""

    lexical: dict[str, float]
    semantic: dict[str, float]
    mentions: dict[str, int]
    format: int = 1

    @classmethod
    def bundled(cls) -> "Weights":
        return msgspec.json.decode((files(__package__) / "ranker.json").read_bytes(), type=cls)


class SkillRanker:
    """Gives the `top` skills for a text. Without a sentence model, only shared words count."""

    def __init__(self, taxonomy: Taxonomy, model: SentenceModel | None = None, top: int = 5) -> None:
        self._entries, self._top = taxonomy.skills.index.entries, top
        if not self._entries:
            raise InputError("the taxonomy has no skills: it needs ESCO's skills_xx.csv")
        weights = Weights.bundled()
        self._evidence = Evidence(taxonomy.skills, weights.mentions, model)
        chosen = weights.semantic if model else weights.lexical
        self._weights = np.array([chosen[feature] for feature in self._evidence.features])
        # The prior knows only ESCO, and a user lists only skills that matter.
        self._bias = chosen["bias"] + (0 if taxonomy.is_esco else chosen["mentions"] * _TYPICAL_MENTIONS)
        self._ranked = lru_cache(1 << 14)(self._rank)

    def __call__(self, text: str) -> list[Match]:
        return self._ranked(prepare(text))

    def _rank(self, text: str) -> list[Match]:
        if not any(character.isalnum() for character in text):
            return []
        evidence = self._evidence(text)
        chances = 1 / (1 + np.exp(-(self._weights @ evidence + self._bias)))
        # Being common is no reason on its own.
        chances *= evidence[[feature != "mentions" for feature in self._evidence.features]].any(axis=0)
        if link := self._evidence.link(text):
            chances = np.minimum(chances, link.score * 0.99)
            chances[link.place] = link.score
        if chances.max() < LEAST_CHANCE:
            return []
        best = np.argsort(-chances, kind="stable")[: self._top]
        entries = ((self._entries[place], float(chances[place])) for place in best)
        return [Match(entry.uri, entry.name, round(chance, 4)) for entry, chance in entries if chance > 0]


class TitleRanker:
    """Gives the `top` occupations for a job title."""

    def __init__(self, taxonomy: Taxonomy, top: int = 5) -> None:
        self._occupations, self._top = taxonomy.occupations, top
        if not self._occupations.entries:
            raise InputError("the taxonomy has no occupations: titles need ESCO's occupations_xx.csv")

    def __call__(self, title: str) -> list[Match]:
        ranked = list(islice(self._occupations.rank(prepare(title)), self._top))
        if not ranked or ranked[0][1] < LEAST_SCORE:
            return []
        entries = ((self._occupations.entries[place], score) for place, score in ranked)
        return [Match(entry.uri, entry.name, round(score, 4), entry.group) for entry, score in entries]


def prepare(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"the text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}: "
            "for whole ads, use jobsift analyze --taxonomy"
        )
    return " ".join(_PLACEHOLDER.sub(" ", text).split())
