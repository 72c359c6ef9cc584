"""Words like "architecture", whose sense follows from the other skills of the ad."""

import tomllib
from importlib.resources import files

from jobsift.meaning.names.vocabulary import Concept, concepts

# One stray concept does not show an ad's field.
_FEWEST_CUES = 2

_TABLES = tomllib.loads((files(__package__) / "senses.toml").read_text(encoding="utf-8"))
FIELDS: dict[str, frozenset[str]] = {field: frozenset(cues.split()) for field, cues in _TABLES["fields"].items()}


def _with_cues(senses: dict[str, str]) -> list[tuple[str, frozenset[str]]]:
    return [
        (concept, frozenset().union(*(FIELDS[field] for field in fields.split()))) for concept, fields in senses.items()
    ]


# For each name, the ids of its concepts, each with the ids that speak for it.
SENSES = {
    name: cued for names, senses in _TABLES["senses"].items() for cued in [_with_cues(senses)] for name in names.split()
}


def sense(name: str, present: set[str | None]) -> Concept | None:
    """The sense that the ad's concepts speak for more than twice as often as for any other."""
    best, most, second = "", 0, 0
    for concept, cues in SENSES[name]:
        count = len(cues & present)
        if count > most:
            best, most, second = concept, count, most
        elif count > second:
            second = count
    return concepts()[best] if most >= _FEWEST_CUES and most > 2 * second else None
