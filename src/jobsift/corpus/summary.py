"""What a run has done."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from jobsift.ad import Ad

_EXAMPLES = 3


class Summary(Struct, frozen=True, kw_only=True):
    """The counts of a run. Two summaries add up with `+`.

    Attributes:
        languages: The number of analysed ads in each language.
        errors: The number of records that have an `error`.
        first_errors: The id and the error of the first few of those.
        duplicates: The number of records that have a `duplicate_of`.
        resumed: The number of records taken over from an earlier, broken run. The other counts include them.
    """

    languages: dict[str, int] = {}
    errors: int = 0
    first_errors: list[tuple[str, str]] = []
    duplicates: int = 0
    resumed: int = 0

    @property
    def analysed(self) -> int:
        return sum(self.languages.values())

    @property
    def ads(self) -> int:
        """The number of records, with an error or without."""
        return self.analysed + self.errors

    @classmethod
    def of(cls, ads: Sequence[Ad]) -> "Summary":
        errors = [(str(ad.id), ad.error) for ad in ads if ad.error]
        return cls(
            languages=dict(Counter(str(ad.language) for ad in ads if not ad.error)),
            errors=len(errors),
            first_errors=errors[:_EXAMPLES],
            duplicates=sum(ad.duplicate_of is not None for ad in ads),
        )

    def __add__(self, other: "Summary") -> "Summary":
        return Summary(
            languages=dict(Counter(self.languages) + Counter(other.languages)),
            errors=self.errors + other.errors,
            first_errors=[*self.first_errors, *other.first_errors][:_EXAMPLES],
            duplicates=self.duplicates + other.duplicates,
            resumed=self.resumed + other.resumed,
        )

    def __str__(self) -> str:
        languages = ", ".join(f"{count:,} {code}" for code, count in sorted(self.languages.items()))
        parts = [f"{self.analysed:,} analysed" + (f" ({languages})" if languages else ""), _count(self.errors, "error")]
        if self.duplicates:
            parts.append(_count(self.duplicates, "duplicate"))
        return f"{_count(self.ads, 'ad')}: {', '.join(parts)}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
