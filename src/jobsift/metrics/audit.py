"""How far a count of ads that ask for a skill can be trusted."""

from collections import Counter
from collections.abc import Sequence, Set
from typing import NamedTuple

import numpy as np

from jobsift.metrics.bootstrap import Estimate, Floats, resampled_sums

MIN_ADS = 5


class SkillAudit(NamedTuple):
    """In percent. An ad counts once for a skill, however often it names it."""

    name: str
    gold_ads: int
    gold_share: float
    predicted_share: float
    share_error: Estimate | None  # predicted minus gold, in points
    precision: Estimate | None  # None if the skill is never predicted
    recall: Estimate | None  # None if it is never in the gold


def audit(gold: Sequence[Set[str]], predicted: Sequence[Set[str]], top: int) -> list[SkillAudit]:
    """The `top` most frequent skills, from the names in each ad.

    Either side's count can make a skill frequent, so that one which the model sees everywhere is not missed.
    """
    ads = Counter(name for names in gold for name in names) | Counter(name for names in predicted for name in names)
    names = sorted((name for name in ads if ads[name] >= MIN_ADS), key=lambda name: (-ads[name], name))[:top]
    if not names:
        return []
    wanted, got = (np.array([[name in ad for name in names] for ad in side], np.float64) for side in (gold, predicted))
    counts = np.stack([wanted, got, wanted * got, np.ones_like(got)], axis=2)
    sums = np.concatenate([counts.sum(axis=0, keepdims=True), resampled_sums(counts)])
    return [
        SkillAudit(
            name=name,
            gold_ads=int(in_gold[0]),
            gold_share=float(100 * in_gold[0] / size[0]),
            predicted_share=float(100 * found[0] / size[0]),
            share_error=_ratio(found - in_gold, size),
            precision=_ratio(both, found),
            recall=_ratio(both, in_gold),
        )
        for name, (in_gold, found, both, size) in zip(names, sums.transpose(1, 2, 0), strict=True)
    ]


def _ratio(parts: Floats, wholes: Floats) -> Estimate | None:
    """The first entries are the sample's own, and the others are resampled."""
    ratios = 100 * parts[wholes > 0] / wholes[wholes > 0]
    return Estimate.of(ratios[0], ratios[1:]) if wholes[0] else None
