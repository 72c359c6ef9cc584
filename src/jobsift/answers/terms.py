"""The skills or benefits that the ads name, and every mention of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from jobsift.ad import SECTION_LABELS, SKILL_KINDS
from jobsift.answers.sample import Sample
from jobsift.answers.tally import NEEDS
from jobsift.errors import InputError
from jobsift.meaning.names import concepts

Names = str | Sequence[str] | None
NAME_LANGUAGES = ("en", "de")


@dataclass(frozen=True)
class Terms:
    table: pl.DataFrame  # item, name, concept, kind
    mentions: pl.DataFrame  # item, row, need

    @classmethod
    def plain(cls, table: pl.DataFrame, mentions: pl.DataFrame) -> "Terms":
        """Things to count that are neither required nor optional."""
        return cls(table, mentions.select("item", "row", need=pl.lit(NEEDS.index("elsewhere"), pl.UInt8)))

    def only(self, condition: pl.Expr) -> "Terms":
        table = self.table.filter(condition)
        return Terms(table, self.mentions.filter(pl.col("item").is_in(table["item"].implode())))


def as_names(names: Names) -> list[str]:
    """One name, several, or several with commas between them."""
    listed = [names] if isinstance(names, str) else names or []
    return [name.strip().lower() for entry in listed for name in entry.split(",") if name.strip()]


def check_names(what: str, names: Sequence[str], allowed: Sequence[str]) -> None:
    if unknown := [name for name in names if name not in allowed]:
        raise InputError(f"{what} must be one of {', '.join(allowed)}, got {unknown[0]!r}")


def read_terms(sample: Sample, kind: Names = None, section: Names = None, names: str = "en") -> Terms:
    """The terms of these kinds, with their mentions in these sections. By default, all skills."""
    kinds = as_names(kind)
    if "benefit" in kinds and len(set(kinds)) > 1:
        raise InputError("benefits are counted apart from skills: ask for the kind benefit alone")
    spans = _spans(sample, "benefit" in kinds, section)
    ids, spellings = _codes(), _codes()
    mentions = spans.select(
        item=_item(ids, spellings),
        row="row",
        need=_NEED,
        kind=pl.col("kind").cast(pl.Categorical(pl.Categories.random(physical=pl.UInt8))),
    ).collect(engine="streaming")
    if mentions["item"].has_nulls():
        raise InputError("some skills or benefits have no name: analyse the ads again")
    items, code, is_concept = _vote(mentions), pl.col("item") // 2, pl.col("item") % 2 == 1
    known = items.filter(is_concept).with_columns(concept=code.cat.to(ids.dtype).cast(pl.String))
    unknown = items.filter(~is_concept).with_columns(name=code.cat.to(spellings.dtype).cast(pl.String))
    table = pl.concat([_name_concepts(known, spans, names), unknown], how="diagonal")
    check_names("kind", kinds, list(dict.fromkeys([*SKILL_KINDS, "benefit", *table["kind"].unique().sort()])))
    terms = Terms(table, mentions.drop("kind"))
    return terms.only(pl.col("kind").is_in(kinds)) if kinds else terms


def read_concepts(sample: Sample, section: Names, names: str) -> Terms:
    """The built-in skills, in half the time of `read_terms`, which numbers millions of rare spellings.

    Other skills have mentions but no row in the table. Their item is a hash that several may share, so its share of
    ads is at least that of each of them: a ranking in which none turns up is exact.
    """
    ids = pl.Enum(list(concepts()))
    concept = pl.col("concept").cast(ids, strict=False).to_physical().cast(pl.UInt32)
    key = pl.when(pl.col("concept").is_null()).then(pl.col("name").hash()).otherwise(pl.col("concept").hash())
    other = (key // 2**34 + 2**30).cast(pl.UInt32)
    spans = _spans(sample, section=section)
    mentions = spans.select(item=pl.coalesce(concept, other), row="row", need=_NEED).collect(engine="streaming")
    table = ids.categories.to_frame("concept").with_row_index("item").with_columns(kind=pl.lit(None, pl.String))
    return Terms(_name_concepts(table, spans, names), mentions)


def taxonomy_groups(sample: Sample, terms: Terms) -> pl.Series:
    """Each term's ESCO group, or null."""
    linked = _spans(sample).filter(pl.col("group").is_not_null())
    votes = linked.group_by(pl.coalesce("concept", "name").alias("key"), "group").len().collect(engine="streaming")
    if not votes.height:
        raise InputError("no skill has an ESCO group: analyse the ads with --taxonomy")
    winners = votes.sort("len", "group", descending=[True, False]).unique("key", keep="first")
    keys = terms.table.select(pl.coalesce("concept", "name")).to_series()
    return keys.replace_strict(winners["key"], winners["group"], default=None)


def _spans(sample: Sample, benefits: bool = False, section: Names = None) -> pl.LazyFrame:
    # In this form Polars reads from Parquet only the fields that are used later, five times faster than all.
    field = "facts" if benefits else "skills"
    spans = sample.results.select("row", field).explode(field, empty_as_null=False, keep_nulls=False).unnest(field)
    spans = spans.filter(pl.col("kind") == "benefit") if benefits else spans
    sections = as_names(section)
    if not set(sections) <= set(SECTION_LABELS):  # a trained model may have labels of its own
        own = spans.select(pl.col("section").drop_nulls().unique()).collect().to_series()
        check_names("section", sections, list(dict.fromkeys([*SECTION_LABELS, *own])))
    return spans.filter(pl.col("section").is_in(sections)) if sections else spans


def _codes() -> pl.Series:
    """Its type numbers the strings that are cast to it, and the numbers keep their meaning while the series lives."""
    return pl.Series(dtype=pl.Categorical(pl.Categories.random()))


def _item(ids: pl.Series, names: pl.Series) -> pl.Expr:
    """A number for the concept, which is odd, or else an even one for the name."""
    name = pl.when(pl.col("concept").is_null()).then("name")
    return pl.coalesce(
        pl.col("concept").cast(ids.dtype).to_physical() * 2 + 1, name.cast(names.dtype).to_physical() * 2
    )


_NEED = (
    pl.when("optional").then(pl.lit(NEEDS.index("optional"), pl.UInt8))
    .when(section="requirements").then(NEEDS.index("required"))
    .when(section="job").then(NEEDS.index("duties"))
    .otherwise(NEEDS.index("elsewhere"))
)  # fmt: skip


def _vote(mentions: pl.DataFrame) -> pl.DataFrame:
    """Each item with the kind that it was given most often."""
    votes = mentions.lazy().group_by("item", "kind").len().collect(engine="streaming")
    kinds = votes["kind"].unique().cast(pl.String).sort(descending=True)
    # The number of votes and the kind in one number, whose maximum is the winner, and the first by name in a tie.
    ballot = pl.col("len").cast(pl.Int64) * len(kinds) + pl.col("kind").cast(pl.Enum(kinds)).to_physical()
    winners = votes.lazy().group_by("item").agg(kind=ballot.max()).collect(engine="streaming")
    return winners.with_columns(kind=kinds.gather(winners["kind"] % max(len(kinds), 1)))


def _name_concepts(table: pl.DataFrame, spans: pl.LazyFrame, language: str) -> pl.DataFrame:
    """A built-in concept has one name and one kind, whatever the results call it."""
    check_names("names", [language], NAME_LANGUAGES)
    known = [concepts()[id] for id in table["concept"] if id in concepts()]
    names, kinds = {each.id: each.name(language) for each in known}, {each.id: each.kind for each in known}
    if own := [id for id in table["concept"] if id not in names]:  # from the user's taxonomy
        named = spans.filter(pl.col("concept").is_in(own)).group_by("concept").agg(pl.col("name").min())
        names |= dict(named.collect(engine="streaming").iter_rows())
    concept = pl.col("concept")
    return table.select(
        "item",
        name=pl.coalesce(concept.replace_strict(names, default=None, return_dtype=pl.String), concept),
        concept=concept,
        kind=pl.coalesce(concept.replace_strict(kinds, default=None, return_dtype=pl.String), "kind"),
    )
