"""Turns a clean ad into the forms in which ads really come."""

from collections import Counter
from itertools import accumulate, chain
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from jobsift.ad import Ad
from jobsift.tagger.heads import Heads
from jobsift.text.characters import LOWER, SYMBOL, UPPER
from jobsift.text.tokens import GLUED, LINE, PARAGRAPH, SPACED, Indices
from jobsift.training.tagger.targets import SURE, UNKNOWN

_HEADING = 9  # tokens at most
_REPEATS = 4


class Example(NamedTuple):
    """One ad, a row a token."""

    words: NDArray[np.int32]  # places in the corpus's vocabulary
    classes: NDArray[np.uint8]
    is_comma: NDArray[np.bool_]
    gaps: NDArray[np.uint8]
    shares: NDArray[np.uint8]
    lengths: NDArray[np.uint8]

    def take(self, tokens: Indices) -> "Example":
        return Example._make(column[tokens] for column in self)


def recased(ad: Ad, upper: bool) -> Ad:
    """The ad in capitals or in small letters. "ß" becomes "SS", so offsets move."""
    letters = [letter.upper() if upper else letter.lower() for letter in ad.text or ""]
    places = list(accumulate(map(len, letters), initial=0))
    parts = {
        name: [msgspec.structs.replace(span, start=places[span.start], end=places[span.end]) for span in spans]
        for name in ("sections", "skills", "facts")
        if (spans := getattr(ad, name)) is not None
    }
    return Ad(text="".join(letters), language=ad.language, **parts)  # type: ignore[arg-type]


def varied(example: Example, heads: Heads, random: Generator) -> Example:
    """The whole ad, at times without headings or bullets, reordered, flattened, glued or hard-wrapped."""
    drop_headings, shuffle = random.random(2) < (0.12, 0.08)
    if drop_headings or shuffle:
        sections = _sections(example, heads)
        if drop_headings:
            sections = [section[len(section) > 1 and _is_heading(example, section[0]) :] for section in sections]
        order = random.permutation(len(sections)) if shuffle else range(len(sections))
        example = example.take(np.concatenate([sentence for index in order for sentence in sections[index]]))
    return _laid_out(example, heads, random)


def excerpt(example: Example, heads: Heads, random: Generator) -> Example:
    """A few sentences from a few sections: the very short ads and snippets that the corpus lacks."""
    sections = _sections(example, heads)
    sizes = np.array([1 + example.lengths[np.concatenate(section)].any() * 2.0 for section in sections])
    count = min(len(sections), int(random.integers(1, 5)))
    chosen, bare = [], []
    for index in np.sort(random.choice(len(sections), count, replace=False, p=sizes / sizes.sum())):
        for start in np.unique(random.integers(len(section := sections[index]), size=random.integers(1, 3))):
            heading = next((s for s in section[start::-1] if _is_heading(example, s)), None)
            body = section[start : start + int(random.integers(1, 4))]
            if heading is not None and random.random() < 0.7:
                chosen.append(heading)
            else:
                bare += body
            chosen += body
    tokens = np.unique(np.concatenate(chosen))
    short = example.take(tokens)
    if bare:  # the heading that made a skill optional may be gone
        short.shares[np.isin(tokens, np.concatenate(bare)), heads.optional] = UNKNOWN
    return _laid_out(short, heads, random)


def flattened(example: Example, heads: Heads, random: Generator) -> Example:
    """On one line, and half of the time without bullets, so that only the words show where a section ends."""
    if random.random() < 0.5:
        example = _without_bullets(example, heads)
    gaps = np.minimum(example.gaps, SPACED)
    gaps[0] = PARAGRAPH
    return example._replace(gaps=gaps)


def _sections(example: Example, heads: Heads) -> list[list[Indices]]:
    """The tokens of each sentence of each section. No span is cut."""
    inside = _in_span(example, heads)
    cuts = (example.shares[:, heads.sentence] > SURE // 2) & (example.shares[:, heads.sentence] != UNKNOWN)
    starts = [0, *(np.flatnonzero((cuts & (~inside | (example.lengths > 0)))[1:]) + 1).tolist()]
    labels = example.shares[starts, : max(heads.sections.stop, 1)].argmax(axis=1).tolist()
    sections: list[list[Indices]] = []
    for index, (start, end) in enumerate(zip(starts, [*starts[1:], len(cuts)], strict=True)):
        if index == 0 or labels[index] != labels[index - 1]:
            sections.append([])
        sections[-1].append(np.arange(start, end))
    return sections


def _is_heading(example: Example, sentence: Indices) -> bool:
    """A short line without a span, and without a bullet."""
    is_bullet = len(sentence) > 1 and example.classes[sentence[0]] == SYMBOL and example.gaps[sentence[1]] == SPACED
    return len(sentence) <= _HEADING and not is_bullet and not example.lengths[sentence].any()


def _laid_out(example: Example, heads: Heads, random: Generator) -> Example:
    if random.random() < 0.1:
        example = _without_bullets(example, heads)
    if random.random() < 0.12:
        example = _preprocessed(example, heads, random)
    gaps, classes = example.gaps.copy(), example.classes
    breaks, style = gaps >= LINE, random.random()
    if style < 0.16:
        gaps[breaks] = SPACED
    elif style < 0.22:
        before = np.roll(classes, 1)
        stays_apart = (before < UPPER) | (classes != LOWER)
        gaps[breaks] = np.where(stays_apart[breaks], GLUED, SPACED)
    elif style < 0.26:
        columns = np.arange(len(gaps)) - np.maximum.accumulate(np.arange(len(gaps)) * breaks)
        gaps[(gaps == SPACED) & (columns % random.integers(8, 16) == 0)] = LINE
    elif style < 0.36:
        gaps[breaks] = random.choice([LINE, PARAGRAPH])
    gaps[0] = PARAGRAPH
    return example._replace(gaps=gaps)


def _preprocessed(example: Example, heads: Heads, random: Generator) -> Example:
    """As another text tool leaves it: without commas, and often with spaces around punctuation."""
    is_free = ~_in_span(example, heads)
    is_sign = (example.classes == SYMBOL) & is_free
    gaps = example.gaps.copy()
    if random.random() < 0.6:
        borders_space = np.roll(gaps, -1) != GLUED
        gaps[(gaps == GLUED) & (is_sign & borders_space | np.roll(is_sign & (gaps != GLUED), 1))] = SPACED
    dropped = example.is_comma & is_free & (np.roll(example.gaps, -1) == SPACED)
    dropped[0] = False
    return example._replace(gaps=gaps).take(np.flatnonzero(~dropped))


def _in_span(example: Example, heads: Heads) -> NDArray[np.bool_]:
    inside = example.shares[:, heads.inside]
    marked: NDArray[np.bool_] = ((inside > SURE // 5) & (inside != UNKNOWN)).any(axis=1)
    return marked


def without_boilerplate(example: Example, heads: Heads, seen: Counter[int]) -> Example:
    """Employers repeat whole paragraphs in every ad. After a few times they teach nothing and only cost time."""
    kept: list[Indices] = []
    for sentence in chain.from_iterable(_sections(example, heads)):
        seen[key := hash(tuple(example.words[sentence].tolist()))] += 1
        if len(sentence) <= _HEADING or seen[key] <= _REPEATS or not kept:
            kept.append(sentence)
    return example.take(np.concatenate(kept))


def _without_bullets(example: Example, heads: Heads) -> Example:
    is_bullet = (example.gaps >= LINE) & (example.classes == SYMBOL) & (np.roll(example.gaps, -1) == SPACED)
    is_bullet &= ~_in_span(example, heads)
    kept = np.flatnonzero(~is_bullet)
    plain, follows = example.take(kept), np.roll(is_bullet, 1)[kept]
    plain.gaps[follows] = example.gaps[kept[follows] - 1]
    plain.shares[follows, heads.sentence] = SURE
    return plain
