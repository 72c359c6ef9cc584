"""How often the intervals of `jobsift top` hold the true share, with and without clustering.

    python benchmarks/intervals.py DATA

The ads of DATA/unseen that name their employer are the population, and their shares of the 100 commonest skills are
the truth. Each trial draws employers from it, with replacement, and takes all their ads.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

from jobsift import top
from jobsift.corpus import iter_results
from jobsift.files.schema import to_frame

TRIALS, SKILLS = 100, 100


def main(data: Path) -> None:
    ads = to_frame(iter_results(next(data.glob("unseen.jsonl*"))))
    ads = ads.select("sections", "skills", "facts", company=pl.col("meta").str.json_path_match("$.company"))
    ads = ads.drop_nulls(["company", "skills"])
    truth = top(ads, limit=SKILLS).drop_nulls("concept").select("concept", truth="share")
    print("| population | employers drawn | clustered | ads taken as independent |\n|---|---:|---:|---:|")
    largest = ads["company"].mode()[0]
    for population in (ads, ads.filter(pl.col("company") != largest)):
        truth = truth.select("concept").join(top(population).select("concept", truth="share"), on="concept")
        employers = population["company"].unique().sort()
        part = population["company"].unique_counts().max() / population.height
        for size in (30, 300):
            picks = np.random.default_rng(0).integers(0, len(employers), TRIALS * size)
            drawn = employers.gather(picks).to_frame().with_row_index("draw").with_columns(trial=pl.col("draw") // size)
            trials = drawn.join(population, on="company")
            held = []
            for employer in ("draw", "none"):
                rows = top(trials, by="trial", employer=employer, skill=truth["concept"].to_list())
                held.append(
                    rows.join(truth, on="concept").select(pl.col("truth").is_between("low", "high").mean()).item()
                )
            print(f"| its largest employer has {part:.0%} of the ads | {size} | {held[0]:.0%} | {held[1]:.0%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
