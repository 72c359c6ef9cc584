"""Finds the concept that a phrase names. Every word must be accounted for: a wrong merge is worse than none."""

import re
from collections.abc import Collection

from jobsift.ad import SKILL_KINDS
from jobsift.meaning.names.spelling import stem
from jobsift.meaning.names.vocabulary import Concept, Index
from jobsift.meaning.names.words import table

# The kinds of concept that a span of each kind may name, best first. The tagger confuses neighbouring kinds, but
# "Ausbildung" as a task is no qualification, and "flexibility" on offer is no trait.
_KINDS = {
    "tool": ("tool", "hard", "qualification", "language"),
    "hard": ("hard", "soft", "language", "tool"),
    "soft": ("soft", "hard", "language"),
    "language": ("language", "tool"),
    "qualification": ("qualification", "hard", "tool", "language"),
    "benefit": ("benefit",),
}
_ANY_SKILL = ("hard", "tool", "soft", "language", "qualification")
_VERSION = re.compile(r"(?<=[a-z+#]{3}) ?v?(?:\d\d?(?:\.[\dx]+)*|20\d\d)\+?$")


def _carriers(side: str) -> dict[str, frozenset[str]]:
    """For each word's stem, the kinds of concept to which it adds nothing."""
    kinds: dict[str, frozenset[str]] = {}
    for kind, words in table(side).items():
        for key in map(stem, words):
            kinds[key] = kinds.get(key, frozenset()).union(SKILL_KINDS if kind == "skill" else [kind])
    return kinds


_BEFORE = _carriers("before")
_AFTER = _carriers("after")
_GLUED = tuple(table("spelling")["glued"])
_PHRASES = table("phrases")
_LINKS = frozenset(map(stem, _PHRASES["links"]))
_JOINTS = ("", *_PHRASES["joints"])
_ACTIONS = {stem(verb): stem(noun) for noun, verbs in table("actions").items() for verb in verbs}
_PLAIN_BEFORE = frozenset(table("before")["skill"])
_PLAIN_AFTER = frozenset(table("after")["skill"])


def kinds_for(kind: str, text: str) -> tuple[str, ...]:
    """The kinds of concept that this span may name."""
    if kind == "hard" and text.islower():
        return _KINDS[kind][:-1]  # "access", "spring" and "chef" are not products
    return _KINDS.get(kind, _ANY_SKILL)


def match(index: Index, words: list[str], kinds: tuple[str, ...]) -> Concept | None:
    """The concept of some tidy words: as they stand, or else without inflection, carriers or version."""
    if concept := match_exactly(index, words, kinds):
        return concept
    stems = [key for key in map(stem, words) if key]
    if not stems:
        return None
    if concept := _match_stems(index, stems, kinds):
        return concept
    if parts := _unglue(words[-1]):
        return match(index, [*words[:-1], *parts], kinds)
    if words[-1][-1] in "0123456789+x" and "tool" in kinds:
        return match_exactly(index, _VERSION.sub("", " ".join(words)).split(), ("tool",))
    return None


def match_exactly(index: Index, words: list[str], kinds: tuple[str, ...]) -> Concept | None:
    found = index.exact.get("".join(words))
    return _pick(found, kinds) if found else None


def without_carriers(words: list[str]) -> list[str]:
    """The words of an unknown skill, without those like "knowledge of" that never change what it is."""
    if (parts := _unglue(words[-1])) and parts[1] in _PLAIN_AFTER:
        words = [*words[:-1], parts[0]]
    while len(words) > 1 and words[-1] in _PLAIN_AFTER:
        words = words[:-1]
    while len(words) > 1 and words[0] in _PLAIN_BEFORE:
        words = words[1:]
    return words


def _match_stems(index: Index, stems: list[str], kinds: tuple[str, ...]) -> Concept | None:
    """Peel off one carrier at a time, so that the longest known phrase wins."""
    if (found := index.loose.get("".join(stems))) and (concept := _pick(found, kinds)):
        return concept
    if len(stems) == 1:
        return None
    first, last = stems[0], stems[-1]
    if (first in _ACTIONS or stems[1] in _LINKS) and (concept := _match_turned(index, stems, kinds)):
        return concept
    if last in _AFTER and (concept := _match_stems(index, stems[:-1], _among(kinds, _AFTER[last]))):
        return concept
    if first in _BEFORE:
        return _match_stems(index, stems[1:], _among(kinds, _BEFORE[first]))
    if kinds == _KINDS["benefit"] and not first[0].isalpha():  # an amount: "30 Tage Urlaub", "€500 learning budget"
        return _match_stems(index, stems[1:], kinds)
    return None


def _match_turned(index: Index, stems: list[str], kinds: tuple[str, ...]) -> Concept | None:
    """Read "managing projects" as "project management", and "Betreuung von Kunden" as "Kundenbetreuung"."""
    action = _ACTIONS.get(stems[0], stems[0])
    subject = "".join(stems[2:] if stems[1] in _LINKS else stems[1:])
    for joint in _JOINTS if subject else ():
        if found := index.loose.get(subject + joint + action):
            return _pick(found, kinds)
    return None


def _unglue(word: str) -> tuple[str, str] | None:
    """Split a carrier off a compound: "englischkenntnisse"."""
    if len(word) > 9 and word.endswith(_GLUED):
        carrier = max(filter(word.endswith, _GLUED), key=len)
        if len(word) - len(carrier) >= 2:
            return word.removesuffix(carrier), carrier
    return None


def _among(kinds: tuple[str, ...], allowed: Collection[str]) -> tuple[str, ...]:
    return tuple(filter(allowed.__contains__, kinds))


def _pick(found: tuple[Concept, ...], kinds: tuple[str, ...]) -> Concept | None:
    if len(found) == 1:
        return found[0] if found[0].kind in kinds else None
    for kind in kinds:
        if fitting := [concept for concept in found if concept.kind == kind]:
            # Two concepts that differ only in inflection (security, securities) need their exact spelling.
            return fitting[0] if len(fitting) == 1 else None
    return None
