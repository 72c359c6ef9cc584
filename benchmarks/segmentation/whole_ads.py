"""Tables 3 and 4 and the closing experiments: how well whole ads are segmented."""

from dataclasses import replace

import numpy as np
from baselines import Crf, quarters
from features import CHARACTER_SETS, STEM_SETS, Features
from splits import TYPES, print_table
from variants import LENGTHS, TEST, Method, Net, Variant

from jobsift.ad import SECTION_LABELS, Ad, Section
from jobsift.labeller import Batch
from jobsift.metrics import Tally
from jobsift.training.window import train_window
from jobsift.window import load_window

_FIGURES = {
    **{label: f"section_{label}_f" for label in TYPES},
    "recall": "sections_r",
    "precision": "sections_p",
    "F": "sections_f",
    "WindowDiff": "window_diff",
    "WinP": "win_p",
    "WinR": "win_r",
    "WinF": "win_f",
}
_HEADER = ("method", "settings", "dev F", *_FIGURES)
_MIN_LENGTHS = (5, 10, 15, 20, 28, 40)
_PEAK_FLOORS = (0.6, 0.7, 0.8, 0.9, 0.95)


class Tables:
    def __init__(self, features: Features, language: str) -> None:
        self.language, self.splits, self.method = language, features.splits, Method(features)

    def print_all(self) -> None:
        nets = (Variant(Net(name, size)) for name in STEM_SETS + CHARACTER_SETS for size in (200, None))
        start = max((self.method.tune(variant, [25], step=[1]) for variant in nets), key=self.method.quality)
        print(f"\nThe Bayes net's features, chosen on dev: {start.net.features}, size {start.net.size or 'all'}.")
        print("Settings are the window's length, its step, and the left and right thresholds.")
        basic = self._table_3(start)
        refined = self._table_4(start)
        paper = self._refinements(basic, refined)
        self._closing_experiments(paper)

    def _table_3(self, start: Variant) -> Variant:
        best = [self.method.tune(start, [length]) for length in LENGTHS]
        words = self.splits.test.words
        rows = [self._row("basic", variant) for variant in best]
        rows.append(self._row("trained on whole segments", self.method.tune(start.with_net(whole_segments=True))))
        rows.append(self._baseline("fixed order", quarters(words, shuffled=False)))
        rows.append(self._baseline("random order", quarters(words, shuffled=True)))
        print_table("Table 3: the basic algorithm", _HEADER, rows)
        return max(best, key=self.method.quality)

    def _table_4(self, start: Variant) -> Variant:
        best = [self.method.tune(replace(start, lists=True, phrases=True), [length]) for length in LENGTHS]
        rows = [self._row("lists and phrases", variant) for variant in best]
        rows.append(self._baseline("CRF", Crf(self.splits.train).predict(self.splits.test.words)))
        print_table("Table 4: with bullet lists and start phrases", _HEADER, rows)
        return max(best, key=self.method.quality)

    def _refinements(self, basic: Variant, refined: Variant) -> Variant:
        tune = self.method.tune
        paper = self._extend(refined, min_length=_MIN_LENGTHS)
        variants = {
            "basic": basic,
            "lists alone": tune(replace(basic, lists=True)),
            "lists alone, judged by their nearest word": tune(replace(basic, lists=True, list_means=False)),
            "phrases alone": tune(replace(basic, phrases=True)),
            "phrases alone, none with the company": tune(replace(basic, phrases=True, company=False)),
            "minimum length alone": self._extend(basic, min_length=_MIN_LENGTHS),
            "lists and phrases": refined,
            "all three": paper,
        }
        print_table("Each refinement", _HEADER, [self._row(*named) for named in variants.items()])
        return paper

    def _closing_experiments(self, paper: Variant) -> None:
        several = {"peak_floor": _PEAK_FLOORS, "min_length": (0, paper.min_length)}
        variants = {
            "all three refinements": paper,
            "+ two or three peaks": self._extend(paper, peaks=(2, 3), **several),
            "+ any number of peaks": self._extend(paper, peaks=[None], **several),
            "+ thresholds for each type": self.method.tune_each_type(paper),
            "+ a trained other class": self._extend(paper.with_net(other=True)),
            "+ logistic regression": self._extend(paper.with_net(logistic=True)),
            "+ whole sentences": self._extend(replace(paper, sentences=True)),
            "+ peaks, other and sentences": self._extend(
                replace(paper.with_net(other=True), sentences=True), peaks=[None], **several
            ),
        }
        rows = [self._row(*named) for named in variants.items()]
        train, dev, test = self.splits
        trained = train_window(train.ads, dev.ads)[self.language]
        found = [labels.sections for labels in trained.segmenter.label(test.words, test.ads)]
        rows.append(("jobsift train-window", "", trained.dev_f, *self._figures(found)))
        found = [labels.sections for labels in load_window().label(Batch(test.ads))]
        rows.append(("bundled model", "", "", *self._figures(found)))
        print_table("Beyond the refinements", _HEADER, rows)

    def _extend(self, variant: Variant, **choices: object) -> Variant:
        """Tune with more choices, at the step already found."""
        return self.method.tune(variant, step=[variant.step], **choices)

    def _row(self, name: str, variant: Variant) -> tuple[object, ...]:
        settings = f"{variant.net.length}, {variant.step}, {variant.left}, {variant.right}"
        settings += f", minimum {variant.min_length}" * bool(variant.min_length)
        settings += f", peaks {variant.peaks or 'any'} from {variant.peak_floor}" * (variant.peaks != 1)
        _, _, _, *figures = self._baseline(name, self.method.types(variant, TEST))
        return name, settings, self.method.quality(variant), *figures

    def _baseline(self, name: str, types: np.ndarray) -> tuple[object, ...]:
        return name, "", "", *self._figures(self.splits.test.words.sections(types, SECTION_LABELS))

    def _figures(self, found: list[list[Section]]) -> list[float]:
        figures = Tally(self.splits.test.ads, [Ad(sections=sections) for sections in found]).figures()
        return [figures[name] for name in _FIGURES.values()]
