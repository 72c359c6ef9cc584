"""The chapters that compare: groups with each other, and periods of time."""

import polars as pl

from jobsift.answers.columns import DATE
from jobsift.answers.dates import PERIODS
from jobsift.answers.ranking import rank, roll_up
from jobsift.answers.reporting.demand import KIND_TITLES
from jobsift.answers.reporting.parts import Chapter, Figure
from jobsift.answers.sample import Groups, Sample, counted
from jobsift.answers.tally import strongest
from jobsift.answers.terms import Terms
from jobsift.errors import InputError

_GROUPS, _GRID_SKILLS, _TRAITS = 8, 15, 5
_TREND_SKILLS, _MOST_PERIODS, _ADS_A_PERIOD = 6, 48, 10


def group_chapter(sample: Sample, skills: Terms, ranked: pl.DataFrame, by: str | None) -> Chapter | None:
    by = by or _default_split(sample)
    if not by:
        return None
    groups = sample.groups(by)
    named = groups.table.drop_nulls("group")
    shown = named.tail(_GROUPS) if groups.in_time else named.head(_GROUPS)
    lead = f"The ads by {by}: {counted(named.height, 'group')}"
    lead += f", of which {shown.height} are shown." if shown.height < named.height else "."
    lead += " Check length and sections first: a group whose ads were cut short seems to ask for less."
    if groups.has_employers and (shown["total_employers"] == 1).any():
        lead += " A group with one employer has no interval."

    indices = shown["index"]
    common = skills.only(pl.col("item").is_in(ranked["item"].head(_GRID_SKILLS).implode()))
    grid = _in_order(rank(common, groups, shown=indices, complete=True), ranked)
    kinds = roll_up(Terms(skills.table, strongest(skills.mentions, groups)), skills.table["kind"])
    mix = groups.describe(rank(kinds, groups, shown=indices, complete=True, per_ad=True).sort("index"))
    traits = groups.describe(rank(skills, groups, _TRAITS, indices, distinctive=True))
    figures = [
        Figure(
            "table",
            "The groups",
            "Ads counted, and the share of them that have each section",
            shown.drop("index"),
            wide=True,
        ),
        Figure(
            "grid", "The commonest skills in each group", "Share of the group's ads", groups.describe(grid), wide=True
        ),
        *(
            Figure("means", f"{KIND_TITLES[kind]} per ad", "The mean number of different ones", mix.filter(name=kind))
            for kind in ("soft", "tool")
        ),
        *(
            Figure(
                "traits",
                f"Typical of {group}",
                f"Share of its {counted(rows['total_ads'][0], 'ad')}, the clearest difference first",
                rows,
            )
            for (group,), rows in traits.group_by("group", maintain_order=True)
        ),
    ]
    return Chapter("groups", "Groups", lead, figures)


def _default_split(sample: Sample) -> str | None:
    """The first column that makes at least two groups of several ads."""
    for column in filter(None, ["occupation", sample.employer, "language"]):
        values = sample.columns.read(column).filter(sample.ads["left_out"].is_null()).drop_nulls()
        if (values.unique_counts() >= 3).sum() >= 2:
            return column
    return None


def _in_order(rows: pl.DataFrame, ranked: pl.DataFrame) -> pl.DataFrame:
    return ranked.select("item").join(rows.sort("index"), on="item", maintain_order="left_right")


def trend_chapter(sample: Sample, skills: Terms, ranked: pl.DataFrame, date: str | None) -> Chapter | None:
    column = date or sample.columns.find(DATE)
    if not column:
        return None
    try:
        periods = _periods(sample, column)
    except InputError as error:
        if date:
            raise
        return Chapter("trend", "Trend", f"No trend is shown, because {error}.")
    dated = periods.table.drop_nulls("group")
    if dated.height < 2:
        return Chapter("trend", "Trend", f"No trend is shown, because the dates in {column!r} span too short a time.")
    shown = dated.tail(_MOST_PERIODS)
    lead = f"By {column}, from {shown['group'][0]} to {shown['group'][-1]}."
    if undated := periods.ads.height - int(dated["total_ads"].sum()):
        lead += f" Left out: {counted(undated, 'ad')} without a readable date."
    lead += " A change may come from who advertised, as well as from what they want."
    common = skills.only(pl.col("item").is_in(ranked["item"].head(_TREND_SKILLS).implode()))
    rows = periods.describe(_in_order(rank(common, periods, shown=shown["index"], complete=True), ranked))
    figures = [
        Figure("trend", "The commonest skills over time", "Share of each period's ads", rows, wide=True),
        Figure("volume", "Ads in each period", "The denominators of the chart above", shown.drop("index"), wide=True),
    ]
    return Chapter("trend", "Trend", lead, figures)


def _periods(sample: Sample, column: str) -> Groups:
    """The period asked for, or else the shortest that has enough ads to give a share."""
    if column.rpartition(":")[2] in PERIODS and not sample.columns.find([column]):
        return sample.groups(column)
    chosen = None
    for period in PERIODS:
        labels, _ = sample.labels(f"{column}:{period}")
        sizes = labels.filter(sample.ads["left_out"].is_null()).drop_nulls().unique_counts()
        if chosen is None or len(sizes) > 1:
            chosen = labels
        if len(sizes) <= _MOST_PERIODS and sizes.sum() >= _ADS_A_PERIOD * len(sizes):
            break
    return Groups(sample, chosen, in_time=True)
