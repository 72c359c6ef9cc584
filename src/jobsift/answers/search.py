"""Where in the ads a phrase stands."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Unpack

import polars as pl

from jobsift.ad import SECTION_LABELS
from jobsift.answers.phrases import Phrase
from jobsift.answers.ranking import rank
from jobsift.answers.sample import Groups, Sample, Selection, open_sample
from jobsift.answers.sources import Ads
from jobsift.answers.terms import Names, Terms, as_names, check_names
from jobsift.errors import InputError

ANYWHERE = "anywhere"
_CONTEXT = 120
_BORDER = re.compile(r"[\n\r•|]|(?<=\w\w\w[.!?])\s")  # three letters, so that "z. B." and "e.g." end no sentence
_HITS = pl.Schema({"row": pl.UInt32} | dict.fromkeys(["phrase", "section", "before", "match", "after"], pl.String))


class Findings(NamedTuple):
    """What `find` found."""

    shares: pl.DataFrame  # of ads, for each phrase in each section and anywhere
    matches: pl.DataFrame  # each distinct sentence, the commonest first
    forms: pl.DataFrame  # each distinct spelling that matched


def find(
    ads: Ads,
    phrases: str | Sequence[str],
    *,
    by: str | None = None,
    section: Names = None,
    exact: bool = False,
    skip: str | Sequence[str] = (),
    **selection: Unpack[Selection],
) -> Findings:
    """The share of ads that have each phrase in each section, and the matches in context.

    Args:
        ads: As for `top`. Results must have their text.
        phrases: Each may have alternatives, as in "abroad|Ausland", and "*" at a word's beginning or end.
        by: A column or a period to split the shares by, as for `top`.
        section: Search only these sections.
        exact: Match no inflected forms and no compounds.
        skip: Forms that are no match, such as "Deutschland*" in a search for "Deutsch".
        selection: As for `top`.
    """
    search = Search(phrases, section, exact, skip)
    with open_sample(ads, **selection) as sample:
        return search.run(sample, sample.groups(by))


class Search:
    def __init__(self, phrases: str | Sequence[str], section: Names, exact: bool, skip: str | Sequence[str]) -> None:
        texts = dict.fromkeys(text.strip() for text in ([phrases] if isinstance(phrases, str) else phrases))
        self._phrases = [Phrase(text, exact) for text in texts]
        self._skipped = [Phrase(text, exact=True) for text in ([skip] if isinstance(skip, str) else skip)]
        self._sections = as_names(section)
        if not self._phrases:
            raise InputError("there is no phrase to find")

    def run(self, sample: Sample, groups: Groups) -> Findings:
        hits = pl.concat([_HITS.to_frame(), *self._hits(sample)])
        labels = list(dict.fromkeys([*SECTION_LABELS, *hits["section"].drop_nulls().unique().sort()]))
        if self._sections:
            check_names("section", self._sections, labels)
            hits = hits.filter(pl.col("section").is_in(self._sections))
        order = pl.DataFrame({"phrase": [phrase.text for phrase in self._phrases]})
        items = order.join(
            pl.DataFrame({"section": self._sections or [ANYWHERE, *labels]}).unique(maintain_order=True),
            how="cross",
            maintain_order="left_right",
        ).with_row_index("item")
        placed = pl.concat([hits, hits.with_columns(section=pl.lit(ANYWHERE))]).join(items, on=["phrase", "section"])
        rows = rank(Terms.plain(items, placed), groups, complete=True)
        shares = rows.sort("index", "item").select(
            "index", "phrase", "section", "ads", "employers", "share", "low", "high"
        )
        hits = hits.with_columns(
            employer=sample.ads["employer"].gather(hits["row"]),
            id=sample.results.select("id").collect().to_series().gather(hits["row"]),
            form=pl.col("match").str.to_lowercase(),
        )
        matches = _grouped(hits, order, ["section", "before", "match", "after"], groups)
        return Findings(groups.describe(shares), matches, _grouped(hits, order, ["form"], groups))

    def _hits(self, sample: Sample) -> Iterator[pl.DataFrame]:
        is_counted = sample.ads["left_out"].is_null()
        ads = sample.results.select("row", "language", "text", "sections")
        for batch in ads.collect_batches(chunk_size=10_000):
            batch = batch.filter(is_counted.gather(batch["row"]))
            if batch["text"].has_nulls():
                raise InputError("the results have no text to search: analyse the ads without --no-text")
            for phrase in self._phrases:
                candidates = batch.filter(pl.col("text").str.contains(phrase.clue))
                hits = [hit for ad in candidates.iter_rows() for hit in self._in_ad(phrase, *ad)]
                yield pl.DataFrame(hits, _HITS, orient="row")

    def _in_ad(
        self, phrase: Phrase, row: int, language: str | None, text: str, sections: list[dict[str, int]] | None
    ) -> Iterator[tuple[object, ...]]:
        starts = [section["start"] for section in sections or ()]
        for match in phrase.find(text, language):
            if not any(any(skipped.find(match[0], None)) for skipped in self._skipped):
                label = sections[max(bisect_right(starts, match.start()) - 1, 0)]["label"] if sections else None
                yield row, phrase.text, label, *_in_context(text, *match.span())


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The sentence before the match, the match, and the rest of the sentence."""
    *earlier, before = _BORDER.split(text[max(start - _CONTEXT, 0) : start])
    border = _BORDER.search(text, end, end + _CONTEXT)
    after = text[end : border.start() if border else end + _CONTEXT]
    if not earlier and start > _CONTEXT:
        before = "…" + before.partition(" ")[2]
    if not border and end + _CONTEXT < len(text):
        after = after.rpartition(" ")[0] + "…"
    before, match, after = (re.sub(r"\s+", " ", part) for part in (before, text[start:end], after))
    return before.lstrip(" -*·"), match, after.rstrip()


def _grouped(hits: pl.DataFrame, phrases: pl.DataFrame, keys: list[str], groups: Groups) -> pl.DataFrame:
    rows = hits.group_by("phrase", *keys).agg(
        ads=pl.col("row").n_unique(), employers=groups.count_employers(), first_id=pl.first("id")
    )
    return phrases.join(rows.sort(-pl.col("ads").cast(pl.Int64), *keys), on="phrase", maintain_order="left_right")
