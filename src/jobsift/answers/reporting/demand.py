"""The chapters on skills and benefits."""

import polars as pl

from jobsift.ad import SKILL_KINDS
from jobsift.answers.ranking import rank
from jobsift.answers.reporting.parts import Chapter, Figure, percent
from jobsift.answers.sample import Groups, counted
from jobsift.answers.tally import NEEDS
from jobsift.answers.terms import Terms

KIND_TITLES = {
    "tool": "Tools",
    "hard": "Knowledge and methods",
    "soft": "Personal and social skills",
    "language": "Languages",
    "qualification": "Qualifications",
}
_BARS, _COMMON, _FEWEST_ADS = 10, 100, 4


def skill_chapters(skills: Terms, ranked: pl.DataFrame, everyone: Groups) -> list[Chapter]:
    """`ranked` has all skills in order of their share."""
    if not ranked.height:
        return [Chapter("skills", "Skills", "No ad names a skill.")]
    base = f"Share of all {counted(everyone.ads.height, 'ad')}"
    figures = [Figure("shares", "All skills", base, everyone.describe(ranked.head(_BARS)))]
    for kind in dict.fromkeys([*SKILL_KINDS, *ranked["kind"].unique().sort()]):
        rows = everyone.describe(ranked.filter(kind=kind).head(_BARS))
        figures.append(Figure("shares", KIND_TITLES.get(kind, kind), base, rows))
    first = ranked.row(0, named=True)
    lead = (
        f"Named most often: {first['name']}, in {percent(first['share'])} of the ads, and required in "
        f"{percent(first['required'])}. An ad counts once for each skill."
    )
    return [Chapter("skills", "Skills", lead, figures), _required_against_optional(skills, everyone)]


def _required_against_optional(skills: Terms, everyone: Groups) -> Chapter:
    asking = Terms(skills.table, skills.mentions.filter(pl.col("need") <= NEEDS.index("optional")))
    common = rank(asking, everyone, _COMMON).drop("duties", "elsewhere")
    common = everyone.describe(common.with_columns(optional_part=pl.col("optional") / pl.col("share")))
    firm = common.sort(-pl.col("required").round(9), maintain_order=True).head(_BARS)
    loose = common.filter(pl.col("optional") > 0, pl.col("ads") >= _FEWEST_ADS)
    loose = loose.sort(-pl.col("optional_part").round(9), maintain_order=True)
    return Chapter(
        "required",
        "Required or optional",
        f"Among the {counted(common.height, 'skill')} asked for most: what ads insist on, and what they call “a plus”.",
        [
            Figure("split", "Most often required", f"Share of all {counted(everyone.ads.height, 'ad')}", firm),
            Figure("parts", "Most readily optional", "Share of the ads that ask for the skill", loose.head(_BARS)),
        ],
    )


def benefit_chapter(benefits: Terms, everyone: Groups) -> Chapter:
    rows = everyone.describe(rank(benefits, everyone, limit=15).drop(NEEDS))
    if not rows.height:
        return Chapter("benefits", "Benefits", "No ad names a benefit.")
    lead = f"Offered most often: {rows['name'][0]}, in {percent(rows['share'][0])} of the ads."
    if (coverage := rows["has_offer"][0]) is not None and coverage < 1:
        lead += f" Only {percent(coverage)} of the ads have an offer section;"
        lead += " the others may have lost it when they were collected."
    base = f"Share of all {counted(everyone.ads.height, 'ad')}"
    return Chapter("benefits", "Benefits", lead, [Figure("shares", "Benefits offered", base, rows, wide=True)])
