"""A tagger's accuracy on model-labelled ads, on the same ads without line breaks, and on people's labels.

python benchmarks/accuracy.py DATA [--split dev] [--model DIR]
python benchmarks/accuracy.py DATA --check       fail if a figure on dev fell below floors.json
"""

import argparse
import json
from pathlib import Path

import msgspec

from jobsift import Analyzer
from jobsift.files import read_records
from jobsift.metrics import score

FIGURES = ["sections_f", "skills_strict", "skills_overlap", "skills_term_f", "kind_accuracy", "optional_f"]
FIGURES += [f"{kind}_overlap" for kind in ("title", "experience", "salary", "benefit")]
PEOPLE = {"test": {"de": "german-test", "en": "test"}, "dev": {"en": "dev"}}


def measure(analyzer, data, split):
    ads = list(read_records(data / f"labelled/{split}.jsonl.xz"))
    table = {}
    for language in "de", "en":
        gold = [ad for ad in ads if ad.language == language]
        figures = score(gold, list(analyzer.pipe(gold)))
        table[language] = row = {name: figures[name] for name in FIGURES}
        flat = [msgspec.structs.replace(ad, text=ad.text.replace("\n", " ")) for ad in gold]
        figures = score(flat, list(analyzer.pipe(flat)))
        row |= {f"{name}, no line breaks": figures[name] for name in FIGURES[:2]}
        if name := PEOPLE[split].get(language):
            gold = list(read_records(data / f"skillspan/{name}.jsonl.xz", own_kinds=True, check=False))
            row["skills_overlap, people's labels"] = score(gold, list(analyzer.pipe(gold)))["skills_overlap"]
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--model")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    table = measure(Analyzer(arguments.model), arguments.data, "dev" if arguments.check else arguments.split)
    print("| figure | de | en |\n|---|--:|--:|")
    for name in table["en"]:
        print(f"| {name} |", " | ".join(f"{row[name]:.1f}" if name in row else "" for row in table.values()), "|")
    if arguments.check:
        floors = json.loads(Path(__file__).with_name("floors.json").read_text(encoding="utf-8"))
        drops = [
            f"{language} {name} is {table[language][name]:.1f}, below {floor}"
            for language, row in floors.items()
            for name, floor in row.items()
            if table[language][name] < floor
        ]
        if drops:
            raise SystemExit("Accuracy dropped: " + "; ".join(drops))


if __name__ == "__main__":
    main()
