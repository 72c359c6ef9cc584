"""What goes into the API and what comes out, and their description for OpenAPI."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from jobsift.ad import Ad

MAX_ADS = 1_000
MAX_BYTES = 20_000_000

_REFERENCE = "#/components/schemas/{name}"


class AdRequest(Struct, forbid_unknown_fields=True):
    """One ad to analyse."""

    text: Annotated[str, Meta(description="Plain text, kept exactly as given unless `markup` is true.")]
    markup: Annotated[bool, Meta(description="The text may be HTML or Markdown: extract the plain text first.")] = False
    id: Annotated[str | int | None, Meta(description="Comes back in the record, as a string.")] = None
    language: Annotated[str | None, Meta(description="The ad's language, such as `de`. Detected if left out.")] = None
    meta: Annotated[dict[str, Any], Meta(description="Anything of your own. It comes back unchanged.")] = {}


class BatchRequest(Struct, forbid_unknown_fields=True):
    """Several ads to analyse, each a text or an object."""

    ads: list[str | AdRequest]


class Results(Struct):
    """One record for each ad, in the order given."""

    ads: list[Ad]
    notes: Annotated[list[str], Meta(description="What was decided in reading a file, such as its text column.")]


class Health(Struct):
    """What the server runs."""

    status: str
    model: str
    languages: list[str]


class Problem(Struct):
    """Why a request was refused."""

    detail: str


def schemas() -> dict[str, Any]:
    """The JSON Schema of each message. FastAPI derives them only from Pydantic, and the records are msgspec's."""
    return msgspec.json.schema_components([AdRequest, BatchRequest, Results, Health, Problem], ref_template=_REFERENCE)[
        1
    ]


def json_content(message: type[Struct], **more: Any) -> dict[str, Any]:
    return {"application/json": {"schema": {"$ref": _REFERENCE.format(name=message.__name__)}, **more}}
