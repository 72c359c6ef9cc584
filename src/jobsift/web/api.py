"""The routes of the JSON API. Their docstrings are the API reference."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import Struct

from jobsift.ad import Ad
from jobsift.analyzer import Analyzer
from jobsift.files import encode_json
from jobsift.web.bodies import read_bytes, read_json
from jobsift.web.messages import AdRequest, BatchRequest, Health, Problem, Results, json_content
from jobsift.web.service import Format, Rows, Service, encode

MEDIA_TYPES = {
    "json": "application/json",
    "jsonl": "application/jsonl",
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
}
FormatQuery = Annotated[Format, Query(description="`json`, or a file as `jobsift analyze -o` writes it.")]
RowsQuery = Annotated[Rows, Query(description="For `csv`: a row for each ad, or for each skill.")]

_AD = {"text": "We are looking for a nurse. You bring 2 years of experience in wound care and fluent English."}
_BATCH = {"ads": [_AD["text"], {"id": "17", "text": "Wir bieten Ihnen 30 Tage Urlaub und ein Jobticket."}]}
_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
_SVG = "image/svg+xml"


def create_router(analyzer: Analyzer) -> APIRouter:
    router = APIRouter(default_response_class=Response)
    service = Service(analyzer)
    one_ad = json_content(AdRequest, example=_AD)

    @router.post("/analyze", **_described(one_ad, "The ad's record.", json_content(Ad)))
    async def analyze(request: Request) -> Response:
        """Analyse one ad. Offsets count Unicode code points, where JavaScript and Java count UTF-16 units."""
        return _json(await run_in_threadpool(service.one, await read_json(request, AdRequest)))

    batch = json_content(BatchRequest, example=_BATCH)

    @router.post("/analyze/batch", **_described(batch, "A record for each ad.", json_content(Results)))
    async def analyze_batch(request: Request, format: FormatQuery = "json", rows: RowsQuery = "ad") -> Response:
        """Analyse several ads. One that cannot be analysed gets a record with an `error`, and the rest go on."""
        ads = (await read_json(request, BatchRequest)).ads
        return await _encoded(await run_in_threadpool(service.batch, ads), format, rows)

    @router.post("/analyze/file", **_described(_FILE, "A record for each ad.", json_content(Results)))
    async def analyze_file(
        request: Request,
        name: Annotated[str, Query(description="The file's name, such as `ads.csv`. Its ending gives the format.")],
        text: Annotated[str | None, Query(description="The text columns, with commas between them.")] = None,
        encoding: Annotated[str | None, Query(description="The file's encoding, such as `cp1252`.")] = None,
        language: Annotated[str | None, Query(description="The ads' language. Detected if left out.")] = None,
        format: FormatQuery = "json",
        rows: RowsQuery = "ad",
    ) -> Response:
        """Analyse the ads in a file of any kind that `jobsift analyze` reads. The body is the file, not a form."""
        if request.headers.get("content-type", "").startswith("multipart/"):
            return refusal(422, "send the file itself as the body (curl --data-binary @FILE), not a form")
        results = await run_in_threadpool(service.file, name, await read_bytes(request), text, encoding, language)
        return await _encoded(results, format, rows)

    @router.post("/curves", **_described(one_ad, "The figure.", {_SVG: {}}))
    async def curves(request: Request) -> Response:
        """Draw each section's probability along one ad."""
        return Response(await run_in_threadpool(service.curves, await read_json(request, AdRequest)), media_type=_SVG)

    @router.get("/health", responses={200: {"description": "The server is ready.", "content": json_content(Health)}})
    async def health() -> Response:
        """Say that the server is ready, and which model it runs."""
        return _json(Health("ok", analyzer.name, sorted(analyzer.languages)))

    return router


def refusal(status: int, cause: str) -> Response:
    return _json(Problem(cause), status)


def _json(message: Struct, status: int = 200) -> Response:
    return Response(encode_json(message), status, media_type=MEDIA_TYPES["json"])


async def _encoded(results: Results, format: Format, rows: Rows) -> Response:
    return Response(await run_in_threadpool(encode, results, format, rows), media_type=MEDIA_TYPES[format])


def _described(body: dict[str, Any], answer: str, content: dict[str, Any]) -> dict[str, Any]:
    return {
        "openapi_extra": {"requestBody": {"required": True, "content": body}},
        "responses": {
            200: {"description": answer, "content": content},
            413: {"description": "The request is too large.", "content": json_content(Problem)},
            422: {"description": "The request cannot be used.", "content": json_content(Problem)},
        },
    }
