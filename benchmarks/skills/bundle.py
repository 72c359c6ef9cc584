"""Trains the bundled vocabularies: python benchmarks/skills/bundle.py DATA"""

import argparse
from pathlib import Path

from ads import LANGUAGES, read_labelled, read_unlabelled

from jobsift.syntax.model import BUNDLED
from jobsift.syntax.parser import PIPELINES, distinct_lines, load_parser
from jobsift.syntax.vocabulary import EXPANDED, Entry
from jobsift.training.syntax.labelled import Labelled
from jobsift.training.syntax.loop import learn
from jobsift.training.syntax.parses import ParseCache
from jobsift.training.syntax.train import save_model


def is_worth_its_size(term: str, entry: Entry) -> bool:
    """Of what the unlabelled ads had only once, the non-skills and the phrases hardly ever turn up again."""
    return entry.occurrences > 1 or entry.source != EXPANDED or (entry.is_skill and " " not in term)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--cache", type=Path, default=Path("build/parses"))
    options = arguments.parse_args()
    corpus = read_unlabelled(options.data)
    models = {}
    for language in LANGUAGES:
        parses = ParseCache(load_parser(language), options.cache, report=print)
        labelled = Labelled(read_labelled(options.data, "labelled/train", language), parses.graph)
        model = models[language] = learn(labelled, parses.graph(distinct_lines(corpus[language])), report=print)
        model.vocabulary = {term: entry for term, entry in model.vocabulary.items() if is_worth_its_size(term, entry)}
    save_model(BUNDLED, models, PIPELINES)


if __name__ == "__main__":
    main()
