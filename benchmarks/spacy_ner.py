"""Train what a user would build instead, spaCy's default NER network, and score it.

python benchmarks/spacy_ner.py DATA [--passes N]
"""

import argparse
import random
from pathlib import Path

import spacy
from spacy.training import Example
from spacy.util import minibatch

from jobsift.ad import SKILL_KINDS, Ad, Skill
from jobsift.files import read_records
from jobsift.metrics import score


def example(nlp, ad):
    document = nlp.make_doc(ad.text)
    spans = (document.char_span(span.start, span.end, span.kind, alignment_mode="expand") for span in ad.spans)
    document.ents = spacy.util.filter_spans([span for span in spans if span])
    return Example(nlp.make_doc(ad.text), document)


def predict(nlp, ad):
    spans = [span for span in nlp(ad.text).ents if span.label_ in SKILL_KINDS]
    return Ad(id=ad.id, text=ad.text, skills=[Skill(start=s.start_char, end=s.end_char, kind=s.label_) for s in spans])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passes", type=int, default=10)
    parser.add_argument("--output", type=Path, default=Path("build/peers/spacy"))
    arguments = parser.parse_args()
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("xx")
    nlp.add_pipe("ner")
    examples = [example(nlp, ad) for ad in read_records(arguments.data / "labelled/train.jsonl.xz")]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(arguments.passes):
        random.shuffle(examples)
        for batch in minibatch(examples, 2):
            nlp.update(batch, drop=0.1, sgd=optimizer)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(arguments.output)
    test = list(read_records(arguments.data / "labelled/test.jsonl.xz"))
    for language in "de", "en":
        gold = [ad for ad in test if ad.language == language]
        print(f"{language}: skills_strict {score(gold, [predict(nlp, ad) for ad in gold])['skills_strict']:.1f}")


if __name__ == "__main__":
    main()
