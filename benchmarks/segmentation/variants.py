"""The paper's method with its Bayes net, and every refinement as a switch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product

import numpy as np
from bayes_net import BayesNet
from features import Features, limited, summing
from splits import OTHER

from jobsift.training.window.fit import learn_classifier, learn_phrases
from jobsift.window.classifier import WEIGHT_SCALE
from jobsift.window.curves import Windows, average, slide, softmax, sum_between
from jobsift.window.growth import find_seeds, grow
from jobsift.window.phrases import COMPANY, confirm, find_phrases
from jobsift.window.segmenter import continues_sentence, level

LENGTHS = (15, 25, 50, 75)
STEPS = range(1, 11)
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
PHRASE_FLOOR = 0.4
PIECE_STEP = 5
DEV, TEST = 1, 2


@dataclass(frozen=True)
class Net:
    features: str
    size: int | None
    length: int = 25
    whole_segments: bool = False  # learn from those, and not from pieces as long as a window
    other: bool = False
    logistic: bool = False  # the classifier of the package in place of the net


@dataclass(frozen=True)
class Variant:
    net: Net
    step: int = 1
    left: float | tuple[float, ...] = 0.5
    right: float | tuple[float, ...] = 0.4
    lists: bool = False
    list_means: bool = True
    sentences: bool = False
    phrases: bool = False
    company: bool = True
    min_length: int = 0
    peaks: int | None = 1
    peak_floor: float = 0.0

    def with_net(self, **changes: object) -> "Variant":
        return replace(self, net=replace(self.net, **changes))


class Method:
    """Runs variants. What they share is cached, since a search tries thousands."""

    def __init__(self, features: Features) -> None:
        self.features, self.splits = features, features.splits
        self._phrases = learn_phrases([self.splits.train], least=1)
        self._in_windows = cache(self._window_probabilities)
        self._prepared = lru_cache(1)(self._prepare)

    def types(self, variant: Variant, split: int) -> np.ndarray:
        curves, seeds, joined = self._prepared(replace(variant, left=0, right=0, min_length=0), split)
        left, right = (np.array(side, np.float32).reshape(-1, 1) for side in (variant.left, variant.right))
        return grow(curves, self.splits[split].words.bounds, seeds, left, right, joined, variant.min_length)

    def quality(self, variant: Variant) -> float:
        return self.splits.dev.sections_f(self.types(variant, DEV))

    def tune(self, variant: Variant, lengths: Sequence[int] = LENGTHS, **choices: Sequence[object]) -> Variant:
        """The best on dev over the paper's grid and these other choices, and then over the half steps next to it."""
        grid = {"step": STEPS, **choices, "left": THRESHOLDS, "right": THRESHOLDS}
        best = max((self._best(variant.with_net(length=length), grid) for length in lengths), key=self.quality)
        return self._best(best, {side: _around(getattr(best, side)) for side in ("left", "right")})

    def tune_each_type(self, variant: Variant) -> Variant:
        """Give each type its own thresholds, one at a time, in two rounds."""
        best = replace(variant, left=(variant.left,) * OTHER, right=(variant.right,) * OTHER)
        for _, type, side in product(range(2), range(OTHER), ("left", "right")):
            now = getattr(best, side)
            best = self._best(best, {side: [(*now[:type], new, *now[type + 1 :]) for new in (now[type], *THRESHOLDS)]})
        return best

    def _best(self, variant: Variant, grid: dict[str, Sequence[object]]) -> Variant:
        changes = (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))
        return max((replace(variant, **change) for change in changes), key=self.quality)

    def _window_probabilities(self, net: Net, split: int) -> np.ndarray:
        """For the window at every word. Those of a longer step are among them."""
        train, words = self.splits.train, self.splits[split].words
        windows = slide(words.bounds, net.length, 1)
        if net.logistic:
            scores = learn_classifier([train], train.labels).scores(words)[: OTHER + net.other]
            return softmax(sum_between(scores, *windows) / WEIGHT_SCALE)
        segments, types = self.features.of_segments(net.features)[0], self.features.segment_types[0]
        columns = limited(segments, types, net.size)
        of_words = self.features.of_words(net.features)
        examples = segments[:, columns]
        if not net.whole_segments:
            starts, ends = slide(np.flatnonzero(np.append(train.opens_section, True)), net.length, PIECE_STEP)
            kept = net.other | (train.types[starts] != OTHER)
            examples = summing(Windows(starts[kept], ends[kept]), len(train.words)) @ of_words[0][:, columns]
            types = train.types[starts[kept]]
        model = BayesNet().fit(examples, types)
        counts = summing(windows, len(words)) @ of_words[split][:, columns]
        return np.ascontiguousarray(model.predict_proba(counts).T, np.float32)

    def _prepare(self, variant: Variant, split: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        gold = self.splits[split]
        windows = slide(gold.words.bounds, variant.net.length, variant.step)
        curves = average(self._in_windows(variant.net, split).take(windows.starts, axis=1), windows)
        joined = gold.words.continues_list & variant.lists | continues_sentence(gold.words) & variant.sentences
        if variant.list_means:
            curves = level(curves, joined)
        known = {
            phrase: type
            for phrase, type in self._phrases.items()
            if variant.phrases and type < len(curves) and (variant.company or COMPANY not in phrase)
        }
        phrases = [phrase for phrase in find_phrases(gold.openings, known) if not joined[phrase.word]]
        phrases = confirm(phrases, curves, gold.words.bounds, PHRASE_FLOOR)
        return curves, find_seeds(curves, gold.words.bounds, phrases, variant.peaks, variant.peak_floor), joined


def _around(threshold: float) -> list[float]:
    halves = (round(threshold + change, 2) for change in (0, -0.05, 0.05))
    return [half for half in halves if THRESHOLDS[0] <= half <= THRESHOLDS[-1]]
