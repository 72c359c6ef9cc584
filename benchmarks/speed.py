"""Ads a second of `jobsift analyze` beside spaCy's NER and XLM-RoBERTa base as int8, on the same cores.

    python benchmarks/speed.py DATA [--spacy DIR] [--taxonomy PATH]

jobsift is timed as a whole process, file to file, over every machine-labelled text. The peers are spared their
start-up and all reading and writing, and run one process a core over an even sample of the same texts.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from processes import JOBSIFT, measure, read_texts, write_json_lines

CORES = os.cpu_count()
ENCODER = "FacebookAI/xlm-roberta-base"
CACHE = Path("build/peers")


def run_jobsift(source, *options):
    output = source.with_name("out.jsonl")
    output.unlink(missing_ok=True)
    return measure(*JOBSIFT, "analyze", source, "-o", output, *options)


def time_spacy(folder, texts):
    import spacy

    nlp = spacy.load(folder)
    list(nlp.pipe(texts[:10]))
    seconds = []
    for size in 8, 64:  # the peer gets the better of two batch sizes
        started = time.perf_counter()
        for _ in nlp.pipe(texts, batch_size=size):
            pass
        seconds.append(time.perf_counter() - started)
    return len(texts) / min(seconds)


def time_transformer(path, texts):
    from tokenizers import Tokenizer

    from jobsift.tagger.session import open_network

    tokenizer, network = Tokenizer.from_pretrained(ENCODER), open_network(path)
    network.run(None, {"ids": np.zeros((1, 64), np.int64)})
    started = time.perf_counter()
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids])
        for start in range(0, ids.shape[1], 512):  # windows that do not overlap, the cheapest way
            network.run(None, {"ids": ids[:, start : start + 512]})
    return len(texts) / (time.perf_counter() - started)


def export_transformer():
    """Tuning does not change its speed, so the stock weights stand in."""
    path = CACHE / "xlm-roberta-int8.onnx"
    if not path.exists():
        import torch
        from onnxruntime.quantization import quantize_dynamic
        from transformers import AutoModelForTokenClassification

        from jobsift.training.tagger.export import write_onnx

        CACHE.mkdir(parents=True, exist_ok=True)
        model = AutoModelForTokenClassification.from_pretrained(ENCODER, num_labels=30, attn_implementation="eager")
        with tempfile.TemporaryDirectory() as folder:
            write_onnx(model, {"ids": torch.full((1, 16), 5)}, Path(folder, "full.onnx"), {"ids": "pieces"})
            quantize_dynamic(Path(folder, "full.onnx"), path, op_types_to_quantize=["MatMul"])
    return path


def on_all_cores(timer, model, texts, count):
    sample = texts[:: len(texts) // count]
    with multiprocessing.get_context("spawn").Pool(CORES) as pool:
        rates = pool.starmap(timer, [(model, sample[core::CORES]) for core in range(CORES)], chunksize=1)
    # Scaled to the whole corpus's mean length, which a small sample misses.
    return sum(rates) * np.mean(list(map(len, sample))) / np.mean(list(map(len, texts)))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--spacy", type=Path, default=CACHE / "spacy", help="as written by spacy_ner.py")
    parser.add_argument("--taxonomy", help="also time a run that links to this taxonomy")
    arguments = parser.parse_args()
    if not arguments.spacy.exists():
        parser.error(f"{arguments.spacy} is missing: run benchmarks/spacy_ner.py first")
    texts, transformer = read_texts(arguments.data, "machine-labelled"), export_transformer()
    with tempfile.TemporaryDirectory() as folder:
        source, one = Path(folder, "ads.jsonl"), Path(folder, "one.txt")
        write_json_lines(source, texts)
        one.write_text(texts[0], encoding="utf-8")
        cold = run_jobsift(one).seconds
        runs = {"jobsift": run_jobsift(source)}
        if arguments.taxonomy:
            run_jobsift(one, "--taxonomy", arguments.taxonomy)  # builds the index
            runs["jobsift --taxonomy"] = run_jobsift(source, "--taxonomy", arguments.taxonomy)
    rates = {name: len(texts) / cost.seconds for name, cost in runs.items()}
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    rates["spaCy NER"] = on_all_cores(time_spacy, arguments.spacy, texts, 150 * CORES)
    rates["XLM-RoBERTa base, int8"] = on_all_cores(time_transformer, transformer, texts, 12 * CORES)
    print(f"{len(texts):,} ads, {CORES} cores. One ad from a cold start: {cold:.2f} s.\n")
    print("| system | ads/s | jobsift is faster by | largest process, MB |\n|---|--:|--:|--:|")
    for name, rate in rates.items():
        memory = f"{runs[name].largest_mb:.0f}" if name in runs else ""
        print(f"| {name} | {rate:,.1f} | {rates['jobsift'] / rate:,.1f} | {memory} |")


if __name__ == "__main__":
    main()
