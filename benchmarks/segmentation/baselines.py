"""What the window method is compared with: equal quarters, and a conditional random field."""

import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
from splits import TYPES

from jobsift.training.window.gold import GoldWords
from jobsift.window.words import Words


def quarters(words: Words, shuffled: bool) -> np.ndarray:
    """Four equal parts: company, job, requirements and offer, or those in a random order."""
    shuffle = random.Random(0)
    types = []
    for length in np.diff(words.bounds):
        order = shuffle.sample(range(len(TYPES)), len(TYPES)) if shuffled else range(len(TYPES))
        types.append(np.array(order, np.uint8)[np.arange(length) * len(TYPES) // length])
    return np.concatenate(types)


class Crf:
    """CRFsuite with its default L2 penalty. A word's features are its stem and its neighbours'; `other` is a label."""

    def __init__(self, train: GoldWords) -> None:
        trainer = pycrfsuite.Trainer(params={"max_iterations": 100}, verbose=False)
        for features, types in zip(
            _features(train.words), np.split(train.types, train.words.bounds[1:-1]), strict=True
        ):
            trainer.append(features, list(map(str, types)))
        with TemporaryDirectory() as folder:
            trainer.train(str(path := Path(folder, "crf")))
            self._model = path.read_bytes()  # the tagger reads from it, and keeps no copy
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._model)

    def predict(self, words: Words) -> np.ndarray:
        return np.array([int(type) for ad in _features(words) for type in self._tagger.tag(ad)], np.uint8)


def _features(words: Words) -> Iterator[list[list[str]]]:
    own, before, after = ([f"{prefix}{stem}" for stem in (*words.stems, "")] for prefix in ("", "<", ">"))
    for start, end in pairwise(words.bounds):
        forms = [-1, *words.forms[start:end].tolist(), -1]
        yield [[before[a], own[b], after[c]] for a, b, c in zip(forms, forms[1:], forms[2:], strict=False)]
