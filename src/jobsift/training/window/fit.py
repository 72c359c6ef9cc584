"""Learn the classifier and the start phrases."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from jobsift.ad import Ad
from jobsift.errors import InputError, needs_extra
from jobsift.text.lines import Mask
from jobsift.text.tokens import Indices
from jobsift.training.window.gold import GoldWords
from jobsift.window.classifier import MAX_STEMS, WEIGHT_SCALE, Classifier, pair_columns, pair_keys

MAX_PAIRS = 75_000
INVERSE_PENALTY = 0.3

_PART_ADS = 200


def in_parts(ads: Sequence[Ad], language: str, labels: Sequence[str]) -> Iterator[GoldWords]:
    """A few ads at a time, because tokens take many times the memory of their text."""
    for first in range(0, len(ads), _PART_ADS):
        yield GoldWords(ads[first : first + _PART_ADS], language, labels)


def learn_phrases(parts: Iterable[GoldWords], least: int = 2) -> dict[str, int]:
    """The phrases that start a section of one type `least` times or more, and in most of their uses."""
    uses: Counter[str] = Counter()
    starts: Counter[tuple[str, int]] = Counter()
    for gold in parts:
        firsts, _, phrases = gold.openings
        uses.update(phrases)
        starts.update(compress(zip(phrases, gold.types[firsts].tolist(), strict=True), gold.opens_section[firsts]))
    return {stems: type for (stems, type), count in starts.items() if count >= least and 2 * count > uses[stems]}


def learn_classifier(parts: Iterable[GoldWords], labels: Sequence[str]) -> Classifier:
    """Logistic regression on sentences, which are about as long as a window and seldom mix two types."""
    numbers: dict[str, int] = {}
    columns = []
    for gold in parts:
        forms = np.array([numbers.setdefault(stem, len(numbers)) for stem in gold.words.stems], np.int64)
        columns.append((forms[gold.words.forms], gold.words.opens_sentence, gold.opens_section, gold.types))
    stems, opens_sentence, opens_section, types = map(np.concatenate, zip(*columns, strict=True))
    if np.count_nonzero(np.bincount(types)) < 2:
        raise InputError("the training ads must have words under two or more section labels")

    spelled = list(numbers)
    kept = sorted(_frequent(stems, MAX_STEMS).tolist(), key=spelled.__getitem__)
    renumbered = np.zeros(len(spelled), np.int64)
    renumbered[kept] = np.arange(1, len(kept) + 1)
    stems = renumbered[stems]
    keys = pair_keys(stems, opens_sentence, len(kept))
    pairs = _frequent(keys, MAX_PAIRS)
    features = np.stack([stems, pair_columns(pairs, keys, len(kept))], axis=1)
    weights = _regress(features, opens_sentence | opens_section, types, (len(labels), 1 + len(kept) + len(pairs)))
    return Classifier([spelled[number] for number in kept], pairs, np.round(weights * WEIGHT_SCALE).astype(np.int16))


def _frequent(values: Indices, limit: int) -> Indices:
    """The most frequent values that occur more than once, sorted."""
    distinct, counts = np.unique(values, return_counts=True)
    best = np.argsort(-counts, kind="stable")[:limit]
    return np.sort(distinct[best[counts[best] > 1]])


def _regress(features: Indices, opens: Mask, types: Indices, shape: tuple[int, int]) -> np.ndarray:
    with needs_extra("papers", "training a window model"):
        from scipy.sparse import csr_array
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

    firsts = np.flatnonzero(opens)
    rows = np.append(firsts, len(opens)) * features.shape[1]
    counts = csr_array((features.ravel() > 0, features.ravel(), rows), (len(firsts), shape[1]), dtype=np.float32)
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=200)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # by then the ranking is settled
        model.fit(counts, types[firsts])
    weights = np.full(shape, -1.0)  # a type without examples never leads
    weights[model.classes_] = model.coef_ if len(model.classes_) > 2 else model.coef_ * [[-0.5], [0.5]]
    return weights
