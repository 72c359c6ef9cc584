"""What a network should say about each token, from labels or from a teacher."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Ad, Fact, Skill
from jobsift.tagger.decode import Scores, find_spans, sigmoid, softmax
from jobsift.tagger.heads import MAX_SPAN, Heads
from jobsift.text.characters import CLASS_BITS, LOWER, UPPER
from jobsift.text.tokens import GLUED, LINE, Tokens

# Probabilities are kept as bytes, since a corpus has tens of millions of tokens.
SURE, UNKNOWN = 250, 255
ANY_KIND = "?"  # for a span whose borders were labelled, but not its kind or whether it is optional
_PLAIN_KINDS = ("hard", "soft", "language", "qualification", "experience", "salary", ANY_KIND)  # seldom in CamelCase
_LONG_SENTENCE = 45


class Targets(NamedTuple):
    shares: NDArray[np.uint8]  # a row a token, with the columns of `Heads` before `link`
    lengths: NDArray[np.uint8]  # at a span's first token, its number of tokens; else 0


def from_labels(ad: Ad, tokens: Tokens, heads: Heads) -> Targets:
    """`tokens` are those of this ad alone. A span's confidence is its target, and a null part has none."""
    shares = np.full((len(tokens.keys), heads.link), UNKNOWN, np.uint8)
    lengths = np.zeros(len(shares), np.uint8)
    shares[:, heads.sentence] = _sentence_starts(tokens)
    for section in ad.sections or ():
        first, end = np.searchsorted(tokens.starts, (section.start, section.end))
        shares[first:end, heads.sections] = [SURE * (label == section.label) for label in heads.section_labels]
        shares[first : first + 1, heads.sentence] = SURE

    kinds = np.eye(len(heads.kind_labels), dtype=np.uint8) * SURE
    doubtful = _near_glued_words(tokens, ad)
    parts: tuple[Sequence[Skill | Fact] | None, ...] = ad.skills, ad.facts
    for part, spans in enumerate(parts):
        columns = opening, inside, closing = [head.start + part for head in (heads.first, heads.inside, heads.last)]
        if spans is None:
            continue
        shares[:, columns] = 0
        firsts = np.searchsorted(tokens.ends, [span.start for span in spans], "right").tolist()
        ends = np.searchsorted(tokens.starts, [span.end for span in spans]).tolist()
        for span, first, end in zip(spans, firsts, ends, strict=True):
            if 0 < end - first <= MAX_SPAN:
                share = SURE if span.confidence is None else round(SURE * min(max(span.confidence, 0), 1))
                shares[first, opening] = shares[first:end, inside] = shares[end - 1, closing] = share
                if span.kind != ANY_KIND:
                    shares[first:end, heads.kinds] = kinds[heads.kind_labels.index(span.kind)]
                    shares[first:end, heads.optional] = SURE * span.optional
                lengths[first] = end - first
        shares[np.flatnonzero(doubtful)[:, None], columns] = UNKNOWN
    lengths[doubtful] = 0
    return Targets(shares, lengths)


def from_teacher(scores: Scores, tokens: Tokens, heads: Heads, threshold: float) -> Targets:
    """A teacher's probabilities for one ad. `heads` are both the teacher's and the student's."""
    shares = sigmoid(scores[:, : heads.link])
    for head in heads.sections, heads.kinds:
        if head.stop > head.start:
            shares[:, head] = softmax(scores[:, head])
    rounded = np.rint(shares * SURE).astype(np.uint8)
    outside = shares[:, heads.inside].max(axis=1) < 0.2
    rounded[outside, heads.kinds] = rounded[outside, heads.optional] = UNKNOWN
    spans, lengths = find_spans(scores, tokens, heads, threshold), np.zeros(len(shares), np.uint8)
    lengths[spans.first] = spans.last + 1 - spans.first
    return Targets(rounded, lengths)


def _sentence_starts(tokens: Tokens) -> NDArray[np.uint8]:
    """Where lines, sentences and list items begin. The network learns to find them with the layout taken away."""
    signs = tokens.characters[tokens.first] >> CLASS_BITS
    after_stop = np.isin(np.roll(signs, 1), list(b".!?")) & (tokens.classes == UPPER)
    is_abbreviation = (np.roll(tokens.lengths, 2) < 3) & np.roll(tokens.is_word, 2)
    is_bullet = (signs == ord("•")) & (np.roll(signs, 1) != ord("•"))
    starts = (tokens.gaps >= LINE) | is_bullet | after_stop & ~is_abbreviation & (tokens.gaps != GLUED)
    sentences = np.cumsum(starts)
    # An overlong sentence is most often a list that lost its line breaks, so its capitals may well begin items.
    unclear = (np.bincount(sentences)[sentences] > _LONG_SENTENCE) & (tokens.classes != LOWER) | after_stop
    return np.where(starts, SURE, np.where(unclear, UNKNOWN, 0)).astype(np.uint8)


def _near_glued_words(tokens: Tokens, ad: Ad) -> NDArray[np.bool_]:
    """Labels cannot part glued words ("skillsAbility"), so they are wrong there; augmentation teaches that case."""
    is_long = tokens.lengths > 3
    joints = (tokens.gaps == GLUED) & (tokens.classes == UPPER) & np.roll(is_long & (tokens.classes >= UPPER), 1)
    for joint in np.flatnonzero(joints):
        place = tokens.starts[joint]
        around = next((span for span in ad.spans if span.start <= place <= span.end), None)
        is_marked_apart = around is not None and place in (around.start, around.end)
        joints[joint] = not is_marked_apart and (around is None or around.kind in _PLAIN_KINDS)
    return np.convolve(joints, np.ones(7))[4 : len(joints) + 4] > 0
