"""The work behind each route. It takes processor time, so the routes run it in a thread."""

from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from jobsift import files
from jobsift.ad import Ad
from jobsift.analyzer import MAX_CHARACTERS, Analyzer
from jobsift.errors import InputError
from jobsift.meaning.values import summarize
from jobsift.web.bodies import too_large
from jobsift.web.messages import MAX_ADS, MAX_BYTES, AdRequest, Results
from jobsift.window.figure import draw_curves

Format = Literal["json", "jsonl", "csv", "parquet"]
Rows = Literal["ad", "skill"]

_TOO_MANY = f"a request may hold {MAX_ADS:,} ads; send fewer at a time, or use the command jobsift analyze"


class Service:
    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer

    def one(self, request: AdRequest) -> Ad:
        return _succeeded(self._for(request.language)(_to_ad(request)))

    def curves(self, request: AdRequest) -> str:
        ad, curves = self._for(request.language).with_curves(_to_ad(request))
        _succeeded(ad)
        if curves is None:
            raise InputError("there are no curves: the text has no words, or the model gives no sections")
        return draw_curves(ad, curves)

    def batch(self, ads: list[str | AdRequest]) -> Results:
        if len(ads) > MAX_ADS:
            too_large(_TOO_MANY)
        requests = [AdRequest(ad) if isinstance(ad, str) else ad for ad in ads]
        runs = [
            self._for(language).pipe([_to_ad(request) for request in run])
            for language, run in groupby(requests, lambda request: request.language)
        ]
        return Results([ad for run in runs for ad in run], [])

    def file(self, name: str, data: bytes, text: str | None, encoding: str | None, language: str | None) -> Results:
        analyzer = self._for(language)
        notes: list[str] = []
        columns = [column.strip() for column in text.split(",")] if text else None
        ads = _within_limits(files.read_upload(name, data, text=columns, encoding=encoding, notify=notes.append))
        if not any(ad.text for ad in ads):
            raise InputError(next((ad.error for ad in ads if ad.error), f"{name} holds no ads"))
        return Results(list(analyzer.pipe(ads)), notes)

    def _for(self, language: str | None) -> Analyzer:
        if language is None:
            return self.analyzer
        if language.lower() not in self.analyzer.languages:
            raise InputError(f"language must be one of {', '.join(sorted(self.analyzer.languages))}, got {language!r}")
        # The twin shares the models and their lock. `copy` would load them again, as pickling does.
        twin = object.__new__(type(self.analyzer))
        vars(twin).update(vars(self.analyzer), language=language.lower())
        return twin


def encode(results: Results, format: Format, rows: Rows) -> bytes:
    """The results as JSON, or as the file that `jobsift analyze -o` would write."""
    if rows != "ad" and format != "csv":
        raise InputError("rows=skill is for CSV: add format=csv")
    if format == "json":
        return files.encode_json(results)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"results.{format}")
        files.Writer(path, rows=rows, summarise=summarize).write(results.ads)
        return path.read_bytes()


def _to_ad(request: AdRequest) -> Ad:
    ad = Ad(id=None if request.id is None else str(request.id), meta=request.meta)
    try:
        ad.text = files.clean_text(request.text) if request.markup else request.text
    except InputError as error:
        ad.error = str(error)
    return ad


def _succeeded(ad: Ad) -> Ad:
    if ad.error is None:
        return ad
    if len(ad.text or "") > MAX_CHARACTERS:
        too_large(ad.error)
    raise InputError(ad.error)


def _within_limits(ads: Iterable[Ad]) -> list[Ad]:
    """Counted as they are read, since a small compressed file can hold a whole corpus."""
    kept: list[Ad] = []
    characters = 0
    for ad in ads:
        kept.append(ad)
        characters += len(ad.text or "")
        if len(kept) > MAX_ADS:
            too_large(_TOO_MANY)
        if characters > MAX_BYTES:
            too_large(f"the file holds more than {MAX_BYTES:,} characters; use the command jobsift analyze")
    return kept
