"""What speaks for each of a taxonomy's skills in a phrase or sentence."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jobsift.meaning.names import Namer
from jobsift.meaning.taxonomy.cache import cached
from jobsift.meaning.taxonomy.lexicon import words
from jobsift.meaning.taxonomy.skills import Link, SkillLinker, exact_key

Vectors = NDArray[np.float32]

LEXICAL = ("label_held", "text_explained", "named_concept", "named_label", "mentions")
SEMANTIC = ("like_text", "like_window")
_WORD = re.compile(r"\.?\w[\w+#.-]*(?<![.-])")
_LONGEST_NAME = 4  # words
_WINDOW, _STRIDE = 5, 3  # words


class SentenceModel(Protocol):
    name: str

    def __call__(self, texts: Sequence[str]) -> Vectors: ...


class Evidence:
    """Gives a row for each of `features` and a column for each entry."""

    def __init__(self, skills: SkillLinker, mentions: Mapping[str, int], model: SentenceModel | None) -> None:
        self.features = LEXICAL + SEMANTIC if model else LEXICAL
        self._skills, self._model, self._namer = skills, model, Namer()
        self._mentions = np.log1p([mentions.get(short_id(entry.uri), 0) for entry in skills.index.entries])
        if model:
            # One name each: with a second language's names too, the model ranks worse and takes twice as long.
            names = [entry.name for entry in skills.index.entries]
            digest = hashlib.sha256("\n".join(names).encode()).hexdigest()[:12]
            saved = cached(f"vectors-{model.name}-{digest}", bytes, lambda: model(names).astype("<f2").tobytes())
            self._vectors = np.frombuffer(saved, "<f2").reshape(len(names), -1).astype(np.float32)

    def __call__(self, text: str) -> NDArray[np.float64]:
        rows = np.zeros((len(self.features), len(self._mentions)))
        held, explained, named_concept, named_label, mentions = rows[: len(LEXICAL)]
        lexicon = self._skills.lexicon
        labels, terms, holds = lexicon.shared(self._skills.terms(words(text)))
        weights = np.array([lexicon.weight(term) for term in terms])
        shared = weights @ holds
        share = shared / lexicon.masses[labels]
        np.maximum.at(held, lexicon.owners[labels], share**2)
        np.maximum.at(explained, lexicon.owners[labels], share * np.sqrt(shared / (weights.sum() or 1)))
        for phrase in _phrases(text):
            concept = self._namer.name(phrase, "hard" if phrase.islower() and len(phrase) < 3 else "any").concept
            if (place := self._skills.index.concepts.get(concept or "", -1)) >= 0:
                named_concept[place] = 1
            if (place := self._skills.index.exact.get(exact_key(words(phrase)), -1)) >= 0:
                named_label[place] = 1
        mentions[:] = self._mentions
        if self._model:
            # One vector blurs a sentence's several skills, so short stretches get their own.
            parts = text.split()
            starts = range(0, max(len(parts) - _WINDOW + _STRIDE, 1), _STRIDE)
            likeness = self.likeness([text, *(" ".join(parts[start : start + _WINDOW]) for start in starts)])
            rows[len(LEXICAL) :] = likeness[0], likeness[1:].max(axis=0)
        return rows

    def likeness(self, texts: Sequence[str]) -> Vectors:
        """The cosine of each text and each entry."""
        assert self._model is not None
        return self._model(texts) @ self._vectors.T

    def link(self, phrase: str) -> Link | None:
        """The link that the phrase would get as a skill in an ad."""
        name = self._namer.name(phrase, "any")
        return self._skills.link(phrase, name.concept, "hard")


def short_id(uri: str) -> str:
    return uri.rpartition("/")[2]


def _phrases(text: str) -> Iterator[str]:
    found = _WORD.findall(text)
    for start in range(len(found)):
        for end in range(start + 1, min(start + _LONGEST_NAME, len(found)) + 1):
            yield " ".join(found[start:end])
