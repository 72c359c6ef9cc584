"""The training ads, tokenised once and served as augmented batches."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.labeller import Batch
from jobsift.tagger import Tagger
from jobsift.tagger.features import BLOCK, PADDING, Features, layouts, pair_features, word_features
from jobsift.tagger.heads import Heads
from jobsift.tagger.pieces import Pieces, find_pieces
from jobsift.text.characters import CLASS_BITS
from jobsift.text.tokens import Tokens
from jobsift.training.tagger.augment import Example, excerpt, flattened, recased, varied, without_boilerplate
from jobsift.training.tagger.labels import is_predicted
from jobsift.training.tagger.targets import UNKNOWN, from_labels, from_teacher

T = TypeVar("T", bound=np.generic)

_RECASED = 0.04
_EXCERPTS = 0.6  # for each ad in a pass; they are short, so they cost little
_POOL = 2000  # examples sorted by length at a time, to keep padding low


class TrainingBatch(NamedTuple):
    """`features` has a row for each distinct word; the rest have one for each ad."""

    features: Features
    words: NDArray[np.int64]
    pairs: Features
    layout: NDArray[np.int64]
    pieces: Pieces
    shares: NDArray[np.uint8]
    lengths: NDArray[np.uint8]


class Corpus:
    def __init__(self, heads: Heads, random: Generator) -> None:
        self.heads, self.random = heads, random
        self.checked: list[Example] = []
        self.mixed: list[Example] = []  # some spans are checked and some predicted
        self.predicted: list[Example] = []
        self._places: dict[int, int] = {0: 0}  # a word's place by its key; word 0 is padding
        self._features: list[Features] = []
        self._keys = np.zeros(0, np.uint64)
        self._sentences: Counter[int] = Counter()

    def add(self, ad: Ad, teacher: Tagger | None = None) -> None:
        """Take an ad's labels, or a teacher's probabilities for it."""
        forms = [ad, recased(ad, self.random.random() < 0.75)] if self.random.random() < _RECASED else [ad]
        for form in forms:
            batch = Batch([form])
            if len((tokens := batch.tokens).keys):
                targets = (
                    from_teacher(teacher.encoder.scores(batch), tokens, self.heads, teacher.card.threshold)
                    if teacher
                    else from_labels(form, tokens, self.heads)
                )
                is_comma = tokens.characters[tokens.first] >> CLASS_BITS == ord(",")
                example = Example(self._words(tokens), tokens.classes, is_comma, tokens.gaps, *targets)
                if teacher or is_predicted(ad):
                    is_mixed = any(span.confidence is None for span in ad.spans)
                    (self.mixed if is_mixed else self.predicted).append(
                        without_boilerplate(example, self.heads, self._sentences)
                    )
                else:
                    self.checked.append(example)

    def examples(self, predicted: list[Example]) -> list[Example]:
        """A pass with these of the predicted ads. Beside predicted labels, it shows each checked ad twice."""
        return predicted + self.mixed + self.checked * (2 if self.predicted or self.mixed else 1)

    def word_counts(self) -> tuple[Features, NDArray[np.int64]]:
        """Each feature of a word, and the ads that have it, counted once for each of their words that does."""
        ads = np.bincount(np.concatenate([np.unique(ad.words) for ad in self.checked + self.mixed + self.predicted]))
        features = self._vocabulary()[0][: len(ads) - 1]
        distinct, places = np.unique(features.ravel(), return_inverse=True)
        return distinct, np.bincount(places, np.repeat(ads[1:], features.shape[1])).astype(np.int64)

    def pair_counts(self) -> tuple[Features, NDArray[np.int64]]:
        """Each pair of tokens, and the ads that have it."""
        keys = self._vocabulary()[1]
        ads = (keys[ad.words] for ad in self.checked + self.mixed + self.predicted)
        pairs = [np.unique(pair_features(ad, np.zeros(len(ad), np.bool_))[:-1]) for ad in ads]
        return np.unique(np.concatenate(pairs), return_counts=True)

    def batches(self, examples: list[Example], size: int, flat_share: float) -> Iterator[TrainingBatch]:
        """One pass over these examples, in batches of about `size` tokens."""
        order = self.random.permutation(len(examples))
        for start in range(0, len(order), _POOL):
            ads = [examples[index] for index in order[start : start + _POOL]]
            pool = [varied(ad, self.heads, self.random) for ad in ads]
            pool += [excerpt(ad, self.heads, self.random) for ad in ads[: round(len(ads) * _EXCERPTS)]]
            if flat_share:
                whole = round(len(ads) * flat_share)
                pool[:whole] = [flattened(ad, self.heads, self.random) for ad in pool[:whole]]
                pool += [flattened(excerpt(ad, self.heads, self.random), self.heads, self.random) for ad in ads]
            groups: list[list[Example]] = [[]]
            for example in sorted(pool, key=lambda example: -len(example.words)):
                longest = len(groups[-1][0].words) if groups[-1] else 0
                if longest * len(groups[-1]) >= size:
                    groups.append([])
                groups[-1].append(example)
            for index in self.random.permutation(len(groups)):
                yield self.batch(groups[index])

    def batch(self, examples: list[Example]) -> TrainingBatch:
        """These examples as they are, padded to one length."""
        features, keys = self._vocabulary()
        sizes = np.array([len(example.words) for example in examples])
        is_token = np.arange(sizes.max() + -sizes.max() % BLOCK) < sizes[:, None]

        pad = partial(_spread, is_token)
        joined = Example._make(map(np.concatenate, zip(*examples, strict=True)))
        is_last = np.zeros(len(joined.words), np.bool_)
        is_last[sizes.cumsum() - 1] = True
        distinct, words = np.unique(joined.words, return_inverse=True)
        return TrainingBatch(
            features[distinct - 1],
            pad(words + 1),
            pad(pair_features(keys[joined.words], is_last)),
            pad(layouts(joined.gaps, is_last), PADDING).astype(np.int64),
            _padded_pieces(find_pieces(keys[joined.words], joined.gaps, is_last), is_token, is_last),
            pad(joined.shares, UNKNOWN),
            pad(joined.lengths),
        )

    def _vocabulary(self) -> tuple[Features, NDArray[np.uint64]]:
        """Each word's features from word 1 on, and its key from word 0 on."""
        if len(self._keys) < len(self._places):
            self._features, self._keys = [np.concatenate(self._features)], np.fromiter(self._places, np.uint64)
        return self._features[0], self._keys

    def _words(self, tokens: Tokens) -> NDArray[np.int32]:
        keys, examples, positions = np.unique(tokens.keys, return_index=True, return_inverse=True)
        known = len(self._places)
        places = np.array([self._places.setdefault(key, len(self._places)) for key in keys.tolist()], np.int32)
        self._features.append(word_features(tokens, examples[places >= known]))
        words: NDArray[np.int32] = places[positions]
        return words


def _padded_pieces(pieces: Pieces, is_token: NDArray[np.bool_], is_last: NDArray[np.bool_]) -> Pieces:
    """A row an ad. The pieces that fill a row hold the ad's last place, and the tokens that do get its last piece."""
    counts = np.diff(pieces.owners[is_last], prepend=-1)
    is_piece = np.arange(counts.max()) < counts[:, None]
    members = _spread(is_piece, np.flatnonzero(is_token)[pieces.members])
    members[~is_piece] = (np.nonzero(~is_piece)[0][:, None] + 1) * is_token.shape[1] - 1
    owners = np.maximum.accumulate(_spread(is_token, np.flatnonzero(is_piece)[pieces.owners]), axis=1)
    return Pieces(members, _spread(is_piece, pieces.weights), owners)


def _spread(places: NDArray[np.bool_], values: NDArray[T], filler: int = 0) -> NDArray[T]:
    padded = np.full((*places.shape, *values.shape[1:]), filler, values.dtype)
    padded[places] = values
    return padded
