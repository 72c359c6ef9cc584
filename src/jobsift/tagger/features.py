"""The network's view of tokens. Changing anything here needs a new model format."""

import numpy as np
from numpy.typing import NDArray

from jobsift.text.characters import CLASS_BITS
from jobsift.text.tokens import PARAGRAPH, Indices, Tokens

BLOCK = 8  # ads are padded to whole blocks of tokens
PADDING = 16  # the layout of a padding token
WHOLE = 5  # features of the whole word; the rest are its character n-grams
SHAPE = 1  # the column of the word's shape

_WIDTH = 24
_GRAM = 5
FEATURES = WHOLE + _WIDTH + 3 - _GRAM
_EDGE = 1  # stands before and after a word, so that an n-gram knows when it is a prefix or a suffix
_MIXERS = np.cumprod(np.full(_WIDTH + 2, 0xD6E8FEB86659FD93, np.uint64))

Features = NDArray[np.uint32]


def word_features(tokens: Tokens, which: Indices) -> Features:
    """Hashes of each word, its shape, its ends and its 5-grams, a row a word. 0 is no feature."""
    spellings = tokens.spellings(which, _WIDTH).astype(np.uint64)
    lengths = np.minimum(tokens.lengths[which], _WIDTH)[:, None]
    letters = np.pad(spellings >> CLASS_BITS, ((0, 0), (1, 1)))
    letters[:, 0] = _EDGE
    np.put_along_axis(letters, lengths + 1, _EDGE, axis=1)
    tail = np.take_along_axis(letters, np.maximum(lengths - np.arange(3), 0), axis=1)
    shape = np.hstack([spellings[:, :2] & (1 << CLASS_BITS) - 1, np.minimum(lengths, 14).astype(np.uint64)])
    whole = [part @ _MIXERS[: part.shape[1]] for part in (letters, shape, letters[:, 1:4], tail[:, :2], tail)]
    count = letters.shape[1] - _GRAM + 1
    grams = sum(letters[:, offset : offset + count] * _MIXERS[offset] for offset in range(_GRAM))
    features = _scramble(np.hstack([np.stack(whole, axis=1) + np.arange(1, WHOLE + 1, dtype=np.uint64), grams]))
    features[:, WHOLE:] *= np.arange(count) + _GRAM <= lengths + 2
    return features


def feature_weights(features: Features) -> NDArray[np.float32]:
    """Keeps a long word's many n-grams from drowning the word itself."""
    weights: NDArray[np.float32] = (features != 0).astype(np.float32)
    weights[:, WHOLE:] /= np.sqrt(np.maximum(weights[:, WHOLE:].sum(axis=1, keepdims=True), 1))
    return weights


def pair_features(keys: NDArray[np.uint64], is_last: NDArray[np.bool_]) -> Features:
    """A hash of each token with the next one, for phrases that mean more than their words."""
    pairs: Features = _scramble(keys * _MIXERS[0] + np.roll(keys, -1)) * ~is_last
    return pairs


def layouts(gaps: NDArray[np.uint8], is_last: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """The white space before and after each token, as one number below PADDING."""
    both: NDArray[np.uint8] = gaps * np.uint8(4) + np.where(is_last, np.uint8(PARAGRAPH), np.roll(gaps, -1))
    return both


def _scramble(hashes: NDArray[np.uint64]) -> Features:
    scrambled: Features = ((hashes ^ hashes >> 29) * _MIXERS[0] >> 33).astype(np.uint32)
    return scrambled
