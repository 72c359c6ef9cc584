"""Fits the model of titles' ISCO groups: python -m jobsift.training.linking.groups DATA LABELS OUT.npz

LABELS is a table of training ads' ids and their titles' groups, such as benchmarks/linking/train-groups.tsv.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from jobsift.errors import needs_extra
from jobsift.files import read_records
from jobsift.meaning.taxonomy.groups import GROUPS, STEP, GroupModel, group_number
from jobsift.meaning.taxonomy.lexicon import Floats
from jobsift.meaning.taxonomy.occupations import OccupationIndex, OccupationLinker, Reading, bundled_titles
from jobsift.meaning.taxonomy.sources import Listing, Source

_BUNDLED_WEIGHT, _ALIAS_WEIGHT = 0.3, 0.1
_HELD_OUT = 8  # one alias in so many
_LEAST_SUPPORT = 1.2  # the weight of the examples that have a feature
_LEAST_WEIGHT = 0.1
_PENALTY = 0.3
_STEPS, _RATE = 80, 0.3
_LIKENESS_SCALE = 5  # lets these few weights grow as fast as the many others together


class Example(NamedTuple):
    reading: Reading
    group: int
    weight: float


def fit(data: Path, labels: Path) -> GroupModel:
    listing = Source(data / "esco").occupations()
    linker = OccupationLinker(OccupationIndex.build(listing))
    labelled = [Example(linker.read(title), group_number(group), 1) for title, group in labelled_titles(data, labels)]
    bundled = [
        Example(linker.read(title), linker.groups[place], _BUNDLED_WEIGHT)
        for place, title in bundled_titles(listing.entries)
    ]
    examples = [*labelled, *bundled, *held_out_aliases(listing)]
    return regress([example for example in examples if len(example.reading.owners)])


def labelled_titles(data: Path, labels: Path) -> Iterator[tuple[str, str]]:
    lines = labels.read_text(encoding="utf-8").splitlines()
    groups = dict(line.split("\t") for line in lines[1:])
    for file in [*data.glob("labelled/train*"), *data.glob("machine-labelled*")]:
        yield from ((ad.meta["title"], groups[ad.id]) for ad in read_records(file) if ad.id in groups)


def held_out_aliases(listing: Listing) -> list[Example]:
    """Some of ESCO's aliases, read without them. They stand for the trades that the ads lack."""
    rest, held = Listing(), []
    for place, (entry, aliases) in enumerate(zip(listing.entries, listing.aliases, strict=True)):
        out = aliases[place % _HELD_OUT :: _HELD_OUT]
        held += [(alias, group_number(entry.group)) for alias in out]
        rest.add(entry, [alias for alias in aliases if alias not in out])
    rest.names = listing.names
    linker = OccupationLinker(OccupationIndex.build(rest))
    return [Example(linker.read(alias), group, _ALIAS_WEIGHT) for alias, group in held]


def regress(examples: list[Example]) -> GroupModel:
    with needs_extra("papers", "Fitting the groups"):
        from sklearn.feature_extraction import DictVectorizer

    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform([example.reading.features for example in examples])
    importance = np.array([example.weight for example in examples])
    supported = (rows > 0).T @ importance >= _LEAST_SUPPORT
    rows, names = rows[:, supported], vectorizer.get_feature_names_out()[supported]
    likeness = _LIKENESS_SCALE * np.array([example.reading.likeness for example in examples])
    targets = np.eye(len(GROUPS))[[example.group for example in examples]]

    words, labels = _Adam((len(names), len(GROUPS))), _Adam(likeness.shape[1:2])
    for step in range(1, _STEPS + 1):
        logits = rows @ words.values + labels.values @ likeness
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        errors = (odds / odds.sum(axis=1, keepdims=True) - targets) * importance[:, None]
        words.update(rows.T @ errors, step)
        labels.update(np.einsum("eg,ekg->k", errors, likeness), step)

    weights = np.round(words.values * (abs(words.values) >= _LEAST_WEIGHT) / STEP).clip(-127, 127).astype(np.int8)
    used = weights.any(axis=1)
    features = {name: row for row, name in enumerate(names[used])}
    return GroupModel(features, weights[used], _LIKENESS_SCALE * labels.values)


class _Adam:
    """Penalised weights. scikit-learn's regression cannot share a weight between classes, as likeness needs."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.values, self._mean, self._square = np.zeros((3, *shape))

    def update(self, gradient: Floats, step: int) -> None:
        gradient = gradient + _PENALTY * self.values
        self._mean += 0.2 * (gradient - self._mean)
        self._square += 0.05 * (gradient**2 - self._square)
        rate = _RATE * (1 - step / (_STEPS + 2))
        self.values -= rate * self._mean / (np.sqrt(self._square / (1 - 0.95**step)) + 0.1)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit("usage: python -m jobsift.training.linking.groups DATA LABELS OUT.npz")
    fit(Path(sys.argv[1]), Path(sys.argv[2])).save(Path(sys.argv[3]))
