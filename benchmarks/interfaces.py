"""One table of timings for all interfaces, each on a small and a large input from DATA/unseen.

    python benchmarks/interfaces.py DATA [--small 10] [--large 2500] [--only REGEX]

A command's time is that of the whole process, with its start. Python, Spark and HTTP are timed with the model loaded,
and Spark on a local cluster of two executors. Slow interfaces get a tenth of the large input. Spark and the server
listen on 127.0.0.1 only.
"""

import argparse
import json
import os
import random
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import cache, partial
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd
import polars as pl
import sample_files as samples
from api import server
from processes import JOBSIFT, Cost, measure, read_texts, write_json_lines

import jobsift
from jobsift.files import Writer, read_records
from jobsift.training.review import write_tasks

Texts = tuple[str, ...]


class Interface(NamedTuple):
    name: str
    run: Callable[[Texts], Cost | float]
    slow: bool = False


INPUTS: list[tuple[str, str, samples.Write, bool]] = [
    ("JSON Lines", ".jsonl", write_json_lines, False),
    ("JSON Lines, gzip", ".jsonl.gz", samples.write_gzip, False),
    ("CSV", ".csv", samples.write_csv, False),
    ("Parquet", ".parquet", samples.write_parquet, False),
    ("HTML in a field", ".html.jsonl", samples.in_a_field(samples.as_html), False),
    ("Markdown in a field", ".md.jsonl", samples.in_a_field(samples.as_markdown), False),
    ("JSON", ".json", samples.write_json, False),
    ("XML", ".xml", samples.write_xml, False),
    ("Excel", ".xlsx", samples.write_excel, False),
    ("text files", "-txt", samples.a_file_each(".txt", samples.write_text), False),
    ("HTML pages", "-html", samples.a_file_each(".html", samples.write_page), True),
    ("PDF files", "-pdf", samples.a_file_each(".pdf", samples.write_pdf), True),
    ("DOCX files", "-docx", samples.a_file_each(".docx", samples.write_docx), True),
]


class Bench:
    """Makes each input, and starts each service, when it is first needed."""

    def __init__(self, data: Path, stack: ExitStack) -> None:
        self.data, self.stack = data, stack
        self.folder = Path(stack.enter_context(TemporaryDirectory()))
        self.esco = next((data / "esco").glob("*-en.zip"))
        self.spark, self.port = cache(self._start_spark), cache(self._start_server)

    def interfaces(self) -> Iterator[Interface]:
        out = self.folder / "out"
        yield Interface("Python, one ad a call", partial(in_python, lambda ads, texts: list(map(ads, texts))))
        yield Interface("Python, `pipe`", partial(in_python, lambda ads, texts: list(ads.pipe(texts))))
        yield Interface("Python, Polars frame", partial(in_python, partial(on_frame, pl.DataFrame)))
        yield Interface("Python, pandas frame", partial(in_python, partial(on_frame, pd.DataFrame)))
        for name, suffix, write, slow in INPUTS:
            source = partial(self.input, suffix=suffix, write=write)
            yield Interface(f"`analyze` from {name}", command("analyze", source, "-o", f"{out}.jsonl"), slow)
        for name in ("Parquet", "CSV"):
            yield Interface(f"`analyze` to {name}", command("analyze", self.input, "-o", f"{out}.{name.lower()}"))
        for option in ("--jobs 1", "--duplicates", "--sections window", "--skills syntax"):
            yield Interface(f"`analyze {option}`", command("analyze", self.input, *option.split()))
        yield Interface("`analyze --taxonomy`", command("analyze", self.input, "--taxonomy", self.taxonomy))
        yield Interface("`top`", command("top", self.results))
        yield Interface("`find`", command("find", self.results, "travel|Reise"))
        yield Interface("`report`", command("report", self.results, "-o", f"{out}.html"))
        yield Interface("`evaluate`", command("evaluate", self.results), slow=True)
        yield Interface("`pick`", command("pick", self.input, "-n", 1, "-o", f"{out}-tasks.json"), slow=True)
        yield Interface("`import-labels`", command("import-labels", self.export, "-o", f"{out}-new.jsonl"), slow=True)
        yield Interface("`plot`, the last ad", command("plot", self.input, "--ad", last_id), slow=True)
        for name in ("train --from bundled", "train-window"):
            training = command(*name.split(), self.labelled, "-o", partial(self.new_folder, name))
            yield Interface(f"`{name}`", training, slow=True)
        link = command("link", self.phrases, "--taxonomy", self.taxonomy, "--encoder", "none")
        yield Interface("`link --encoder none`, a phrase for an ad", link, slow=True)
        yield Interface("HTTP, one ad a request", partial(self.post, 1), slow=True)
        yield Interface("HTTP, up to 100 ads a request", partial(self.post, 100))
        yield Interface("Spark", self.on_spark)

    def input(self, texts: Texts, suffix: str = ".jsonl", write: samples.Write = write_json_lines) -> Path:
        path = self.folder / f"{len(texts)}{suffix}"
        if not path.exists():
            write(path, list(texts))
        return path

    def results(self, texts: Texts) -> Path:
        return self.input(texts, ".results.jsonl", lambda path, _: jobsift.analyze_files(self.input(texts), path))

    def export(self, texts: Texts) -> Path:
        """What Label Studio gives if every suggestion is accepted."""

        def write(path: Path, _: list[str]) -> None:
            write_tasks([ad for ad in read_records(self.results(texts)) if not ad.error], path, None)
            tasks = [task | {"annotations": task["predictions"]} for task in json.loads(path.read_bytes())]
            path.write_text(json.dumps(tasks), encoding="utf-8")

        return self.input(texts, ".export.json", write)

    def labelled(self, texts: Texts) -> Path:
        """As many training ads, since nothing may be trained on the unseen ones."""
        ads = read_records(self.data / "labelled/train.jsonl.xz")
        english = islice((ad for ad in ads if ad.language == "en"), len(texts))
        return self.input(texts, ".labelled.jsonl", lambda path, _: Writer(path).write(english))

    def new_folder(self, name: str, texts: Texts) -> Path:
        return self.folder / f"{name} {len(texts)}"

    def phrases(self, texts: Texts) -> Path:
        skills = (skill.text for ad in analyzer().pipe(texts) for skill in ad.skills or () if "\n" not in skill.text)
        return self.input(
            texts, ".txt", lambda path, _: samples.write_text(path, "\n".join(islice(skills, len(texts))))
        )

    def taxonomy(self, _: Texts) -> Path:
        jobsift.Analyzer(taxonomy=self.esco)  # the first use builds its index
        return self.esco

    def post(self, size: int, texts: Texts) -> float:
        path = "/analyze" if size == 1 else "/analyze/batch"
        parts = (texts[start : start + size] for start in range(0, len(texts), size))
        bodies = [json.dumps({"text": part[0]} if size == 1 else {"ads": part}).encode() for part in parts]
        with closing(HTTPConnection("127.0.0.1", self.port(), timeout=60)) as connection:

            def send(body: bytes) -> None:
                connection.request("POST", path, body, {"Content-Type": "application/json"})
                response = connection.getresponse()
                if (reply := response.read()) and response.status != 200 and b"language" not in reply:
                    sys.exit(f"the server answered {response.status}: {reply[:200]!r}")

            send(bodies[0])  # waits for the server's start
            return timed(lambda: list(map(send, bodies)))

    def on_spark(self, texts: Texts) -> float:
        frame = self.spark().read.parquet(str(self.input(texts, ".parquet", samples.write_parquet))).repartition(2)
        results = jobsift.analyze_spark(frame, "text", analyzer=analyzer())
        return timed(lambda: results.write.mode("overwrite").parquet(str(self.folder / "spark")))

    def _start_server(self) -> int:
        return self.stack.enter_context(server())

    def _start_spark(self) -> Any:
        from pyspark.sql import SparkSession

        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", SPARK_LOCAL_HOSTNAME="127.0.0.1", PYSPARK_PYTHON=sys.executable)
        settings = {
            "spark.driver.host": "127.0.0.1",
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.master.rest.enabled": "false",
            "spark.cores.max": "2",
            "spark.scheduler.minRegisteredResourcesRatio": "1",
            "spark.sql.warehouse.dir": str(self.folder),
        }
        spark = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
        self.stack.enter_context(spark)
        first = spark.createDataFrame([("We are looking for a nurse.",)] * 4, "text string").repartition(2)
        jobsift.analyze_spark(first, "text").write.parquet(str(self.folder / "spark"))  # both executors load the model
        return spark


analyzer = cache(lambda: jobsift.Analyzer())


def last_id(texts: Texts) -> int:
    return len(texts) - 1


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_python(work: Callable[[jobsift.Analyzer, Texts], object], texts: Texts) -> float:
    fresh = jobsift.Analyzer()  # one that has seen these ads would have their words in its cache
    return timed(lambda: work(fresh, texts))


def on_frame(kind: Any, ads: jobsift.Analyzer, texts: Texts) -> object:
    return jobsift.analyze_frame(kind({"text": texts}), analyzer=ads)


def command(*arguments: object) -> Callable[[Texts], Cost]:
    """An argument that is a function makes its file from the texts, before the clock starts."""
    return lambda texts: measure(*JOBSIFT, *(each(texts) if callable(each) else each for each in arguments))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--small", type=int, default=10)
    parser.add_argument("--large", type=int, default=2500)
    parser.add_argument("--only", default="", metavar="REGEX", help="only the interfaces whose name has this in it")
    options = parser.parse_args()
    texts = read_texts(options.data, "unseen")
    random.Random(0).shuffle(texts)

    print(f"| interface | {options.small} ads, s | large: ads | s | ads a second | CPU s | largest process, MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    failures = []
    with ExitStack() as stack:
        for name, run, slow in Bench(options.data, stack).interfaces():
            if not re.search(options.only, name):
                continue
            size = max(options.large // 10, options.small) if slow else options.large
            try:
                small, large = (run(tuple(islice(cycle(texts), count))) for count in (options.small, size))
            except (SystemExit, Exception) as failure:  # the other rows are still worth having
                failures.append(f"{name}: {failure}")
                continue
            usage = f"{large.cpu_seconds:.1f} | {large.largest_mb:.0f}" if isinstance(large, Cost) else "|"
            small, large = (cost.seconds if isinstance(cost, Cost) else cost for cost in (small, large))
            print(f"| {name} | {small:.2f} | {size:,} | {large:.2f} | {size / large:,.0f} | {usage} |", flush=True)
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
