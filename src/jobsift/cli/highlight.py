"""An analysed ad as a terminal shows it: coloured sections, marked spans, and a list of what was found."""

from collections import defaultdict
from typing import TYPE_CHECKING

from jobsift.cli.terminal import SECTION_COLOURS, safe, safe_line

if TYPE_CHECKING:
    from rich.text import Text

    from jobsift.ad import Ad, Fact, Skill

_SKILL_STYLE = "bold reverse"
_FACT_STYLE = "bold underline"


def highlight(ad: "Ad", text: bool = True) -> "Text":
    from rich.text import Text

    shown = Text()
    notes = [ad.id, ad.language, ad.duplicate_of and f"duplicate of {ad.duplicate_of}"]
    shown.append(f"== {safe_line(', '.join(filter(None, notes)))} ==\n", "bold")
    if ad.error:
        shown.append(f"error: {safe_line(ad.error)}\n", "red")
        return shown
    if text:
        _add_text(shown, ad)
    _add_findings(shown, ad)
    return shown


def _add_text(shown: "Text", ad: "Ad") -> None:
    text = ad.text or ""
    marks = sorted(
        [(skill.start, skill.end, _SKILL_STYLE) for skill in ad.skills or ()]
        + [(fact.start, fact.end, _FACT_STYLE) for fact in ad.facts or ()],
        reverse=True,
    )
    # Each section is shown up to the start of the next, so that no text is left out.
    labels = [section.label for section in ad.sections or ()] or [""]
    ends = [*(section.start for section in (ad.sections or ())[1:]), len(text)]
    position = 0
    for label, end in zip(labels, ends, strict=True):
        colour = SECTION_COLOURS.get(label, "default")
        if label:
            shown.append(f"[{safe_line(label)}]\n", f"bold {colour}")
        while marks and marks[-1][0] < end:
            start, stop, style = marks.pop()
            shown.append(safe(text[position:start]), colour)
            shown.append(safe(text[max(start, position) : stop]), f"{style} {colour}")
            position = max(position, stop)
        shown.append(f"{safe(text[position:end]).rstrip()}\n\n", colour)
        position = max(position, end)


def _add_findings(shown: "Text", ad: "Ad") -> None:
    kinds: dict[str, dict[str, None]] = defaultdict(dict)
    for span in [*(ad.facts or ()), *(ad.skills or ())]:
        kinds[safe_line(span.kind)][_describe(span)] = None
    width = max(map(len, kinds), default=0) + 2
    for kind, found in kinds.items():
        shown.append(kind.ljust(width), "bold")
        shown.append(f"{' · '.join(found)}\n")


def _describe(span: "Skill | Fact") -> str:
    return safe_line(span.text) + (" (optional)" if span.optional else "")
