"""What a report is made of."""

from dataclasses import dataclass, field

import polars as pl

_LONGEST_LABEL = 120


@dataclass
class Figure:
    """Numbers and how to show them: as a "table", as a "grid" of shares, or as a chart that report.js draws."""

    form: str
    title: str
    caption: str
    rows: pl.DataFrame
    wide: bool = False

    def __post_init__(self) -> None:
        # A column of whole ads is a valid --by, and must not blow up the file.
        labels = pl.selectors.string()
        cut = pl.when(labels.str.len_chars() > _LONGEST_LABEL).then(labels.str.head(_LONGEST_LABEL) + "…")
        self.rows = self.rows.drop("item", strict=False).with_columns(cut.otherwise(labels))


@dataclass
class Chapter:
    id: str
    title: str
    lead: str
    figures: list[Figure] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.figures = [figure for figure in self.figures if figure.rows.height]


def percent(share: float) -> str:
    """No more digits than a reader needs, and never 0% or 100% for what is not."""
    digits = 1 if 0 < share < 0.0995 or 0.995 <= share < 1 else 0
    return "<0.1%" if 0 < share < 0.0005 else f"{100 * share + 1e-9:.{digits}f}%"  # a half rounds up
