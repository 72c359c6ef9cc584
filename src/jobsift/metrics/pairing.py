"""Find each gold ad's prediction."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from jobsift.ad import Ad
from jobsift.errors import InputError

MISSING = "there is no prediction for this ad"


def pair(gold: Sequence[Ad], predictions: Iterable[Ad]) -> list[Ad]:
    """One prediction for each gold ad: by id, or by text for a gold ad without one.

    Other predictions are dropped as they stream by. A gold ad that has none gets an empty one with an error.
    """
    keys = [("text", ad.text) if ad.id is None else ("id", ad.id) for ad in gold]
    texts: dict[tuple[str, str | None], str | None] = {}
    for key, ad in zip(keys, gold, strict=True):
        if texts.setdefault(key, ad.text) != ad.text:
            raise InputError(f"two different gold ads have the id {ad.id!r}")
    found: dict[tuple[str, str | None], Ad] = {}
    for ad in predictions:
        if ("id", ad.id) in found:
            raise InputError(f"there are two predictions with the id {ad.id!r}")
        for key in filter(texts.__contains__, (("id", ad.id), ("text", ad.text))):
            if ad.text not in (None, texts[key]):
                raise InputError(f"the prediction {ad.id!r} has another text than the gold ad, so offsets differ")
            found[key] = ad
    if not found:
        raise InputError("no prediction has the id of a gold ad (or the text, where the gold has no ids)")
    return [
        replace(found.get(key) or Ad(error=MISSING), id=ad.id, text=ad.text) for key, ad in zip(keys, gold, strict=True)
    ]
