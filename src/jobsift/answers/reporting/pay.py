"""The chapter on pay and experience."""

import math
from collections.abc import Iterator
from itertools import pairwise

import msgspec
import numpy as np
import polars as pl

from jobsift.ad import Ad
from jobsift.answers.ranking import rank
from jobsift.answers.reporting.parts import Chapter, Figure
from jobsift.answers.sample import Groups, Sample, counted
from jobsift.answers.statistics import Floats, quantiles
from jobsift.answers.tally import NEEDS
from jobsift.answers.terms import Terms
from jobsift.meaning.values import summarize

_VALUES = pl.Schema(
    {"row": pl.UInt32, "currency": pl.String, "period": pl.String, "grade": pl.String}
    | dict.fromkeys(["low", "high", "years"], pl.Float64)
)
_YEARS = {
    0: "under 1 year", 1: "1 year", 2: "2 years", 3: "3 years", 4: "4 years", 5: "5 years", 6: "6 to 9 years",
    10: "10 years or more",
}  # fmt: skip
_CHARTS, _FEWEST_ADS, _BINS = 5, 8, 12


def pay_chapter(sample: Sample, everyone: Groups) -> Chapter:
    values = pl.concat([_VALUES.to_frame(), *_read_values(sample)])
    values = everyone.ads.select("row", "weight", "employer").join(values, on="row")
    amounts = values.with_columns(amount=pl.mean_horizontal("low", "high")).drop_nulls("amount")
    clear = amounts.drop_nulls(["currency", "period"])
    units = sorted(clear.partition_by("currency", "period"), key=lambda ads: (-ads.height, _unit(ads)))
    grades = values.filter(pl.col("grade").is_not_null(), pl.col("low").is_null(), pl.col("high").is_null()).height
    lead = f"{clear.height:,} of {counted(everyone.ads.height, 'ad')} state pay with its currency and period."
    if unclear := amounts.height - clear.height:
        lead += f" Not shown: {unclear:,} with an amount that lacks one of the two."
    if grades:
        lead += f" With only a pay grade: {grades:,}."
    if units:
        lead += " A range counts as its middle. Currencies and periods are never mixed or converted."
    overview = pl.DataFrame([_quartiles(ads, everyone) for ads in units[:20]])
    histograms = [_histogram(ads) for ads in units[:_CHARTS] if ads.height >= _FEWEST_ADS]
    table = Figure("table", "Pay", "Among the ads that state it in each unit", overview, wide=True)
    return Chapter("pay", "Pay and experience", lead, [table, *histograms, _experience(values, everyone)])


def _read_values(sample: Sample) -> Iterator[pl.DataFrame]:
    """Each ad's pay and years, by the same rules as in the table with one row an ad."""
    facts = pl.col("facts").list.filter(pl.element().struct["kind"].is_in(["salary", "experience"]))
    ads = sample.results.select("row", facts).filter(pl.col("facts").list.len() > 0)
    decoder = msgspec.json.Decoder(Ad)
    for batch in ads.collect_batches(chunk_size=10_000):
        summaries = map(summarize, decoder.decode_lines(batch.write_ndjson()))
        rows = [
            (row, ad.salary_currency, ad.salary_period, ad.salary_grade, ad.salary_min, ad.salary_max, ad.min_years)
            for row, ad in zip(batch["row"], summaries, strict=True)
        ]
        yield pl.DataFrame(rows, _VALUES, orient="row")


def _unit(ads: pl.DataFrame) -> str:
    return f"{ads['currency'][0]} per {ads['period'][0]}"


def _quartiles(ads: pl.DataFrame, everyone: Groups) -> dict[str, object]:
    low, median, high = quantiles(ads["amount"].to_numpy(), ads["weight"].to_numpy(), [0.25, 0.5, 0.75])
    return {
        "unit": _unit(ads),
        "median": median,
        "lower_quartile": low,
        "upper_quartile": high,
        "ads": ads.height,
        "employers": ads.select(everyone.count_employers()).item(),
    }


def _histogram(ads: pl.DataFrame) -> Figure:
    amounts, weights = ads["amount"].to_numpy(), ads["weight"].to_numpy()
    lower, upper = quantiles(amounts, weights, [0.25, 0.75])
    usual = amounts.clip(lower - 2 * (upper - lower), upper + 2 * (upper - lower))  # one typo must not set the scale
    edges = _round_edges(usual.min(), usual.max())
    bins = np.searchsorted(edges, amounts, "right")
    names = [
        f"under {edges[0]:,.10g}",
        *(f"{low:,.10g} to under {high:,.10g}" for low, high in pairwise(edges)),
        f"{edges[-1]:,.10g} or more",
    ]
    rows = pl.DataFrame(
        {
            "name": names,
            "from": [None, *edges.tolist()],
            "below": [*edges.tolist(), None],
            "ads": np.bincount(bins, minlength=len(names)),
            "share": np.bincount(bins, weights, len(names)) / weights.sum(),
        }
    ).filter(pl.col("from").is_not_null() & pl.col("below").is_not_null() | (pl.col("ads") > 0))
    caption = f"Share of the {counted(ads.height, 'ad')} that state pay in this unit"
    return Figure(
        "histogram", f"Pay in {_unit(ads)}", caption, rows.with_columns(unit=pl.lit(_unit(ads)), total_ads=ads.height)
    )


def _round_edges(low: float, high: float) -> Floats:
    rough = max(high - low, high / 10, 1) / _BINS
    power = 10 ** math.floor(math.log10(rough))
    step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
    edges: Floats = np.arange(low // step, high // step + 2) * step
    return edges.round(6)


def _experience(values: pl.DataFrame, everyone: Groups) -> Figure:
    stated = values.filter(pl.col("years") >= 0)
    items = pl.Series(list(_YEARS), dtype=pl.Float64).search_sorted(stated["years"], "right") - 1
    table = pl.DataFrame({"name": list(_YEARS.values())}).with_row_index("item")
    rows = rank(Terms.plain(table, stated.with_columns(item=items)), everyone, complete=bool(stated.height))
    caption = f"Share of all {counted(everyone.ads.height, 'ad')}; {stated.height:,} require a number of years"
    return Figure("shares", "Least experience required", caption, everyone.describe(rows.sort("item").drop(NEEDS)))
