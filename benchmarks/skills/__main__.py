"""The skill paper's experiment, with its two tables and two figures: python benchmarks/skills DATA"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from ads import LANGUAGES, UNLABELLED_ADS, read_labelled, read_unlabelled
from msgspec.structs import replace

from jobsift import Analyzer
from jobsift.ad import Ad
from jobsift.metrics import score
from jobsift.syntax.extractor import Extractor
from jobsift.syntax.model import without_expansion
from jobsift.syntax.parser import distinct_lines, load_parser
from jobsift.syntax.terms import TERM
from jobsift.training.syntax.figures import draw_confidences, draw_dependencies
from jobsift.training.syntax.labelled import Labelled
from jobsift.training.syntax.loop import learn
from jobsift.training.syntax.parses import ParseCache

LABELLED_ADS = 100
# Each method's name, whether it reads the whole ad, and whether it is the paper's plain one.
METHODS = (("plain", True, True), ("plain, in job and requirements", False, True), ("jobsift", False, False))


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--split", choices=("dev", "test"), default="test")
    arguments.add_argument("--draws", type=int, default=5)
    arguments.add_argument("--unlabelled", type=int, default=UNLABELLED_ADS)
    arguments.add_argument("--cache", type=Path, default=Path("build/parses"))
    arguments.add_argument("--figures", type=Path, default=Path("build/figures"))
    options = arguments.parse_args()
    options.figures.mkdir(parents=True, exist_ok=True)
    corpus = read_unlabelled(options.data, options.unlabelled)

    print("| language | trained on | scored on | method | baseline P / R / F | with syntax P / R / F | change P / R |")
    print("|---|---|---|---|---|---|---|")
    sizes = [row for language in LANGUAGES for row in experiment(options, language, corpus[language])]
    print(
        "\n| language | labels | ads | skill terms | non-skill terms | skill terms an ad |\n|---|---|---|---|---|---|"
    )
    print(*sizes, sep="\n")


def experiment(options: argparse.Namespace, language: str, unlabelled: list[Ad]) -> Iterator[str]:
    """Print the first table's rows, and yield the second's."""
    tests = {"labelled/train": [f"labelled/{options.split}"]}
    if language == "en":
        tests["skillspan/train"] = [f"skillspan/{options.split}"]
    elif options.split == "test":  # people's German labels are too few to train on
        tests["labelled/train"].append("skillspan/german-test")
    gold = {name: read_labelled(options.data, name, language) for names in tests.values() for name in names}
    tagger = Analyzer(language=language)
    tagged = {name: list(tagger.pipe(ads)) for name, ads in gold.items()}
    pools = {
        name: [
            ad if ad.sections else replace(ad, sections=tagger(ad).sections)
            for ad in read_labelled(options.data, name, language)
        ]
        for name in tests
    }
    parses = ParseCache(load_parser(language), options.cache)
    graphs = {whole: parses.graph(distinct_lines(view(unlabelled, whole))) for whole in (True, False)}

    for train, pool in pools.items():
        results = defaultdict(list)
        for seed in range(options.draws):
            drawn = random.Random(seed).sample(pool, LABELLED_ADS)
            for method, whole, plain in METHODS:
                labelled = Labelled(view(drawn, whole), parses.graph)
                vocabulary = learn(labelled, graphs[whole], plain).vocabulary
                extractors = Extractor(without_expansion(vocabulary)), Extractor(vocabulary)
                for test in tests[train]:
                    ads = view(tagged[test], whole)
                    results[test, method].append([figures(gold[test], label(ads, one)) for one in extractors])
                if seed == 0 and not plain:
                    yield size_row(language, train, drawn)
                    yield size_row(language, f"automatic, from {train}", label(unlabelled, extractors[1]))
                if seed == 0 and whole and train == "labelled/train":
                    for name, draw in (("dependencies", draw_dependencies), ("confidence", draw_confidences)):
                        (options.figures / f"syntax-{name}-{language}.svg").write_text(draw(labelled), encoding="utf-8")
        for test in tests[train]:
            for method, _, _ in METHODS:
                draws = np.array(results[test, method])
                changes = (draws[:, 1] - draws[:, 0])[:, :2]
                change = " / ".join(f"{column.mean():+.1f} ± {column.std():.1f}" for column in changes.T)
                cells = (language, train, test, method, *map(slashed, draws.mean(axis=0)), change)
                print(f"| {' | '.join(cells)} |", flush=True)
    for test, ads in tagged.items():
        print(f"| {language} | | {test} | default tagger | | {slashed(figures(gold[test], ads))} | |")


def view(ads: Sequence[Ad], whole: bool) -> Sequence[Ad]:
    """With every section called "job", all of the ad counts, and its lines are those that are parsed anyway."""
    if not whole:
        return ads
    return [replace(ad, sections=[replace(section, label="job") for section in ad.sections]) for ad in ads]


def label(ads: Sequence[Ad], extractor: Extractor) -> list[Ad]:
    return [Ad(text=ad.text, skills=extractor(ad)) for ad in ads]


def figures(gold: list[Ad], predicted: list[Ad]) -> list[float]:
    scores = score(gold, predicted)
    return [scores[f"skills_term_{name}"] for name in "prf"]


def slashed(values: Sequence[float]) -> str:
    return " / ".join(f"{value:.1f}" for value in values)


def size_row(language: str, name: str, ads: Sequence[Ad]) -> str:
    terms = sum(len(TERM.findall(ad.text)) for ad in ads)
    # A set, since SkillSpan's spans may nest.
    skills = sum(len({m.start() for s in ad.skills for m in TERM.finditer(ad.text, s.start, s.end)}) for ad in ads)
    return f"| {language} | {name} | {len(ads):,} | {skills:,} | {terms - skills:,} | {skills / len(ads):.1f} |"


if __name__ == "__main__":
    main()
