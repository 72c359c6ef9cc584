"""Choose the settings on held-out ads."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

from msgspec.structs import replace

from jobsift.training.window.gold import GoldWords
from jobsift.window.classifier import Classifier, curves_of
from jobsift.window.phrases import find_phrases
from jobsift.window.segmenter import Settings, segment

_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8)
CHOICES = {
    "left": _THRESHOLDS,
    "right": _THRESHOLDS,
    "peak_floor": (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
    "phrase_floor": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
    "peaks": (None, 1, 2, 3),
    "min_length": (1, 3, 5, 10, 15, 28),
    "length": (5, 8, 10, 15, 20, 25, 35, 50, 75),
    "step": (1, 2, 3, 5),
}
# Short windows give rough curves, which want low thresholds, so a single climb would stay near its first length.
_STARTS = (Settings(length=10, left=0.4, right=0.2), Settings(length=20, left=0.45, right=0.35))
# On a hundred ads, a smaller gain in F is chance.
_LEAST_GAIN = 0.1


def search(classifier: Classifier, phrases: dict[str, int], dev: GoldWords) -> tuple[Settings, float]:
    """The best settings and their F."""
    curves = lru_cache(1)(partial(curves_of, classifier.scores(dev.words), dev.words.bounds))
    seeds = find_phrases(dev.openings, phrases)

    @cache
    def quality(settings: Settings) -> float:
        return dev.sections_f(segment(dev.words, curves(settings.length, settings.step), seeds, settings))

    best = max((_climb(start, quality) for start in _STARTS), key=quality)
    return best, quality(best)


def _climb(best: Settings, quality: Callable[[Settings], float]) -> Settings:
    """Change one setting at a time, until no change helps."""
    before = None
    while best != before:
        before = best
        for name, choices in CHOICES.items():
            candidate = max((replace(best, **{name: choice}) for choice in choices), key=quality)
            if quality(candidate) > quality(best) + _LEAST_GAIN:
                best = candidate
    return best
