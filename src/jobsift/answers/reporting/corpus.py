"""The chapter on the ads themselves, and a few of them with their marks."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import polars as pl

from jobsift.ad import Ad, Fact, Section, Skill
from jobsift.answers.reporting.parts import Chapter, Figure
from jobsift.answers.sample import COVERAGE, Sample, counted

_CAUSES = 8
_CANDIDATES, _LONGEST_EXAMPLE = 2000, 12_000

Piece = tuple[str, Skill | Fact | None]


def corpus_chapter(sample: Sample) -> Chapter:
    fates = {"counted": sample.counted.height, **sample.left_out()}
    ads = pl.DataFrame({"records": [name.capitalize() for name in fates], "ads": list(fates.values())})
    languages = sample.groups("language").table.drop("index") if sample.counted["language"].count() else pl.DataFrame()
    # Without their places and numbers, the messages fall into a few causes.
    causes = sample.errors().str.replace("^.*?: ", "").str.replace_all(r"\d[\d,]*", "N")
    errors = causes.alias("cause").value_counts(name="ads").sort("ads", "cause", descending=[True, False])
    return Chapter(
        "ads",
        "The ads",
        f"Every share is of the {counted(sample.counted.height, 'ad')} that were counted, or of a stated part of them.",
        [
            Figure(
                "table",
                "Counted and left out",
                f"Of {counted(sample.ads.height, 'record')} read",
                ads,
                wide=not errors.height,
            ),
            Figure("table", "Errors", "The commonest causes", errors.head(_CAUSES)),
            Figure(
                "table", "Languages", "Ads counted, and the share of them that have each section", languages, wide=True
            ),
        ],
    )


@dataclass
class Example:
    ad: Ad
    title: str
    sections: list[tuple[str, list[Piece]]]


def choose_examples(sample: Sample, count: int) -> list[Example]:
    """Ads of a readable length that show much, from different employers, taking the languages in turn."""
    candidates = sample.counted.filter(pl.col("length") <= _LONGEST_EXAMPLE).head(_CANDIDATES if count else 0)
    if not candidates.height:
        return []
    records = sample.results.head(candidates["row"][-1] + 1).select("row", "id", "text", "sections", "skills", "facts")
    kinds = (pl.col(field).list.eval(pl.element().struct["kind"]).list.n_unique() for field in ("skills", "facts"))
    variety = pl.sum_horizontal(*kinds, pl.col(COVERAGE)) - pl.col("length") / 1000 - pl.col("sections").list.len() / 3
    variety += pl.col("text").str.count_matches("\n").clip(upper_bound=20) / 10  # lists read better than one long line
    chosen = (
        records.join(candidates.lazy(), on="row")
        .drop_nulls("text")
        .collect(engine="streaming")
        .sort(-variety, "row")
        .filter(pl.col("employer").is_first_distinct() | pl.col("employer").is_null())
        .sort(pl.int_range(pl.len()).over("language"), maintain_order=True)
    )
    examples = []
    for ad in msgspec.convert(chosen.head(count).to_dicts(), list[Ad]):
        title = next((fact.text for fact in ad.facts or () if fact.kind == "title"), f"Ad {ad.id}")
        examples.append(Example(ad, title, [(part.label, list(_pieces(ad, part))) for part in ad.sections or ()]))
    return examples


def _pieces(ad: Ad, section: Section) -> Iterator[Piece]:
    text, place = ad.text or "", section.start
    for span in sorted(ad.spans, key=lambda span: span.start):
        if place <= span.start < section.end:
            end = min(span.end, section.end)
            yield from ((text[place : span.start], None), (text[span.start : end], span))
            place = end
    yield text[place : section.end].rstrip(), None
