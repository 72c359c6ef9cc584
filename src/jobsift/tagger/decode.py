"""From a network's scores for each token to spans and sections."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jobsift.tagger.heads import MAX_SPAN, Heads
from jobsift.text.tokens import Indices, Tokens

Scores = NDArray[np.float32]

SENTENCE_THRESHOLD = 0.3  # chosen on the dev split
_FAINT = 0.1


class Spans(NamedTuple):
    """In text order, by token index in the batch."""

    first: Indices
    last: Indices
    kinds: Indices
    optional: NDArray[np.bool_]
    confidence: Scores


def find_spans(scores: Scores, tokens: Tokens, heads: Heads, threshold: float) -> Spans:
    """Each likely first token points to its last one; of two spans that overlap, the likelier stays."""
    # A part that the model has no kind for is never found.
    skills, facts, in_skills, in_facts = (
        scores[:, head.start + part] if heads.has_kinds[part] else np.full(len(scores), -np.inf, np.float32)
        for head in (heads.first, heads.inside)
        for part in range(2)
    )
    opening, inside = np.maximum(skills, facts), np.maximum(in_skills, in_facts)
    first = np.flatnonzero(opening > _logit(_FAINT))
    reach = first[:, None] + np.arange(MAX_SPAN)
    beyond = reach >= tokens.bounds[np.searchsorted(tokens.bounds, first, "right"), None]
    link, stop = (scores[:, column].copy().take(reach, mode="clip") for column in (heads.link, heads.stop))
    pointers = link.cumsum(axis=1) + stop + scores[first][:, heads.length_columns]
    pointers[beyond] = -np.inf
    ends = softmax(pointers)
    last = first + ends.argmax(axis=1)
    is_fact = facts[first] > skills[first]
    confidence = ends.max(axis=1) * sigmoid(opening[first])
    # A fact that is surely there is worth having even if its borders are in doubt.
    core = np.where(reach <= last[:, None], inside.take(reach, mode="clip"), -np.inf).max(axis=1)
    is_likely = (confidence > threshold) | is_fact & (confidence > _FAINT) & (core > 0)

    words = np.concatenate([[0], np.cumsum(tokens.is_word)])
    kept = np.flatnonzero(is_likely & (words[last + 1] > words[first]))
    kept = kept[_without_overlaps(first[kept], last[kept], confidence[kept])]
    both_ends = scores[first[kept]] + scores[last[kept]]
    allowed = (np.arange(len(heads.kind_labels)) >= heads.skill_kinds) == is_fact[kept, None]
    kinds = np.where(allowed, both_ends[:, heads.kinds], -np.inf).argmax(axis=1) if len(kept) else kept
    return Spans(first[kept], last[kept], kinds, both_ends[:, heads.optional] > 0, confidence[kept])


def find_sections(scores: Scores, tokens: Tokens, heads: Heads, spans: Spans) -> tuple[Indices, Indices]:
    """The first token and the label of each section.

    The network says where sentences and list items begin, which it can tell without line breaks too. Each of
    them takes the label that its tokens agree on.
    """
    cuts = scores[:, heads.sentence] > _logit(SENTENCE_THRESHOLD)
    depth = np.zeros(len(cuts) + 1, np.int8)
    depth[spans.first + 1] += 1
    depth[spans.last + 1] -= 1
    cuts &= depth.cumsum()[:-1] == 0
    ad_starts = tokens.bounds[:-1][np.diff(tokens.bounds) > 0]
    cuts[ad_starts] = True
    first = np.flatnonzero(cuts)
    labels = np.add.reduceat(scores[:, heads.sections], first).argmax(axis=1)
    opens = np.diff(labels, prepend=-1) != 0
    opens[np.searchsorted(first, ad_starts)] = True
    return first[opens], labels[opens]


def softmax(scores: Scores) -> Scores:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Scores = powers / powers.sum(axis=1, keepdims=True)
    return shares


def sigmoid(scores: Scores) -> Scores:
    shares: Scores = (1 + np.tanh(scores / 2)) / 2
    return shares


def _logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def _without_overlaps(first: Indices, last: Indices, confidence: Scores) -> NDArray[np.bool_]:
    kept = np.ones(len(first), np.bool_)
    # Only the few spans that begin within an earlier one need a closer look.
    for span in (np.flatnonzero(first[1:] <= np.maximum.accumulate(last)[:-1]) + 1).tolist():
        rival = span - 1
        while not kept[rival]:
            rival -= 1
        if first[span] <= last[rival]:
            kept[rival if confidence[span] > confidence[rival] else span] = False
    return kept
