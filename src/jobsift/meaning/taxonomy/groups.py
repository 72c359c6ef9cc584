"""Estimates a title's two-digit ISCO-08 group, by logistic regression on its words and the labels it resembles."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from jobsift.meaning.taxonomy.lexicon import Floats

_ISCO = """
01 02 03 11 12 13 14 21 22 23 24 25 26 31 32 33 34 35 41 42 43 44 51 52 53 54 61 62 63 71 72 73 74 75 81 82 83
91 92 93 94 95 96
"""
# The last one is for occupations without a valid code.
GROUPS = (*_ISCO.split(), "")
STEP = 1 / 16  # weights are kept as whole multiples of this
_FORMAT = 1
_NUMBERS = {group: number for number, group in enumerate(GROUPS)}
_WORD, _PAIR, _PIECE = 0.7, 0.7, 0.3
_PIECE_LENGTH = 4


@dataclass(frozen=True)
class GroupModel:
    features: dict[str, int]
    weights: NDArray[np.int8]  # a row for each feature, a column for each group
    likeness_weights: Floats

    @staticmethod
    @cache
    def bundled() -> "GroupModel":
        with (files(__package__) / "groups.npz").open("rb") as file, np.load(file) as saved:
            features = {name: row for row, name in enumerate(saved["features"].tobytes().decode().split("\n"))}
            return GroupModel(features, saved["weights"], saved["likeness_weights"])

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            format=_FORMAT,
            features=np.frombuffer("\n".join(self.features).encode(), np.uint8),
            weights=self.weights,
            likeness_weights=self.likeness_weights,
        )

    def chances(self, features: Mapping[str, float], likeness: Floats) -> Floats:
        known = {self.features[name]: value for name, value in features.items() if name in self.features}
        logits = STEP * (np.array(list(known.values())) @ self.weights[list(known)]) + self.likeness_weights @ likeness
        odds: Floats = np.exp(logits - logits.max())
        return odds / float(odds.sum())


def group_number(isco: str | None) -> int:
    return _NUMBERS.get((isco or "")[:2], len(GROUPS) - 1)


def describe(stems: list[str], places: Mapping[str, float], role: str, likeness: Floats) -> dict[str, float]:
    """A title's features. The pairs of role and term tell a ward manager from a sales manager."""
    features = {"bias": 1, f"r:{role}": 1, f"g:{GROUPS[likeness[0].argmax()]}": float(likeness[0].max())}
    features.update((f"w:{stem}", _WORD) for stem in stems if stem not in places)
    for term, place in places.items():
        features[f"t:{term}"] = place**2
        if term != role:
            features[f"p:{role} {term}"] = place * _PAIR
        marked = f"<{term}>"
        for start in range(len(marked) - _PIECE_LENGTH + 1):
            features.setdefault(f"n:{marked[start : start + _PIECE_LENGTH]}", place * _PIECE)
    return features


def compare(groups: NDArray[np.int32], scores: Floats) -> Floats:
    """From labels' groups and scores, three rows over the groups: the best score, its square, and a share of all."""
    best = np.zeros(len(GROUPS))
    np.maximum.at(best, groups, scores)
    mass = np.bincount(groups, np.square(scores**2), len(GROUPS))
    return np.array([best, best**2, mass / (mass.sum() + 1e-3)])
