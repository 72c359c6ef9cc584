"""What a network says about each token: the columns of its output."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

MAX_SPAN = 24  # tokens
_LENGTHS = 5  # longer spans share the last column


class Heads:
    """Names the columns. Those before `link` have a target for each token; the rest point to a span's last token."""

    def __init__(self, sections: Sequence[str], skill_kinds: Sequence[str], fact_kinds: Sequence[str]) -> None:
        self.section_labels = tuple(sections)
        self.kind_labels = (*skill_kinds, *fact_kinds)
        self.skill_kinds = len(skill_kinds)
        self.has_kinds = (bool(skill_kinds), bool(fact_kinds))
        # Skills and facts have their own columns, so that an ad labelled for only one of them can be learned from.
        parts = ("skills", "facts")
        groups: dict[str, Sequence[object]] = {
            "section": sections,
            "kind": self.kind_labels,
            "first": parts,
            "inside": parts,
            "last": parts,
            "flag": ("sentence", "optional"),
            "pointer": ("link", "stop"),
            "length": range(_LENGTHS),
        }
        self.names = [f"{group} {member}" for group, members in groups.items() for member in members]
        borders = pairwise(accumulate(map(len, groups.values()), initial=0))
        self.sections, self.kinds, self.first, self.inside, self.last, flags, pointer, self.lengths = (
            slice(*border) for border in borders
        )
        self.sentence, self.optional = range(flags.start, flags.stop)
        self.link, self.stop = range(pointer.start, pointer.stop)
        self.binary = slice(self.first.start, self.link)
        self.length_columns = [self.lengths.start + min(length, _LENGTHS - 1) for length in range(MAX_SPAN)]
