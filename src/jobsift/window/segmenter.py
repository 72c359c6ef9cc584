"""The whole method for one language: from words to curves, and from curves to sections."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.labeller import Curves, Labels
from jobsift.text.lines import Mask
from jobsift.text.tokens import PARAGRAPH
from jobsift.window.classifier import Classifier, curves_of
from jobsift.window.curves import Probabilities
from jobsift.window.growth import Seed, find_seeds, grow
from jobsift.window.phrases import confirm, find_phrases, openings
from jobsift.window.words import Words

# A longer run is text that lost its punctuation, and may be cut anywhere.
LONGEST_SENTENCE = 80
LONGEST_HEADING = 8

Count = Annotated[int, Meta(ge=1, le=10_000)]
Probability = Annotated[float, Meta(ge=0, le=1)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The parameters that training searches. Lengths count words."""

    length: Count = 15
    step: Count = 1
    left: Probability = 0.35
    right: Probability = 0.35
    min_length: Count = 1
    peaks: Count | None = None  # for each type; None is any number
    peak_floor: Probability = 0.5
    phrase_floor: Probability = 0.2

    def __post_init__(self) -> None:
        if self.step > self.length:
            raise ValueError(f"step must be at most the window's length of {self.length}, got {self.step}")


@dataclass(slots=True)
class Segmenter:
    labels: Sequence[str]  # of the types
    classifier: Classifier
    phrases: dict[str, int]
    settings: Settings

    def label(self, words: Words, ads: Sequence[Ad], wants_curves: bool = False) -> list[Labels]:
        curves = curves_of(self.classifier.scores(words), words.bounds, self.settings.length, self.settings.step)
        types = segment(words, curves, find_phrases(openings(words, ads), self.phrases), self.settings)
        found = list(map(Labels, words.sections(types, self.labels)))
        if wants_curves:
            for labels, (start, end) in zip(found, pairwise(words.bounds), strict=True):
                labels.curves = Curves(self.labels, words.starts[start:end], curves[:, start:end].T)
        return found


def segment(words: Words, curves: Probabilities, phrases: Sequence[Seed], settings: Settings) -> NDArray[np.uint8]:
    """Each word's type. Sentences and bullet lists stay whole, and are judged by their mean probabilities."""
    joined = continues_sentence(words) | words.continues_list | _follows_heading(words)
    curves = level(curves, joined)
    phrases = confirm(
        [phrase for phrase in phrases if not joined[phrase.word]], curves, words.bounds, settings.phrase_floor
    )
    seeds = find_seeds(curves, words.bounds, phrases, settings.peaks, settings.peak_floor)
    return grow(curves, words.bounds, seeds, settings.left, settings.right, joined, settings.min_length)


def continues_sentence(words: Words) -> Mask:
    lengths = np.diff(np.flatnonzero(words.opens_sentence), append=len(words))
    return ~words.opens_sentence & np.repeat(lengths <= LONGEST_SENTENCE, lengths)


def _follows_heading(words: Words) -> Mask:
    """The first word of each bullet list that has a short paragraph above it."""
    firsts = np.flatnonzero(words.opens_sentence)
    lasts = np.append(firsts, len(words))[1:] - 1
    in_list = words.continues_list[lasts] | np.append(words.continues_list[firsts], False)[1:]
    heading = ~in_list & (lasts - firsts < LONGEST_HEADING) & (words.tokens.gaps[words.leads[firsts]] == PARAGRAPH)
    follows = np.zeros(len(words) + 1, np.bool_)
    follows[firsts[1:]] = heading[:-1] & in_list[1:]
    follows[words.bounds] = False
    return follows[:-1]


def level(curves: Probabilities, joined: Mask) -> Probabilities:
    """Give all the words of a joined run its mean probabilities."""
    firsts = np.flatnonzero(~joined)
    lengths = np.diff(firsts, append=len(joined))
    return np.repeat(np.add.reduceat(curves, firsts, axis=1) / lengths.astype(np.float32), lengths, axis=1)
