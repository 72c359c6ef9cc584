"""The fast encoder: word vectors from hashed features, computed once for each word, under a small network."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jobsift.errors import ModelError
from jobsift.labeller import Batch
from jobsift.tagger.features import BLOCK, PADDING, feature_weights, layouts, pair_features, word_features
from jobsift.tagger.pieces import find_pieces
from jobsift.tagger.session import open_network
from jobsift.text.tokens import Indices, Tokens

WORDS_FILE, CONTEXT_FILE = "words.onnx", "context.onnx"
_CACHED_WORDS = 1 << 17
_SLOT_BITS = 21
WORDS_AT_ONCE = 64


class HashedEncoder:
    def __init__(self, folder: Path) -> None:
        self.words = WordCache(folder / WORDS_FILE)
        self._context = open_network(folder / CONTEXT_FILE)
        self._inputs = {each.name: each.shape for each in self._context.get_inputs()}  # format 1 takes no pieces
        if self._inputs.get("words", [])[-1:] != [self.words.vectors.shape[1]]:
            raise ModelError(f"{folder} is damaged: its {WORDS_FILE} and {CONTEXT_FILE} are not of one model")

    def scores(self, batch: Batch) -> NDArray[np.float32]:
        # Each ad runs alone, so that its scores cannot depend on its neighbours.
        sizes = filter(None, np.diff(batch.tokens.bounds).tolist())
        ads = zip(self.inputs(batch), sizes, strict=True)
        return np.concatenate([self._context.run(None, inputs)[0][0, :size] for inputs, size in ads])

    def inputs(self, batch: Batch) -> Iterator[dict[str, NDArray[np.generic]]]:
        """What the network takes for each ad that has a token."""
        tokens = batch.tokens
        sizes = np.diff(tokens.bounds)
        is_last = np.zeros(len(tokens.keys), np.bool_)
        is_last[tokens.bounds[1:] - 1] = True
        gaps = np.repeat(tokens.bounds[1:], -sizes % BLOCK)
        rows = np.insert(self.words.rows(tokens), gaps, 0)
        pairs = np.insert(pair_features(tokens.keys, is_last), gaps, 0).astype(np.int64)
        layout = np.insert(layouts(tokens.gaps, is_last), gaps, PADDING).astype(np.int64)
        members, weights, owners = find_pieces(tokens.keys, tokens.gaps, is_last)
        owners = np.insert(owners, gaps, owners[gaps - 1])
        start = 0
        for first, size in zip(tokens.bounds.tolist(), sizes.tolist(), strict=False):
            if size:
                ad = np.s_[None, start : (start := start + size + -size % BLOCK)]
                pieces = np.s_[None, (low := owners[ad][0, 0]) : owners[start - 1] + 1]
                inputs = {
                    "words": self.words.vectors.take(rows[ad], axis=0),
                    "pairs": pairs[ad],
                    "layout": layout[ad],
                    "members": members[pieces] - first,
                    "weights": weights[pieces],
                    "owners": owners[ad] - low,
                }
                yield {name: inputs[name] for name in self._inputs}


class WordCache:
    """The vectors of the words seen lately. Row 0 is padding. A full cache starts afresh, so memory stays flat."""

    def __init__(self, path: Path) -> None:
        self._network = open_network(path)
        self._width: int = self._network.get_outputs()[0].shape[1]
        self._clear(_CACHED_WORDS)

    def rows(self, tokens: Tokens) -> NDArray[np.int32]:
        """Each token's row in `vectors`."""
        slots = (tokens.keys >> 64 - _SLOT_BITS).astype(np.intp)
        rows = self._slots.take(slots)
        missing = np.flatnonzero(self._keys.take(rows) != tokens.keys)
        if len(missing):
            keys, examples, positions = np.unique(tokens.keys[missing], return_index=True, return_inverse=True)
            if self._used + len(keys) > len(self._keys):
                self._clear(max(_CACHED_WORDS, len(tokens.keys) + 1))
                return self.rows(tokens)
            new = np.arange(self._used, self._used + len(keys))
            self.vectors[new] = self._compute(tokens, missing[examples])
            self._keys[new] = keys
            self._used += len(keys)
            self._slots[slots[missing]] = rows[missing] = new[positions]
        return rows

    def _compute(self, tokens: Tokens, which: Indices) -> NDArray[np.float32]:
        # Always the same shape, since a matrix product may round differently for another number of rows.
        features = word_features(tokens, np.pad(which, (0, -len(which) % WORDS_AT_ONCE), "edge"))
        shape = (-1, WORDS_AT_ONCE, features.shape[1])
        blocks = zip(features.astype(np.int64).reshape(shape), feature_weights(features).reshape(shape), strict=True)
        vectors = [self._network.run(None, {"features": hashes, "weights": weights})[0] for hashes, weights in blocks]
        return np.concatenate(vectors)[: len(which)]

    def _clear(self, capacity: int) -> None:
        self.vectors = np.zeros((capacity, self._width), np.float32)
        self._keys = np.zeros(capacity, np.uint64)
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)
        self._used = 1
