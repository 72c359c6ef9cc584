"""What the analyzer asks of a way to label ads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from jobsift.ad import Ad, Fact, Section, Skill
from jobsift.text.tokens import Tokens, tokenize


class Batch:
    """Ads on their way through the labellers. Each has its text, its language and what earlier labellers found."""

    def __init__(self, ads: Sequence[Ad], wants_curves: bool = False) -> None:
        self.ads = ads
        self.wants_curves = wants_curves
        self.texts = [ad.text or "" for ad in ads]

    @cached_property
    def tokens(self) -> Tokens:
        return tokenize(self.texts)


@dataclass(slots=True)
class Curves:
    """Each section's probability along one ad: a row for each token, a column for each label."""

    labels: Sequence[str]
    starts: NDArray[np.int64]
    probabilities: NDArray[np.float32]


@dataclass(slots=True)
class Labels:
    """What a labeller found in one ad, in text order. None is a part that it does not give."""

    sections: list[Section] | None = None
    curves: Curves | None = None
    skills: list[Skill] | None = None
    facts: list[Fact] | None = None


class Labeller(Protocol):
    """Labels ads. An ad's labels never depend on the others in its batch."""

    @property
    def name(self) -> str:
        """Goes into each record's `model`, so it differs between models that give different results."""

    @property
    def languages(self) -> frozenset[str]:
        """ISO 639-1 codes."""

    def label(self, batch: Batch) -> list[Labels]:
        """One result for each ad, all of which are in one of `languages`. The analyzer sets each span's `section`."""
