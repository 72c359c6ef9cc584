"""A taxonomy, ready to link ads."""

from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path

from jobsift.ad import Ad, Occupation, Skill
from jobsift.meaning.taxonomy.cache import cached, rules_version
from jobsift.meaning.taxonomy.finder import Finder, Spellings
from jobsift.meaning.taxonomy.occupations import OccupationIndex, OccupationLinker
from jobsift.meaning.taxonomy.skills import SkillIndex, SkillLinker
from jobsift.meaning.taxonomy.sources import Entry, Source
from jobsift.meaning.taxonomy.wording import listed

_TITLE_COLUMNS = listed("titles", "columns")
# A first line is taken for the title only if it is little else.
_FIRST_LINE_SCORE = 0.7


class Taxonomy:
    """Sets the `uri`, `label` and `group` of an ad's skills, and its `occupation`, in place."""

    def __init__(self, path: str | PathLike[str]) -> None:
        source = Source(Path(path))
        self.name, self.is_esco = source.name, source.is_esco
        key = f"{source.name}-{rules_version()}"
        skills = cached(f"{key}-skills", SkillIndex, lambda: SkillIndex.build(source.skills(), source.is_esco))
        self.skills = SkillLinker(skills, source.is_esco)
        self.occupations = OccupationLinker(
            cached(f"{key}-occupations", OccupationIndex, lambda: OccupationIndex.build(source.occupations()))
        )
        self._finder = None
        if not source.is_esco:
            spellings = cached(f"{key}-spellings", Spellings, lambda: Spellings.build(source.skills()))
            self._finder = Finder(spellings, skills.exact)

    def __call__(self, ads: Sequence[Ad]) -> None:
        entries = self.skills.index.entries
        for ad in ads:
            for skill in ad.skills or () if entries else ():
                self._link(skill)
            if self._finder and ad.skills is not None:
                for skill, place in self._finder(ad):
                    self._apply(skill, entries[place])
            if self.occupations.entries:
                ad.occupation = next(self._occupations(ad), None)

    def _link(self, skill: Skill) -> None:
        # The name has a dangling compound completed, but a user's own entry is known by its spelling.
        link = None if self.is_esco else self.skills.link(skill.text, None, "tool")
        if link := link or self.skills.link(skill.name or skill.text, skill.concept, skill.kind):
            self._apply(skill, self.skills.index.entries[link.place])
        elif self.is_esco:
            skill.uri = None  # this edition lacks it

    def _apply(self, skill: Skill, entry: Entry) -> None:
        skill.uri, skill.label, skill.group = entry.uri, entry.name, entry.group
        if not self.is_esco:
            skill.name, skill.concept, skill.kind = entry.name, entry.uri, entry.kind or skill.kind

    def _occupations(self, ad: Ad) -> Iterator[Occupation]:
        for title, least in titles(ad):
            if (link := self.occupations.link(title)) and link[1] >= least:
                yield Occupation(uri=link[0].uri, label=link[0].name, isco=link[0].group, score=round(link[1], 3))


def titles(ad: Ad) -> Iterator[tuple[str, float]]:
    """What may be the ad's title, the surest first, each with the score that it needs."""
    columns = {name.strip().lower().replace(" ", "_").replace("-", "_"): value for name, value in ad.meta.items()}
    yield from ((title, 0) for name in _TITLE_COLUMNS if isinstance(title := columns.get(name), str))
    yield from ((fact.text, 0) for fact in ad.facts or () if fact.kind == "title")
    yield (ad.text or "")[:200].lstrip().partition("\n")[0], _FIRST_LINE_SCORE
