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

ADS, BATCH = 800, 40


def ads_a_second(segment: Callable[[Batch], object], ads: list[Ad]) -> int:
    """The best of three runs."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        for first in range(0, len(ads), BATCH):
            segment(Batch(ads[first : first + BATCH]))
        seconds.append(time.process_time() - start)
    return round(len(ads) / min(seconds))


def row(data: Path, language: str) -> tuple[object, ...]:
    ads = list(islice((ad for ad in read_records(data / "unseen.jsonl.xz") if ad.language == language), ADS))
    crf = Crf(read_split(data, "train", language, TRAINING_ADS))

    def by_crf(batch: Batch) -> object:
        words = read_words(batch.tokens, language)
        return words.sections(crf.predict(words), SECTION_LABELS)

    window, baseline = ads_a_second(load_window().label, ads), ads_a_second(by_crf, ads)
    return language, len(ads), window, baseline, window / baseline


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/ and unseen.jsonl.xz")
    data = parser.parse_args().data
    header = "language", "ads", "window method", "CRF", "ratio"
    print_table("Ads a second of CPU time", header, (row(data, language) for language in ("de", "en")))
