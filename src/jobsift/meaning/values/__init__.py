"""Numbers for pay and experience, levels for languages and qualifications, and what an ad denies."""

from jobsift.ad import Ad
from jobsift.meaning.values import figures
from jobsift.meaning.values.denials import drop_denied
from jobsift.meaning.values.experience import parse_experience
from jobsift.meaning.values.levels import qualification_level, set_language_levels
from jobsift.meaning.values.salary import parse_salary
from jobsift.meaning.values.summary import EDUCATION_LEVELS, Summary, summarize

__all__ = ["EDUCATION_LEVELS", "Summary", "read_values", "summarize"]

_PARSERS = {"salary": (figures.SALARY, parse_salary), "experience": (figures.EXPERIENCE, parse_experience)}
_REACH = 60  # characters of context on each side
_LONGEST = 300  # a longer span is a labelling fault, not a figure


def read_values(ad: Ad) -> None:
    """Drop the spans that the ad denies, and set each fact's `value` and each skill's `level`, in place."""
    text = ad.text or ""
    drop_denied(ad)
    for fact in ad.facts or ():
        if fact.kind in _PARSERS and len(fact.text) <= _LONGEST:
            pattern, parse = _PARSERS[fact.kind]
            start, end = figures.whole_figure(pattern, text, fact.start, fact.end)
            if start < fact.start and any(start < skill.end <= fact.start for skill in ad.skills or ()):
                start = fact.start  # "Python 3 - 5 years"
            fact.value = parse(text[start:end], _lead_in(text, start), text[end : end + _REACH].partition("\n")[0])
    languages = []
    for skill in ad.skills or ():
        if skill.kind == "qualification":
            skill.level = qualification_level(skill.text[:_LONGEST], text[skill.end : skill.end + _REACH])
        elif skill.kind == "language":
            languages.append(skill)
    if languages:
        set_language_levels(text, languages)


def _lead_in(text: str, start: int) -> str:
    """The line up to `start`, or the label on the line above: "Annual salary:"."""
    above, _, line = text[max(start - _REACH, 0) : start].rpartition("\n")
    if line.strip(" *") or not above.rstrip(" *\r\n").endswith(":"):
        return line
    return above.rstrip().rpartition("\n")[2]
