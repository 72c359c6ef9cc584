"""Time the window method and the CRF, from text to sections: python benchmarks/segmentation/speed.py DATA"""

import time
from argparse import ArgumentParser
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from baselines import Crf
from splits import TRAINING_ADS, print_table, read_split

from jobsift.ad import SECTION_LABELS, Ad
from jobsift.files import read_records
from jobsift.labeller import Batch
from jobsift.window import load_window
from jobsift.window.words import read_words

ADS = 3000
BATCH = 50  # about as many as the analyzer takes at once


def ads_a_second(methods: list[Callable[[Batch], object]], ads: list[Ad]) -> list[int]:
    """One pass. The methods take turns at going first, since the first to meet a word pays for stemming it."""
    seconds = dict.fromkeys(methods, 0.0)
    for turn, first in enumerate(range(0, len(ads), BATCH)):
        for method in methods[:: (-1) ** turn]:
            start = time.process_time()
            method(Batch(ads[first : first + BATCH]))
            seconds[method] += time.process_time() - start
    return [round(len(ads) / spent) for spent in seconds.values()]


def row(data: Path, language: str) -> tuple[object, ...]:
    records = read_records(data / "machine-labelled.jsonl.xz", check=False)
    ads = list(
        islice((Ad(language=language, text=ad.text, meta=ad.meta) for ad in records if ad.language == language), ADS)
    )
    crf = Crf(read_split(data, "train", language, TRAINING_ADS))

    def by_crf(batch: Batch) -> object:
        words = read_words(batch.tokens, language)
        return words.sections(crf.predict(words), SECTION_LABELS)

    window, baseline = ads_a_second([load_window().label, by_crf], ads)
    return language, len(ads), window, baseline, window / baseline


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and machine-labelled.jsonl.xz")
    data = parser.parse_args().data
    header = "language", "ads", "window method", "CRF", "ratio"
    print_table("Ads a second of CPU time", header, (row(data, language) for language in ("de", "en")))
