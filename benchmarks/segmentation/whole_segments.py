"""Table 2: how well each model names a segment whose borders are given."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from bayes_net import BayesNet
from classifiers import CLASSIFIERS, dictionary_weights, lucene_weights
from features import CHARACTER_SETS, SIZES, STEM_SETS, Features, limited
from scipy import sparse
from splits import TYPES, print_table

_HEADER = ("model", "size", "features", *TYPES, "mean")


class Trial(NamedTuple):
    features: str
    size: int | None
    dev: np.ndarray  # the accuracy for each type
    test: np.ndarray


def print_table_2(features: Features) -> None:
    types, *held_out_types = features.segment_types
    dictionaries, classifiers = defaultdict(list), defaultdict(list)

    def trial(name: str, size: int | None, predictions: list[np.ndarray]) -> Trial:
        pairs = zip(held_out_types, predictions, strict=True)
        return Trial(name, size, *(100 * np.bincount(gold, gold == found) / np.bincount(gold) for gold, found in pairs))

    def classify(classifier: object, name: str, size: int | None, parts: list[sparse.csr_array]) -> Trial:
        classifier.fit(parts[0], types)
        return trial(name, size, [classifier.predict(part) for part in parts[1:]])

    for name in STEM_SETS + CHARACTER_SETS:
        train, *held_out = segments = features.of_segments(name)
        for size in SIZES:
            parts = _limit(segments, types, size)
            for model, make in CLASSIFIERS.items():
                classifiers[model].append(classify(make(), name, size, parts))
        tables = []
        if name == "1s-stop":
            tables.append(("Lucene", None, lucene_weights(train, types)))
        if name in ("1s-stop", *CHARACTER_SETS):
            model = "stems" if name == "1s-stop" else name
            tables += [(model, size, dictionary_weights(train, types, size)) for size in SIZES]
        for model, size, weights in tables:
            dictionaries[model].append(trial(name, size, [(part @ weights.T).argmax(axis=1) for part in held_out]))

    # K2's search takes the square of the number of features, so it runs on the best limited set alone.
    name, size, *_ = _best([trial for trial in classifiers["Bayes net"] if trial.size])
    parts = _limit(features.of_segments(name), types, size)
    classifiers["Bayes net, two parents"].append(classify(BayesNet(parents=2), name, size, parts))

    for title, trials in ("Table 2a: dictionaries", dictionaries), ("Table 2b: classifiers", classifiers):
        best = sorted(((model, _best(tried)) for model, tried in trials.items()), key=lambda row: -row[1].dev.mean())
        print_table(title, _HEADER, [(model, t.size or "all", t.features, *t.test, t.test.mean()) for model, t in best])


def _limit(segments: list[sparse.csr_array], types: np.ndarray, size: int | None) -> list[sparse.csr_array]:
    columns = limited(segments[0], types, size)
    parts = [part[:, columns].sorted_indices() for part in segments]
    for part in parts:  # scikit-learn's trees and SVMs take no wider indices
        part.indices, part.indptr = part.indices.astype(np.int32), part.indptr.astype(np.int32)
    return parts


def _best(trials: list[Trial]) -> Trial:
    return max(trials, key=lambda trial: trial.dev.mean())
