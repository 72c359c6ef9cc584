"""Which ads to correct: those that teach the most, or a random sample that measures fairly."""

import heapq
import random
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.analyzer import Analyzer
from jobsift.errors import InputError
from jobsift.labeller import Curves
from jobsift.text.tokens import tokenize

Item = TypeVar("Item")

# Every ad counts as if it also had this many sure spans and tokens, so that scraps do not come first.
_SURE_SPANS = 10
_SURE_TOKENS = 100
_WORD_BITS = 11


def draw(items: Iterable[Item], count: int, seed: int = 0) -> list[Item]:
    """Up to `count` items, each equally likely, in random order. No more than that are held in memory."""
    dice = random.Random(seed)
    return heapq.nsmallest(count, items, key=lambda _: dice.random())


def random_sample(ads: Iterable[Ad], count: int, analyzer: Analyzer, skip: Sequence[Ad] = ()) -> list[Ad]:
    """The first `count` usable ads, analysed. Give the ads in random order, as `draw` does."""
    return [ad for ad, _ in islice(_usable(ads, analyzer, skip), count)]


def least_sure(ads: Iterable[Ad], count: int, analyzer: Analyzer, skip: Sequence[Ad] = ()) -> list[Ad]:
    """The `count` ads that the model doubts most and that are unlike each other and those to skip, best first."""
    # Copies of one text would teach nothing more.
    doubted = {ad.text: (ad, doubt(ad, curves)) for ad, curves in _usable(ads, analyzer, skip)}
    candidates, doubts = zip(*doubted.values(), strict=True)
    vectors = _word_vectors([ad.text or "" for ad in [*candidates, *skip]])
    vectors, known = vectors[: len(candidates)], vectors[len(candidates) :]
    likeness = np.zeros(len(candidates), np.float32)
    for start in range(0, len(known), 256):
        likeness = np.maximum(likeness, (vectors @ known[start : start + 256].T).max(axis=1))
    worth = np.array(doubts) + 1e-6  # so that variety decides among ads without doubt
    chosen: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = worth * (1 - likeness)
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        likeness = np.maximum(likeness, vectors @ vectors[chosen[-1]])
    return [candidates[index] for index in chosen]


def doubt(ad: Ad, curves: Curves | None) -> float:
    """The share of its spans plus the share of its tokens' sections that the model expects to have wrong."""
    spans = [1 - span.confidence for span in ad.spans if span.confidence is not None]
    tokens = np.zeros(0) if curves is None else 1 - curves.probabilities.max(axis=1)
    return sum(spans) / (len(spans) + _SURE_SPANS) + float(tokens.sum()) / (len(tokens) + _SURE_TOKENS)


def _usable(ads: Iterable[Ad], analyzer: Analyzer, skip: Sequence[Ad]) -> Iterator[tuple[Ad, Curves | None]]:
    """Errors and marked duplicates stay out, as they do in the counts that an audit is to check."""
    done = {ad.text for ad in skip}
    cause: str | None = "all are duplicates or already corrected, or there are none"
    for ad in ads:
        if ad.duplicate_of is None and ad.text not in done:
            result, curves = analyzer.with_curves(ad)
            cause = cause and result.error
            if not result.error:
                yield result, curves
    if cause:
        raise InputError(f"no ad can be picked: {cause}")


def _word_vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each text: its words, weighted by rarity and hashed with a random sign."""
    words = [np.unique(tokens.keys[tokens.is_word]) for tokens in (tokenize([text]) for text in texts)]
    vocabulary, counts = np.unique(np.concatenate(words), return_counts=True)
    columns = (vocabulary >> np.uint64(64 - _WORD_BITS)).astype(np.int64)
    signs = np.where(vocabulary >> np.uint64(32) & np.uint64(1), 1, -1)
    weights = signs * np.log((len(texts) + 1) / counts)
    vectors = np.zeros((len(texts), 1 << _WORD_BITS), np.float32)
    for vector, keys in zip(vectors, words, strict=True):
        known = np.searchsorted(vocabulary, keys)
        np.add.at(vector, columns[known], weights[known])
        vector /= np.linalg.norm(vector) or 1
    return vectors
