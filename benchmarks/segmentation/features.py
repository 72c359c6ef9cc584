"""The feature sets of section 3.2. Each is a matrix with a row for each word, so any stretch is a sum of rows."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import combinations, pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from splits import OTHER, Splits

from jobsift.text.tokens import tokenize
from jobsift.training.window.gold import GoldWords
from jobsift.window.curves import Windows
from jobsift.window.words import Words, read_words

SIZES = (50, 75, 100, 150, 200, None)
CHARACTER_SETS = [f"{n}-grams" for n in range(2, 7)]
STEM_SETS = [
    "-".join([*parts, stop_words])
    for count in (1, 2, 3)
    for parts in combinations(("1s", "2s", "3s"), count)
    for stop_words in ("stop", "nostop")
]


class Features:
    """Matrices for train, dev and test, with the vocabulary of train."""

    def __init__(self, splits: Splits, language: str) -> None:
        self.splits = splits
        listed = " ".join(import_module(f"spacy.lang.{language}.stop_words").STOP_WORDS)
        self._stop_words = frozenset(read_words(tokenize([listed]), language).spellings)
        self._segments = [_segments(gold) for gold in splits]
        self.segment_types = [types for _, types in self._segments]
        self._simple = cache(self._count)

    def of_words(self, name: str) -> list[sparse.csr_array]:
        *parts, ending = name.split("-")
        sets = [self._simple(int(part[0]), ending) for part in parts]
        return [sparse.hstack(matrices, format="csr") for matrices in zip(*sets, strict=True)]

    def of_segments(self, name: str) -> list[sparse.csr_array]:
        return [rows @ words for (rows, _), words in zip(self._segments, self.of_words(name), strict=True)]

    def _count(self, n: int, ending: str) -> list[sparse.csr_array]:
        def grams(words: Words) -> Iterator[list[str]]:
            if ending == "grams":
                return _character_grams(words, n)
            return _stem_grams(words, n, self._stop_words if ending == "nostop" else frozenset())

        counter = CountVectorizer(analyzer=list, dtype=np.float32)
        train, *held_out = (grams(gold.words) for gold in self.splits)
        return [
            sparse.csr_array(counts) for counts in (counter.fit_transform(train), *map(counter.transform, held_out))
        ]


def by_type(counts: sparse.csr_array, types: np.ndarray) -> np.ndarray:
    """The summed counts of each type's rows."""
    return (counts.T @ np.eye(types.max() + 1, dtype=np.float32)[types]).T


def most_frequent(totals: np.ndarray, size: int | None) -> np.ndarray:
    """For each type, a mask of its `size` most frequent features. None is all that occur."""
    chosen = np.zeros(totals.shape, np.bool_)
    np.put_along_axis(chosen, np.argsort(-totals, axis=1, kind="stable")[:, :size], True, axis=1)
    return chosen & (totals > 0)


def limited(counts: sparse.csr_array, types: np.ndarray, size: int | None) -> np.ndarray:
    """The columns that are among the `size` most frequent of any type, as WEKA limits a vocabulary."""
    return np.flatnonzero(most_frequent(by_type(counts, types), size).any(axis=0))


def summing(windows: Windows, words: int) -> sparse.csr_array:
    """The matrix that sums the rows of each window."""
    lengths = windows.ends - windows.starts
    rows = np.concatenate([[0], np.cumsum(lengths)])
    columns = np.arange(rows[-1]) + np.repeat(windows.starts - rows[:-1], lengths)
    return sparse.csr_array((np.ones(len(columns), np.float32), columns, rows), (len(lengths), words))


def _segments(gold: GoldWords) -> tuple[sparse.csr_array, np.ndarray]:
    """A segment is all of an ad's text of one type. Gives the matrix that sums its words, and its type."""
    words = np.flatnonzero(gold.types != OTHER)
    keys, rows = np.unique((gold.words.ads * OTHER + gold.types)[words], return_inverse=True)
    return sparse.csr_array(
        (np.ones(len(words), np.float32), (rows, words)), (len(keys), len(gold.words))
    ), keys % OTHER


def _sentences(words: Words) -> Iterator[list[int]]:
    forms = words.forms.tolist()
    return (forms[start:end] for start, end in pairwise([*np.flatnonzero(words.opens_sentence), len(words)]))


def _stem_grams(words: Words, n: int, dropped: frozenset[str]) -> Iterator[list[str]]:
    """For each word, the n-gram that ends with it."""
    for sentence in _sentences(words):
        stems = []
        for form in sentence:
            if kept := words.spellings[form] not in dropped:
                stems.append(words.stems[form])
            yield [" ".join(stems[-n:])] if kept and len(stems) >= n else []


def _character_grams(words: Words, n: int) -> Iterator[list[str]]:
    """For each word, the n-grams that end in it or in the space after it."""
    for sentence in _sentences(words):
        text = " "
        for form in sentence:
            text = f"{text[1 - n :]}{words.spellings[form]} "
            yield [text[start : start + n] for start in range(len(text) - n + 1)]
