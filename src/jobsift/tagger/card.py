"""The description that every tagger folder holds."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec

from jobsift.errors import ModelError
from jobsift.tagger.heads import Heads

BUNDLED = Path(__file__).parent / "model"
FORMAT = 2
CARD_FILE = "tagger.json"


class Card(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    name: str
    encoder: Literal["hashed", "transformer"]
    languages: list[str]
    sections: list[str]  # each list is empty if the model never saw that part labelled
    skill_kinds: list[str]
    fact_kinds: list[str]
    # The least confidence of a span. Below a half, since doubt about a span's borders splits its probability.
    threshold: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.33

    @property
    def heads(self) -> Heads:
        return Heads(self.sections, self.skill_kinds, self.fact_kinds)

    def save(self, folder: Path) -> None:
        (folder / CARD_FILE).write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "Card":
        try:
            fields = msgspec.json.decode((folder / CARD_FILE).read_bytes(), type=dict[str, object])
            if (found := fields.get("format")) not in range(1, FORMAT + 1):
                raise ModelError(f"{folder} has model format {found!r}, and this jobsift reads up to {FORMAT}")
            return msgspec.convert(fields, cls)
        except (OSError, msgspec.DecodeError) as error:
            raise ModelError(f"{folder} is not a tagger's folder: {error}") from error
