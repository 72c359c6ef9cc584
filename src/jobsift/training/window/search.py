"""Choose the settings on held-out ads."""

from functools import cache, lru_cache, partial

from msgspec.structs import replace

from jobsift.training.window.gold import GoldWords
from jobsift.window.classifier import Classifier, curves_of
from jobsift.window.phrases import find_phrases
from jobsift.window.segmenter import Settings, segment

_THRESHOLDS = (0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.6, 0.7, 0.8)
CHOICES = {
    "length": (5, 8, 10, 15, 20, 25, 35, 50, 75),
    "left": _THRESHOLDS,
    "right": _THRESHOLDS,
    "peak_floor": (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
    "phrase_floor": (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
    "peaks": (None, 1, 2, 3),
    "min_length": (1, 3, 5, 10, 15, 28),
    "step": (1, 2, 3, 5),
}
# On a hundred ads, a smaller gain in F is chance.
_LEAST_GAIN = 0.1


def search(classifier: Classifier, phrases: dict[str, int], dev: GoldWords) -> tuple[Settings, float]:
    """The best settings and their F: one setting is changed at a time, until no change helps."""
    curves = lru_cache(1)(partial(curves_of, classifier.scores(dev.words), dev.words.bounds))
    seeds = find_phrases(dev.openings, phrases)

    @cache
    def quality(settings: Settings) -> float:
        return dev.sections_f(segment(dev.words, curves(settings.length, settings.step), seeds, settings))

    best, before = Settings(), None
    while best != before:
        before = best
        for name, choices in CHOICES.items():
            candidate = max((replace(best, **{name: choice}) for choice in choices), key=quality)
            if quality(candidate) > quality(best) + _LEAST_GAIN:
                best = candidate
    return best, quality(best)
