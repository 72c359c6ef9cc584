"""What the ads ask for and offer most."""

from dataclasses import dataclass
from typing import Unpack

import polars as pl

from jobsift.answers.sample import Groups, Sample, Selection, open_sample
from jobsift.answers.sources import Ads
from jobsift.answers.tally import NEEDS, strongest, tally, with_zeros
from jobsift.answers.terms import Names, Terms, as_names, check_names, read_concepts, read_terms, taxonomy_groups
from jobsift.errors import InputError
from jobsift.meaning.names import Namer

ROLLUPS = ("kind", "esco")
_SHORT_LIST, _LARGE_GROUP = 100, 1000


@dataclass(frozen=True, kw_only=True)
class Question:
    """What to count: see `top`."""

    kind: Names = None
    section: Names = None
    need: Names = None
    skill: Names = None
    rollup: str | None = None
    names: str = "en"

    def terms(self, sample: Sample, groups: Groups) -> Terms:
        needs = as_names(self.need)
        check_names("need", needs, NEEDS)
        check_names("rollup", [self.rollup] if self.rollup else [], ROLLUPS)
        terms = read_terms(sample, self.kind, self.section, self.names)
        if self.skill:
            terms = terms.only(pl.any_horizontal(_called(name, terms) for name in as_names(self.skill)))
        if needs or self.rollup:
            terms = Terms(terms.table, strongest(terms.mentions, groups))
        if needs:
            terms = Terms(terms.table, terms.mentions.filter(pl.col("need").is_in([NEEDS.index(n) for n in needs])))
        if self.rollup:
            terms = roll_up(terms, terms.table["kind"] if self.rollup == "kind" else taxonomy_groups(sample, terms))
        return terms

    def rank(
        self, sample: Sample, groups: Groups, limit: int | None, distinctive: bool, shown: pl.Series | None = None
    ) -> pl.DataFrame:
        if distinctive and groups.table.height < 2:
            raise InputError("what is distinctive needs two groups or more: name a column to split by (--by)")
        if limit and not distinctive and (rows := self._among_concepts(sample, groups, limit, shown)) is not None:
            return rows
        complete = (bool(self.skill) or self.rollup == "kind") and not distinctive
        terms = self.terms(sample, groups)
        rows = rank(terms, groups, limit, shown, distinctive=distinctive, complete=complete, per_ad=bool(self.rollup))
        return rows.drop(NEEDS) if "benefit" in as_names(self.kind) else rows

    def _among_concepts(
        self, sample: Sample, groups: Groups, limit: int, shown: pl.Series | None
    ) -> pl.DataFrame | None:
        """The quick way to a short list for large groups, or None if a skill without a concept may belong on it."""
        sizes = groups.table["total_ads"] if shown is None else groups.table["total_ads"].gather(shown)
        if self.kind or self.need or self.skill or self.rollup or limit > _SHORT_LIST or (sizes < _LARGE_GROUP).any():
            return None
        terms = read_concepts(sample, self.section, self.names)
        rows = _best(terms, groups, limit, shown)
        return _named(rows, terms, limit) if (rows["item"] < terms.table.height).all() else None


def top(
    ads: Ads,
    *,
    by: str | None = None,
    kind: Names = None,
    section: Names = None,
    need: Names = None,
    skill: Names = None,
    rollup: str | None = None,
    distinctive: bool = False,
    limit: int | None = None,
    names: str = "en",
    **selection: Unpack[Selection],
) -> pl.DataFrame:
    """The share of ads that name each skill or benefit, with its 95% interval and its denominator.

    Args:
        ads: Files of results or of raw ads, a data frame of either, or analysed `Ad`s.
        by: A column to split by, or "COLUMN:month", "COLUMN:quarter" or "COLUMN:year".
        kind: One or more kinds of skill, or "benefit". By default, all skills.
        section: Count only the mentions in these sections.
        need: Count an ad only if the skill is "required", "optional", only in the "duties", or only "elsewhere".
        skill: Only these skills, in every group.
        rollup: "kind" or "esco", to count kinds or ESCO groups in place of single skills.
        distinctive: Rank by what sets each group apart from the others.
        limit: The most rows for each group.
        names: "en" or "de".
        selection: `language`, `where`, `weight`, `employer`, `text` and `encoding`: see `Selection`.
    """
    question = Question(kind=kind, section=section, need=need, skill=skill, rollup=rollup, names=names)
    with open_sample(ads, **selection) as sample:
        groups = sample.groups(by)
        return groups.describe(question.rank(sample, groups, limit, distinctive).drop("item"))


def rank(
    terms: Terms,
    groups: Groups,
    limit: int | None = None,
    shown: pl.Series | None = None,
    *,
    distinctive: bool = False,
    complete: bool = False,
    per_ad: bool = False,
) -> pl.DataFrame:
    """The best rows of each group, or of those whose index is in `shown`. If `complete`, with shares of 0 too."""
    rows = _best(terms, groups, limit, shown, distinctive, per_ad)
    if complete:
        rows = with_zeros(rows, terms.table["item"], groups, groups.table["index"] if shown is None else shown)
    return _named(rows, terms, limit, distinctive)


def _score(distinctive: bool) -> pl.Expr:
    # Rounded, so that the order of adding up weights cannot break a tie.
    return pl.col("distinctiveness" if distinctive else "share").round(12)


def _best(
    terms: Terms,
    groups: Groups,
    limit: int | None,
    shown: pl.Series | None,
    distinctive: bool = False,
    per_ad: bool = False,
) -> pl.DataFrame:
    """The rows within the limit, and those that tie with the last."""
    if limit is not None and limit < 1:
        raise InputError(f"limit must be 1 or more, got {limit}")
    score = _score(distinctive)

    def keep(rows: pl.DataFrame) -> pl.DataFrame:
        if shown is not None:
            rows = rows.filter(pl.col("index").is_in(shown.implode()))
        if distinctive:  # what a single ad says is not a trait of its group
            rows = rows.filter(score > 0, pl.col("ads") > 1)
        return rows.filter(score.rank("min", descending=True).over("index") <= limit) if limit else rows

    return keep(tally(terms.mentions, groups, keep, per_ad))


def _named(rows: pl.DataFrame, terms: Terms, limit: int | None, distinctive: bool = False) -> pl.DataFrame:
    rows = rows.join(terms.table, on="item").sort("index", -_score(distinctive), *terms.table.columns[1:])
    if limit:
        rows = rows.filter(pl.int_range(pl.len()).over("index") < limit)
    return rows.select(*terms.table.columns, pl.exclude(terms.table.columns))


def roll_up(terms: Terms, labels: pl.Series) -> Terms:
    """One item for each label that the terms have. Each mention must be its term's only one in the ad."""
    table = labels.drop_nulls().unique().sort().to_frame("name").with_row_index("item")
    items = labels.replace_strict(table["name"], table["item"], default=None, return_dtype=pl.UInt32)
    lookup = pl.Series([None], dtype=pl.UInt32).new_from_index(
        0, terms.table.select(pl.max("item").fill_null(0) + 1).item()
    )
    lookup.scatter(terms.table["item"], items)
    mentions = terms.mentions.with_columns(item=lookup.gather(terms.mentions["item"])).drop_nulls("item")
    return Terms(table, mentions)


def _called(name: str, terms: Terms) -> pl.Expr:
    """Finds a term by its name, its concept's id or any spelling that the vocabulary knows."""
    found = pl.col("name").str.to_lowercase().eq(name) | pl.col("concept").eq_missing(name)
    for language in ("en", "de"):
        if terms.table.filter(found).height:
            break
        spelled = Namer().name(name, "benefit" if terms.table["kind"].first() == "benefit" else "hard", language)
        found = pl.col("concept").eq_missing(spelled.concept) if spelled.concept else pl.col("name") == spelled.name
    if not terms.table.filter(found).height:
        raise InputError(f"no ad names {name!r} in the kinds and sections asked for; `jobsift find` searches the text")
    return found
