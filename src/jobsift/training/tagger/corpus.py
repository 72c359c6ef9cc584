"""The training ads, tokenised once and served as augmented batches."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.labeller import Batch
from jobsift.tagger import Tagger
from jobsift.tagger.features import BLOCK, PADDING, Features, layouts, pair_features, word_features
from jobsift.tagger.heads import Heads
from jobsift.text.characters import CLASS_BITS
from jobsift.text.tokens import Tokens
from jobsift.training.tagger.augment import Example, excerpt, recased, varied, without_boilerplate
from jobsift.training.tagger.labels import is_predicted
from jobsift.training.tagger.targets import UNKNOWN, from_labels, from_teacher

T = TypeVar("T", bound=np.generic)

_RECASED = 0.04
_EXCERPTS = 0.6  # for each ad in a pass; they are short, so they cost little
_POOL = 2000  # examples sorted by length at a time, to keep padding low


class TrainingBatch(NamedTuple):
    """`features` has a row for each distinct word; the rest are shaped ads by tokens."""

    features: Features
    words: NDArray[np.int64]
    pairs: Features
    layout: NDArray[np.int64]
    shares: NDArray[np.uint8]
    lengths: NDArray[np.uint8]


class Corpus:
    def __init__(self, heads: Heads, random: Generator) -> None:
        self.heads, self.random = heads, random
        self.checked: list[Example] = []
        self.predicted: list[Example] = []
        self._places: dict[int, int] = {0: 0}  # a word's place by its key; word 0 is padding
        self._features: list[Features] = []
        self._sentences: Counter[int] = Counter()

    def add(self, ad: Ad, teacher: Tagger | None = None) -> None:
        """Take an ad's labels, or a teacher's probabilities for it."""
        forms = [ad, recased(ad, self.random.random() < 0.75)] if self.random.random() < _RECASED else [ad]
        for form in forms:
            batch = Batch([form])
            if len((tokens := batch.tokens).keys):
                targets = (
                    from_teacher(teacher.encoder.scores(batch), tokens, self.heads)
                    if teacher
                    else from_labels(form, tokens, self.heads)
                )
                is_comma = tokens.characters[tokens.first] >> CLASS_BITS == ord(",")
                example = Example(self._words(tokens), tokens.classes, is_comma, tokens.gaps, *targets)
                if teacher or is_predicted(ad):
                    self.predicted.append(without_boilerplate(example, self.heads, self._sentences))
                else:
                    self.checked.append(example)

    def batches(self, examples: list[Example], size: int) -> Iterator[TrainingBatch]:
        """One pass over these examples, in batches of about `size` tokens."""
        self._features = [features := np.concatenate(self._features)]
        keys = np.fromiter(self._places, np.uint64)
        order = self.random.permutation(len(examples))
        for start in range(0, len(order), _POOL):
            ads = [examples[index] for index in order[start : start + _POOL]]
            pool = [varied(ad, self.heads, self.random) for ad in ads]
            pool += [excerpt(ad, self.heads, self.random) for ad in ads[: round(len(ads) * _EXCERPTS)]]
            groups: list[list[Example]] = [[]]
            for example in sorted(pool, key=lambda example: -len(example.words)):
                longest = len(groups[-1][0].words) if groups[-1] else 0
                if longest * len(groups[-1]) >= size:
                    groups.append([])
                groups[-1].append(example)
            for index in self.random.permutation(len(groups)):
                yield _padded(groups[index], features, keys)

    def _words(self, tokens: Tokens) -> NDArray[np.int32]:
        keys, examples, positions = np.unique(tokens.keys, return_index=True, return_inverse=True)
        known = len(self._places)
        places = np.array([self._places.setdefault(key, len(self._places)) for key in keys.tolist()], np.int32)
        self._features.append(word_features(tokens, examples[places >= known]))
        words: NDArray[np.int32] = places[positions]
        return words


def _padded(examples: list[Example], features: Features, keys: NDArray[np.uint64]) -> TrainingBatch:
    sizes = np.array([len(example.words) for example in examples])
    is_token = np.arange(sizes.max() + -sizes.max() % BLOCK) < sizes[:, None]

    def pad(values: NDArray[T], filler: int = 0) -> NDArray[T]:
        padded = np.full((*is_token.shape, *values.shape[1:]), filler, values.dtype)
        padded[is_token] = values
        return padded

    joined = Example._make(map(np.concatenate, zip(*examples, strict=True)))
    is_last = np.zeros(len(joined.words), np.bool_)
    is_last[sizes.cumsum() - 1] = True
    distinct, words = np.unique(joined.words, return_inverse=True)
    return TrainingBatch(
        features[distinct - 1],
        pad(words + 1),
        pad(pair_features(keys[joined.words], is_last)),
        pad(layouts(joined.gaps, is_last), PADDING).astype(np.int64),
        pad(joined.shares, UNKNOWN),
        pad(joined.lengths),
    )
