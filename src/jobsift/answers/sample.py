"""The ads behind an answer: which of them count, what they weigh, who placed them, and their groups."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypedDict, Unpack

import numpy as np
import polars as pl

from jobsift.answers.columns import DATE, EMPLOYER, Columns, Where, matches, read_conditions, read_numbers
from jobsift.answers.dates import PERIODS, period_names, read_dates
from jobsift.answers.sources import Ads, open_results
from jobsift.answers.statistics import Design
from jobsift.corpus.stream import Observer, TextColumns
from jobsift.errors import InputError

SECTIONS = ("company", "job", "requirements", "offer")
COVERAGE = [f"has_{label}" for label in SECTIONS]
# Why an ad is left out, in the order in which it is asked.
_REASONS = {
    "unselected": "outside the filter",
    "errors": "with an error",
    "duplicates": "marked as duplicates",
    "unlabelled": "not analysed",
    "unweighted": "with no weight or weight 0",
}


class Selection(TypedDict, total=False):
    """The options that all questions share.

    Attributes:
        language: Count only the ads in this language.
        where: Conditions such as "sector=Software" and "date>=2025-01-01", or a mapping from column to value(s).
        weight: The column with each ad's weight.
        employer: The column to cluster by. It is found if it has a usual name; "none" takes ads as independent.
        text: For raw ads, the column or columns that hold the ad.
        encoding: For raw ads, the files' encoding.
        observer: For raw ads, follows the analysis.
    """

    language: str | None
    where: Where | None
    weight: str | None
    employer: str | None
    text: TextColumns
    encoding: str | None
    observer: Observer | None


@contextmanager
def open_sample(ads: Ads, **selection: Unpack[Selection]) -> Iterator["Sample"]:
    if unknown := selection.keys() - Selection.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    with open_results(ads, selection.get("text"), selection.get("encoding"), selection.get("observer")) as results:
        yield Sample(results, selection)


class Sample:
    """`ads` has a row for each record, and `left_out` there is null for those in the denominator."""

    def __init__(self, results: pl.LazyFrame, selection: Selection) -> None:
        self.results = results.drop("row", strict=False).with_row_index("row")
        self.columns = Columns(results)
        self.weight = selection.get("weight")
        employer = selection.get("employer") or self.columns.find(EMPLOYER)
        self.employer = None if employer == "none" else employer
        with ThreadPoolExecutor(1) as pool:
            employers = pool.submit(self._employers)  # keeps only one core busy
            ads = _describe(self.results)
            if not ads.height:
                raise InputError("there are no ads")
            ads = ads.with_columns(weight=self._weights(), employer=employers.result())
        conditions = read_conditions(selection.get("where") or ())
        self.filters = [str(condition) for condition in conditions]
        selected = pl.lit(matches(self.columns, conditions) if conditions else True)
        if language := selection.get("language"):
            selected &= pl.col("language").eq(language.lower()).fill_null(pl.col("failed"))  # its language is unknown
            self.filters.append(f"language = {language}")
        causes = [~selected, pl.col("failed"), pl.col("repeated"), pl.col("unlabelled"), pl.col("weight") == 0]
        reasons = (pl.when(cause).then(pl.lit(name)) for name, cause in zip(_REASONS, causes, strict=True))
        self.ads = ads.with_columns(left_out=pl.coalesce(reasons).cast(pl.Enum(list(_REASONS))))
        self.counted = self.ads.filter(pl.col("left_out").is_null())
        if not self.counted.height:
            errors = self.errors()
            cause = f" The first error: {errors[0]}" if len(errors) else ""
            raise InputError(f"no ad is left to count. {self._denominator()}{cause}")

    def _weights(self) -> pl.Series | float:
        if not self.weight:
            return 1.0
        values = self.columns.read(self.weight)
        weights = read_numbers(values)
        if len(wrong := values.filter((weights < 0).fill_null(True)).drop_nulls()):
            raise InputError(f"a weight must be a number from 0 up, such as 1.5, got {wrong[0]!r} in {values.name!r}")
        return weights.fill_null(0)

    def _employers(self) -> pl.Expr:
        """A number for each employer. Spellings that differ only in case, spaces or punctuation are one employer."""
        if not self.employer:
            return pl.lit(None, pl.UInt32)
        names = self.columns.read(self.employer)
        distinct = names.unique()
        numbers = distinct.str.to_lowercase().str.replace_all(r"[\s.,]+", "").replace("", None).rank("dense")
        return pl.lit(names.replace_strict(distinct, numbers, return_dtype=pl.UInt32))

    def labels(self, by: str) -> tuple[pl.Series, bool]:
        """Each record's group, and whether the groups are periods of time."""
        column, _, period = by.rpartition(":")
        if period not in PERIODS or self.columns.find([by]):
            labels = self.columns.read(by)
            if labels.null_count() == len(labels):
                hint = ": analyse them with --taxonomy" if by.startswith(("occupation", "isco")) else ""
                raise InputError(f"no ad has a value for {by!r}{hint}")
            if self.employer and labels.name == self.columns.resolve(self.employer):  # one spelling for each
                labels = (
                    self.ads.select("employer", label=labels).select(pl.first("label").over("employer")).to_series()
                )
            return labels, False
        if not (column := column or self.columns.find(DATE) or ""):
            raise InputError(
                f"name the date column, as in COLUMN:{period}; the ads have {', '.join(self.columns.names)}"
            )
        values = self.columns.read(column)
        dates = read_dates(values)
        if dates.null_count() == len(dates):
            raise InputError(
                f"the column {column!r} must hold dates such as 2025-01-31, got {values.drop_nulls().first()!r}"
            )
        return period_names(dates, period), True

    def groups(self, by: str | None = None) -> "Groups":
        return Groups(self, *self.labels(by)) if by else Groups(self)

    def notes(self) -> list[str]:
        """What a reader must know about the denominator and the intervals."""
        notes = [self._denominator()]
        if not self.ads["repeated"].any():
            notes.append("No ad is marked as a duplicate. To leave reposts out, analyse with --duplicates.")
        if self.weight:
            notes.append(f"Shares are weighted by {self.weight!r}; the numbers of ads are not.")
        if not self.employer:
            notes.append(
                "The 95% intervals take ads as independent, and are too narrow if employers reuse their text: "
                "name the employer's column with --employer."
            )
            return notes
        employers, nameless = self.counted["employer"].drop_nulls().n_unique(), self.counted["employer"].null_count()
        notes.append(f"The 95% intervals are clustered by {self.employer!r} ({counted(employers, 'employer')}).")
        if nameless:
            notes[-1] += (
                f" Each ad without one ({nameless:,}) is a cluster of its own, and is not counted as an employer."
            )
        return notes

    def left_out(self) -> dict[str, int]:
        """The number of ads left out for each reason. Errors and duplicates are always stated."""
        counts = {name: int((self.ads["left_out"] == name).sum()) for name in _REASONS}
        return {_REASONS[name]: count for name, count in counts.items() if count or name in ("errors", "duplicates")}

    def errors(self) -> pl.Series:
        """The messages of the ads that were left out for an error."""
        return self.results.select("error").collect().to_series().filter(self.ads["left_out"] == "errors")

    def _denominator(self) -> str:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in self.left_out().items())
        return f"Counted {self.counted.height:,} of {counted(self.ads.height, 'ad')}. Left out: {reasons}."


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _describe(results: pl.LazyFrame) -> pl.DataFrame:
    """What is known of each ad without its text, which may be missing and is slow to read."""
    sections = pl.col("sections").list
    labels = sections.eval(pl.element().struct["label"])
    return results.select(
        "row",
        "language",
        failed=pl.col("error").is_not_null(),
        repeated=pl.col("duplicate_of").is_not_null(),
        unlabelled=pl.col("skills").list.eval(pl.element().struct["optional"]).is_null(),
        length=sections.eval(pl.element().struct["end"]).list.max(),
        **{f"has_{label}": labels.list.contains(label) for label in SECTIONS},
    ).collect(engine="streaming")


class Groups:
    """The counted ads in order of group and cluster. An ad's index in that order is its place.

    `table` has a row for each group: periods in order of time, other groups by size, and the ads without a value last.
    """

    def __init__(self, sample: Sample, labels: pl.Series | None = None, in_time: bool = False) -> None:
        self.is_split, self.in_time, self.has_employers = labels is not None, in_time, bool(sample.employer)
        ads = sample.ads.with_columns(group=pl.lit(None, pl.String) if labels is None else labels)
        self.table = self._summarize(ads)
        indices = self.table.select("group", "index")
        self.ads = (
            ads.filter(pl.col("left_out").is_null())
            .join(indices, on="group", nulls_equal=True)
            .sort("index", "employer", "row")
        )
        opens = (pl.col("index").diff() != 0) | (pl.col("employer") != pl.col("employer").shift())
        starts = self.ads.select(opens.fill_null(True)).to_series().to_numpy()
        self.weights = self.ads["weight"].to_numpy()
        self.clusters = np.cumsum(starts, dtype=np.int32) - 1
        self.cluster_groups = self.ads["index"].to_numpy()[starts]
        self.named_clusters = self.ads["employer"].is_not_null().to_numpy()[starts]
        self.design = Design(self.weights, self.clusters, self.cluster_groups)
        self.places = np.full(sample.ads.height, -1, np.int32)
        self.places[self.ads["row"].to_numpy()] = np.arange(self.ads.height)

    def _summarize(self, ads: pl.DataFrame) -> pl.DataFrame:
        kept = ads.filter(pl.col("left_out").is_null()).group_by("group").agg(
            total_ads=pl.len(),
            total_employers=self.count_employers(),
            median_length=pl.col("length").median(),
            **{name: pl.col(name).mean() for name in COVERAGE},
        )  # fmt: skip
        lost = ads.group_by("group").agg(
            (pl.col("left_out") == name).sum().alias(name) for name in ("errors", "duplicates")
        )
        size = [] if self.in_time else [-pl.col("total_ads").cast(pl.Int64)]
        table = kept.join(lost, on="group", nulls_equal=True).sort(pl.col("group").is_null(), *size, "group")
        return table.with_row_index("index")

    def count_employers(self) -> pl.Expr:
        return pl.col("employer").drop_nulls().n_unique() if self.has_employers else pl.lit(None, pl.UInt32)

    def describe(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Rows that have a group's `index`, with its name in front and its denominator behind instead."""
        rows = rows.join(self.table, on="index", how="left", maintain_order="left").drop("index")
        return rows.select("group", pl.exclude("group")) if self.is_split else rows.drop("group")
