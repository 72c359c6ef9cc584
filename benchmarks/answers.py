"""Time and memory of `jobsift top`, and the size of the report, on a large Parquet file of results.

    python benchmarks/answers.py DATA [--ads 1000000] [--file KEPT.parquet] [--only top]

The ads of DATA/unseen are analysed, and those with the most skills, 40 on average, are repeated. Each round has
employers of its own, and new spellings for a quarter of the skills that have no concept, so that both keep growing as
they do in a real corpus. Only the first round keeps its text. With --file, the file is built once and kept.
"""

import argparse
import json
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from polars.io.plugins import register_io_source
from processes import JOBSIFT, measure

from jobsift.corpus import iter_results
from jobsift.files.schema import SCHEMA, to_frame

SKILLS_AN_AD = 40


def rounds(results: pl.DataFrame, ads: int) -> Iterator[pl.DataFrame]:
    metas = [json.loads(meta) for meta in results["meta"]]
    skill = pl.element().struct
    for turn in count():
        size = min(results.height, ads - turn * results.height)
        if size <= 0:
            return
        renewed = skill["concept"].is_null() & (skill["start"] % 4 == 0)
        name = pl.when(renewed).then(skill["name"] + f" {turn}").otherwise(skill["name"]).alias("name")
        changed = (
            meta
            | {"company": meta.get("company") and f"{meta['company']} {turn}"}
            | {"date": str(date(2023, 1, 1) + timedelta(days=(row + turn) % 1000))}
            for row, meta in enumerate(metas[:size])
        )
        yield results.head(size).with_columns(
            id=pl.col("id") + f"-{turn}",
            text=pl.lit(None, pl.String) if turn else "text",
            skills=pl.col("skills").list.eval(skill.with_fields(name)),
            meta=pl.Series(list(map(json.dumps, changed))),
        )


def build(data: Path, ads: int, path: Path) -> None:
    sizes = pl.col("skills").list.len()
    results = to_frame(iter_results(next(data.glob("unseen.jsonl*")))).drop_nulls("skills").sort(sizes, descending=True)
    results = results.filter(sizes.cum_sum() >= SKILLS_AN_AD * sizes.cum_count()).sample(
        fraction=1, shuffle=True, seed=0
    )
    source = register_io_source(lambda *_: rounds(results, ads), schema=SCHEMA)
    source.sink_parquet(path, row_group_size=2000, statistics=False)  # as `jobsift analyze` writes it


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--ads", type=int, default=1_000_000)
    parser.add_argument("--file", type=Path)
    parser.add_argument("--only", choices=["top", "report"])
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        results = arguments.file or folder / "results.parquet"
        if not results.exists():
            build(arguments.data, arguments.ads, results)
        table = pl.scan_parquet(results)
        ads = table.select(pl.len()).collect().item()
        skills = table.select("skills").explode("skills").unnest("skills").select(pl.count("optional"))
        print(f"{ads:,} ads, {skills.collect(engine='streaming').item():,} skills\n")
        print("| command | seconds | CPU seconds | memory (MB) | output (MB) |\n|---|---:|---:|---:|---:|")
        for command, options, output in [
            ("top", [], None),
            ("top", ["--by", "source"], None),
            ("top", ["--by", "source", "--distinctive"], None),
            ("top", ["--by", "date:month", "--rollup", "kind"], None),
            ("top", ["-o"], folder / "all.parquet"),
            ("report", ["--by", "source", "-o"], folder / "report.html"),
        ]:
            if arguments.only in (None, command):
                cost = measure(*JOBSIFT, command, results, *options, *([output] if output else []))
                shown = " ".join([command, *options, *([output.name] if output else [])])
                size = f"{output.stat().st_size / 1e6:.1f}" if output else ""
                print(
                    f"| `{shown}` | {cost.seconds:.1f} | {cost.cpu_seconds:.1f} | {cost.largest_mb:.0f} | {size} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
