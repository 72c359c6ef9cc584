"""Scores `jobsift link` on the public linking sets, and counts the linked mentions in labelled ads.

python benchmarks/linking/accuracy.py DATA [--split dev] [--encoder NAME|DIR|none]
"""

import argparse
from collections import Counter
from pathlib import Path
from statistics import mean

from jobsift.files import read_records
from jobsift.meaning import Interpreter
from jobsift.meaning.taxonomy import Taxonomy
from jobsift.meaning.taxonomy.ranker import SkillRanker, TitleRanker
from jobsift.training.linking.fit import read_examples


def precision(rank, examples, top):
    """R-precision: the hits among the top ones, over as many as there could be."""
    return 100 * mean(
        len(gold & {match.uri for match in rank(text)[:top]}) / min(top, len(gold)) for text, gold in examples if gold
    )


def skills(data, taxonomy, split, models):
    print("| method | TECH RP@5 | HOUSE RP@5 | TECH spans, top 1 | HOUSE spans, top 1 |\n|---|---|---|---|---|")
    for name, model in models.items():
        rank = SkillRanker(taxonomy, model)
        sets = [("tech", 5), ("house", 5), ("tech-spans", 1), ("house-spans", 1)]
        scores = (precision(rank, read_examples(data, f"{stem}-{split}"), top) for stem, top in sets)
        print(f"| {name} | {' | '.join(f'{score:.1f}' for score in scores)} |", flush=True)


def occupations(data, taxonomy):
    print("\n| MELO set | titles | occupation, top 1 | ISCO two-digit group |\n|---|---|---|---|")
    rank = TitleRanker(taxonomy, top=1)
    codes = {entry.uri: entry.group for entry in taxonomy.occupations.entries}
    for country in "de", "at", "us":
        examples = list(read_examples(data, f"occupations-{country}-test"))
        # Some gold entries are ISCO groups, whose URI ends in their code.
        groups = mean(
            any(match.isco[:2] == codes.get(uri, uri.rpartition("/C")[2])[:2] for match in rank(text) for uri in gold)
            for text, gold in examples
        )
        print(f"| {country} | {len(examples):,} | {precision(rank, examples, 1):.1f} | {100 * groups:.1f} |")


def dev_titles(data, taxonomy):
    """dev-groups.tsv has the model-labelled groups that are right for each title, often more than one."""
    print("\n| language | titles | ISCO two-digit group |\n|---|---|---|")
    lines = Path(__file__).with_name("dev-groups.tsv").read_text(encoding="utf-8").splitlines()
    groups = {ad: right.split() for ad, right in (line.split("\t") for line in lines[1:])}
    ads = [ad for ad in read_records(data / "labelled" / "dev.jsonl.xz") if ad.id in groups]
    for language in "de", "en":
        links = [(taxonomy.occupations.link(ad.meta["title"]), groups[ad.id]) for ad in ads if ad.language == language]
        share = mean(link is not None and link[0].group[:2] in right for link, right in links)
        print(f"| {language} | {len(links)} | {100 * share:.1f} |")


def mentions(data, split):
    print("\n| language | mentions | linked |\n|---|---|---|")
    ads = list(read_records(data / "labelled" / f"{split}.jsonl.xz"))
    Interpreter(data / "esco")(ads)
    counts = Counter((ad.language, skill.uri is not None) for ad in ads for skill in ad.skills)
    for language in "de", "en":
        total = counts[language, True] + counts[language, False]
        print(f"| {language} | {total:,} | {counts[language, True] / total:.1%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--encoder")
    given = parser.parse_args()
    models = {"shared words": None}
    if given.encoder != "none":
        from jobsift.meaning.taxonomy.encoder import DEFAULT_MODEL, Encoder

        models["with the sentence model"] = Encoder(given.encoder or DEFAULT_MODEL)
    taxonomy = Taxonomy(given.data / "esco")
    skills(given.data, taxonomy, given.split, models)
    if given.split == "test":
        occupations(given.data, taxonomy)
    else:
        dev_titles(given.data, taxonomy)
    mentions(given.data, given.split)


if __name__ == "__main__":
    main()
