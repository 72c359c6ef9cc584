"""An ad-by-skill table of 0 and 1, for regressions."""

import re
from typing import Unpack

import numpy as np
import polars as pl

from jobsift.answers.ranking import Question, rank
from jobsift.answers.sample import COVERAGE, Sample, Selection, open_sample
from jobsift.answers.sources import Ads
from jobsift.answers.terms import Names
from jobsift.errors import InputError

DEFAULT_COLUMNS = 100
MAX_CELLS = 1_000_000_000


def skill_matrix(
    ads: Ads,
    *,
    by: str | None = None,
    kind: Names = None,
    section: Names = None,
    need: Names = None,
    skill: Names = None,
    rollup: str | None = None,
    limit: int = DEFAULT_COLUMNS,
    **selection: Unpack[Selection],
) -> pl.DataFrame:
    """A row for each counted ad, also one without skills, and a 0/1 column for the `limit` commonest skills.

    The arguments are those of `top`; `by` adds the ad's group as a column.
    """
    with open_sample(ads, **selection) as sample:
        question = Question(kind=kind, section=section, need=need, skill=skill, rollup=rollup)
        return build_matrix(sample, question, by, limit)


def build_matrix(sample: Sample, question: Question, by: str | None, limit: int) -> pl.DataFrame:
    everyone = sample.groups()
    terms = question.terms(sample, everyone)
    chosen = rank(terms, everyone, limit, complete=bool(question.skill))
    if chosen.height * sample.counted.height > MAX_CELLS:
        raise InputError(
            f"the table would have {sample.counted.height:,} rows and {chosen.height:,} columns, and the limit is "
            f"{MAX_CELLS:,} cells: ask for fewer skills (--limit)"
        )
    table = sample.ads.select(
        sample.results.select("id").collect().to_series(),
        "language",
        *([sample.labels(by)[0].alias("group")] if by else []),
        *([sample.columns.read(sample.employer).alias("employer")] if sample.employer else []),
        *(["weight"] if sample.weight else []),
        "length",
        pl.col(COVERAGE).cast(pl.Int8),
    )
    cells = np.zeros((chosen.height, table.height), np.int8)
    mentions = terms.mentions.join(chosen.select("item").with_row_index("column"), on="item")
    cells[mentions["column"].to_numpy(), mentions["row"].to_numpy()] = 1
    flags = map(pl.Series, _column_names(chosen, question.rollup), cells)
    return table.with_columns(flags).filter(sample.ads["left_out"].is_null())


def _column_names(terms: pl.DataFrame, rollup: str | None) -> list[str]:
    """Names that R and Stata take as they are, such as tool_python."""
    names: dict[str, None] = {}
    for term in terms.iter_rows(named=True):
        words = f"{rollup or term['kind']} {term.get('concept') or term['name']}".lower()
        name = stem = re.sub(r"\W+", "_", words).strip("_")
        number = 1
        while name in names:
            name = f"{stem}_{(number := number + 1)}"
        names[name] = None
    return list(names)
