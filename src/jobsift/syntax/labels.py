"""From a vocabulary to a label for each occurrence, and back."""

from collections.abc import Sequence

import numpy as np

from jobsift.syntax.graph import Indices
from jobsift.syntax.vocabulary import DEFAULT_KIND, LABELLED, THRESHOLD, Entry, Vocabulary

# A label is one of these or, for a skill, its kind's place in a list of kinds.
OPEN, NON_SKILL = -2, -1


def label_terms(keys: Sequence[str], vocabulary: Vocabulary, kinds: Sequence[str]) -> Indices:
    """What the τ classifier says of each term. One that it has never seen is open."""
    labels = [
        OPEN if entry is None else kinds.index(entry.kind or DEFAULT_KIND) if entry.is_skill else NON_SKILL
        for entry in map(vocabulary.get, keys)
    ]
    return np.array(labels, np.int64)


def count_entries(
    ids: Indices, labels: Indices, kinds: Sequence[str], least: float = 0, source: str = LABELLED
) -> dict[int, Entry]:
    """τ and the commonest kind of each id whose τ is at least `least`, from the labels of its occurrences."""
    distinct, rows = np.unique(ids, return_inverse=True)
    width = len(kinds) + 1
    columns = np.maximum(labels, NON_SKILL) - NON_SKILL
    counts = np.bincount(rows * width + columns, minlength=len(distinct) * width).reshape(-1, width)
    occurrences = counts.sum(axis=1)
    confidences = 100 * (occurrences - counts[:, 0]) // occurrences / 100  # rounded down: 0.499 is no skill
    commonest = counts[:, 1:].argmax(axis=1)
    kept = (column[confidences >= least].tolist() for column in (distinct, confidences, commonest, occurrences))
    return {
        id: Entry(confidence, kinds[kind] if confidence >= THRESHOLD else "", count, source)
        for id, confidence, kind, count in zip(*kept, strict=True)
    }
