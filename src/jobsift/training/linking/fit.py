"""Counts how often ads mention each ESCO skill, and fits a logistic regression on sentences with known skills."""

import json
import lzma
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from jobsift.ad import Ad
from jobsift.errors import needs_extra
from jobsift.files import read_records
from jobsift.meaning.taxonomy import Taxonomy
from jobsift.meaning.taxonomy.evidence import Evidence, SentenceModel, short_id
from jobsift.meaning.taxonomy.ranker import Weights, prepare

Example = tuple[str, set[str]]

_PHRASES = 14_000  # the commonest ones
_NEIGHBOURS = 5
_LEAST_LIKENESS = 0.7
_SHARPNESS = 25
_LEAST_MENTIONS = 3


def fit(data: Path, model: SentenceModel) -> Weights:
    taxonomy = Taxonomy(data / "esco")
    files = [*data.glob("labelled/train*"), *data.glob("machine-labelled*")]
    mentions = count_mentions(taxonomy, model, (ad for file in files for ad in read_records(file)))
    examples = [example for name in ("tech", "house") for example in read_examples(data, f"{name}-dev")]
    lexical, semantic = (regress(taxonomy, Evidence(taxonomy.skills, mentions, one), examples) for one in (None, model))
    return Weights(lexical, semantic, mentions)


def read_examples(data: Path, name: str) -> Iterator[Example]:
    """A linking set's texts with their URIs."""
    with lzma.open(data / "linking" / f"{name}.jsonl.xz") as lines:
        for record in map(json.loads, lines):
            yield record.get("span") or record["text"], set(record["esco"])


def count_mentions(taxonomy: Taxonomy, model: SentenceModel, ads: Iterable[Ad]) -> dict[str, int]:
    """Share each phrase's ads out among its nearest skills, and give its link, if it has one, as many again."""
    phrases: Counter[str] = Counter()
    for ad in ads:
        skills = (skill for skill in ad.skills or () if skill.kind != "qualification")
        phrases.update(sorted({s.text.lower() if ad.language == "en" and s.kind != "tool" else s.text for s in skills}))
    evidence = Evidence(taxonomy.skills, {}, model)
    entries = taxonomy.skills.index.entries
    counts = np.zeros(len(entries))
    common = phrases.most_common(_PHRASES)
    for start in range(0, len(common), 500):
        batch = common[start : start + 500]
        for (phrase, count), row in zip(batch, evidence.likeness([phrase for phrase, _ in batch]), strict=True):
            if row.max() > _LEAST_LIKENESS:
                nearest = np.argpartition(-row, _NEIGHBOURS)[:_NEIGHBOURS]
                shares = np.exp((row[nearest] - row.max()) * _SHARPNESS)
                counts[nearest] += count * shares / shares.sum()
            if link := evidence.link(phrase):
                counts[link.place] += count
    pairs = zip(entries, counts, strict=True)
    return dict(sorted((short_id(entry.uri), round(count)) for entry, count in pairs if count >= _LEAST_MENTIONS))


def regress(taxonomy: Taxonomy, evidence: Evidence, examples: list[Example]) -> dict[str, float]:
    with needs_extra("papers", "Fitting the ranker"):
        from sklearn.linear_model import LogisticRegression

    rows = np.hstack([evidence(prepare(text)) for text, _ in examples]).T
    targets = [entry.uri in uris for _, uris in examples for entry in taxonomy.skills.index.entries]
    regression = LogisticRegression(C=10, solver="newton-cholesky", tol=1e-8).fit(rows, targets)
    values = [*regression.coef_[0], regression.intercept_[0]]
    return {name: round(float(value), 3) for name, value in zip([*evidence.features, "bias"], values, strict=True)}
