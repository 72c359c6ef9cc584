"""Finds the concept that a phrase names. Every word must be accounted for: a wrong merge is worse than none."""

import re
from functools import cache

from jobsift.ad import SKILL_KINDS
from jobsift.meaning.names.spelling import stem
from jobsift.meaning.names.vocabulary import Concept, Index
from jobsift.meaning.names.words import table

# The kinds of concept that a span of each kind may name, best first. The tagger confuses neighbouring kinds, but
# "Ausbildung" as a task is no qualification, and "flexibility" on offer is no trait.
_KINDS = {
    "tool": ("tool", "hard"),
    "hard": ("hard", "soft", "language", "tool"),
    "soft": ("soft", "hard", "language"),
    "language": ("language",),
    "qualification": ("qualification", "hard", "language"),
    "benefit": ("benefit",),
}
_ANY_SKILL = ("hard", "tool", "soft", "language", "qualification")
_VERSION = re.compile(r"(?<=[a-z+#]{3}) ?v?(?:\d\d?(?:\.[\dx]+)*|20\d\d)\+?$")


def _kinds_by_stem(name: str) -> dict[str, frozenset[str]]:
    """For each stem in a table of word lists, the kinds that list it."""
    kinds: dict[str, frozenset[str]] = {}
    for kind, words in table(name).items():
        for key in map(stem, words):
            kinds[key] = kinds.get(key, frozenset()).union(SKILL_KINDS if kind == "skill" else [kind])
    return kinds


def _actions() -> dict[str, tuple[str, ...]]:
    """For each verb's stem, the stems of its nouns."""
    nouns: dict[str, tuple[str, ...]] = {}
    for noun, verbs in table("actions").items():
        for key in set(map(stem, verbs)):
            nouns[key] = (*nouns.get(key, ()), stem(noun))
    return nouns


_BEFORE = _kinds_by_stem("before")
_AFTER = _kinds_by_stem("after")
_GLUED = tuple(sorted(table("spelling")["glued"], key=len, reverse=True))
_GLUED_END = min(map(len, _GLUED))
_GLUED_ENDS = frozenset(carrier[-_GLUED_END:] for carrier in _GLUED)  # a quick test before the slow one
_ONLY_AS = _kinds_by_stem("only_as")
_PHRASES = table("phrases")
_LINKS = frozenset(map(stem, _PHRASES["links"]))
_JOINTS = ("", *_PHRASES["joints"])
_ACTIONS = _actions()
_PLAIN_BEFORE = frozenset(table("before")["skill"])
_PLAIN_AFTER = frozenset(table("after")["skill"])


def match(index: Index, words: list[str], kind: str) -> Concept | None:
    """The concept of a span's tidy words: as they stand, or else without inflection, carriers or version."""
    kinds, first = _KINDS.get(kind, _ANY_SKILL), stem(words[0])
    if first in _ONLY_AS and kind in _KINDS and (len(words) == 1 or stem(words[1]) in _AFTER):
        kinds = _unreserved(kind, _ONLY_AS[first])
    joined, last = "".join(words), words[-1]
    if (found := index.exact.get(joined)) and (concept := _pick(found, kinds)):
        return concept
    stems = [*map(stem, words)]
    if not stems[-1]:  # at the end, "a" is no article: "Hepatitis A"
        return None
    if concept := _match_stems(index, [*filter(None, stems)] if "" in stems else stems, kinds):
        return concept
    # The vocabulary may have "Software-Architekturen" as one word, whose first half keeps its ending.
    if len(words) > 1 and (found := index.loose.get(joined.removesuffix(last) + stems[-1])):
        return _pick(found, kinds)
    if last[-_GLUED_END:] in _GLUED_ENDS and (parts := _unglue(last)):
        return match(index, [*words[:-1], *parts], kind)
    if last[-1] in "0123456789+x" and "tool" in kinds:
        found = index.exact.get(_VERSION.sub("", " ".join(words)).replace(" ", ""))
        return _pick(found, ("tool",)) if found else None
    return None


def match_exactly(index: Index, words: list[str], kind: str) -> Concept | None:
    found = index.exact.get("".join(words))
    return _pick(found, _KINDS.get(kind, _ANY_SKILL)) if found else None


def without_carriers(words: list[str]) -> list[str]:
    """The words of an unknown skill, without those like "knowledge of" that never change what it is."""
    if words[-1][-_GLUED_END:] in _GLUED_ENDS and (parts := _unglue(words[-1])) and parts[1] in _PLAIN_AFTER:
        words = [*words[:-1], parts[0]]
    while len(words) > 1 and words[-1] in _PLAIN_AFTER:
        words = words[:-1]
    while len(words) > 1 and words[0] in _PLAIN_BEFORE:
        words = words[1:]
    return words


def _match_stems(index: Index, stems: list[str], kinds: tuple[str, ...], from_end: bool = True) -> Concept | None:
    """Peel off one carrier at a time, from the end and then from the start, so that each stretch is tried once."""
    if (found := index.loose.get("".join(stems))) and (concept := _pick(found, kinds)):
        return concept
    if len(stems) == 1:
        return None
    first, last = stems[0], stems[-1]
    if (first in _ACTIONS or last in _ACTIONS or stems[1] in _LINKS) and (found := _find_turned(index, stems)):
        return _pick(found, kinds)
    if from_end and last in _AFTER and (concept := _match_stems(index, stems[:-1], _among(kinds, _AFTER[last]))):
        return concept
    if first in _BEFORE:
        return _match_stems(index, stems[1:], _among(kinds, _BEFORE[first]), from_end=False)
    if "benefit" in kinds and not first[0].isalpha():  # an amount: "30 Tage Urlaub", "€500 learning budget"
        return _match_stems(index, stems[1:], kinds, from_end=False)
    return None


def _find_turned(index: Index, stems: list[str]) -> tuple[Concept, ...] | None:
    """Read "managing projects" as "project management", and "Betreuung von Kunden" as "Kundenbetreuung"."""
    first, last = stems[0], stems[-1]
    if stems[1] in _LINKS:
        subject, actions = "".join(stems[2:]), (first, *_ACTIONS.get(first, ()))
    elif first in _ACTIONS:
        subject, actions = "".join(stems[1:]), _ACTIONS[first]
    else:
        subject, actions = "".join(stems[:-1]), _ACTIONS[last]
    for action in actions if subject else ():
        for joint in _JOINTS:
            if found := index.loose.get(f"{subject}{joint}{action}"):
                return found
    return None


def _unglue(word: str) -> tuple[str, str] | None:
    """Split a carrier off a compound: "englischkenntnisse"."""
    carrier = next(filter(word.endswith, _GLUED), word) if word.endswith(_GLUED) else word
    return (word.removesuffix(carrier), carrier) if len(word) - len(carrier) >= 2 else None


@cache
def _unreserved(kind: str, reserved: frozenset[str]) -> tuple[str, ...]:
    return tuple(other for other in _KINDS[kind] if other == kind or other not in reserved)


@cache
def _among(kinds: tuple[str, ...], allowed: frozenset[str]) -> tuple[str, ...]:
    return tuple(filter(allowed.__contains__, kinds))


def _pick(found: tuple[Concept, ...], kinds: tuple[str, ...]) -> Concept | None:
    if len(found) == 1:
        return found[0] if found[0].kind in kinds else None
    for kind in kinds:
        if fitting := [concept for concept in found if concept.kind == kind]:
            # Two concepts that differ only in inflection (security, securities) need their exact spelling.
            return fitting[0] if len(fitting) == 1 else None
    return None
