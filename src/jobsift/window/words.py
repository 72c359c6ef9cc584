"""The words of a batch of ads, which are what the windows slide over."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Section
from jobsift.text.characters import CLASS_BITS
from jobsift.text.lines import Mask, continues_list, opens_sentence
from jobsift.text.stems import stem_words
from jobsift.text.tokens import Indices, Tokens


@dataclass(slots=True)
class Words:
    """One array for each property. Ad i has the words `bounds[i]:bounds[i + 1]`."""

    bounds: Indices
    starts: Indices  # in the ad's text
    forms: Indices  # the word's place in `spellings` and `stems`
    spellings: list[str]
    stems: list[str]
    opens_sentence: Mask
    continues_list: Mask
    tokens: Tokens
    leads: Indices  # the token with which a section that opens at this word begins: a bullet, say

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def ads(self) -> Indices:
        """The ad of each word."""
        return np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))

    def sections(self, types: NDArray[np.uint8], labels: Sequence[str]) -> list[list[Section]]:
        """Each ad's sections, from each word's place in `labels`. Any other number is `other`."""
        labels = labels if "other" in labels else [*labels, "other"]
        tokens, numbers = self.tokens, np.where(types < len(labels), types, labels.index("other"))
        changes = np.append(np.diff(numbers, prepend=numbers[:1]) != 0, False)
        changes[self.bounds] = False
        cuts = np.union1d(self.leads[changes[:-1]], tokens.bounds)
        starts, ends = cuts[:-1], cuts[1:]
        # An ad without words is all `other`.
        firsts, lasts = np.searchsorted(self.leads, starts), np.searchsorted(self.leads, ends)
        numbers = np.where(firsts < lasts, np.append(numbers, 0)[firsts], labels.index("other"))
        names = map(labels.__getitem__, numbers.tolist())
        found = list(map(Section, names, tokens.starts[starts].tolist(), tokens.ends[ends - 1].tolist()))
        return [found[first:last] for first, last in pairwise(np.searchsorted(cuts, tokens.bounds).tolist())]


def read_words(tokens: Tokens, language: str) -> Words:
    words = np.flatnonzero(tokens.is_word)
    previous = np.concatenate([[-1], words])[:-1]
    keys, forms = np.unique(tokens.keys[words], return_inverse=True)
    examples = np.zeros(len(keys), np.int64)
    examples[forms] = words
    spellings = spell(tokens, examples)

    def latest(mask: Mask) -> Indices:
        return np.maximum.accumulate(mask * np.arange(len(mask)))[words]

    sentence = latest(opens_sentence(tokens))
    return Words(
        bounds=np.searchsorted(words, tokens.bounds),
        starts=tokens.starts[words],
        forms=forms,
        spellings=spellings,
        stems=stem_words(spellings, language),
        opens_sentence=sentence > previous,
        continues_list=latest(~continues_list(tokens)) <= previous,
        tokens=tokens,
        leads=np.where(sentence > previous, sentence, words),
    )


def spell(tokens: Tokens, which: Indices) -> list[str]:
    """These tokens without case and accents, so that text in any Unicode form gives the same stems."""
    widths = tokens.lengths[which] + 1
    ends = np.cumsum(widths)
    places = np.arange(widths.sum()) + np.repeat(tokens.first[which] - (ends - widths), widths)
    codes: NDArray[np.uint32] = (tokens.characters.take(places) >> CLASS_BITS).astype("<u4")
    codes[ends - 1] = ord("\n")  # one split is faster than a slice for each
    return codes.tobytes().decode("utf-32-le").split("\n")[:-1]
