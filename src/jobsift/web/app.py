"""Puts the API and the page together."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from jobsift.analyzer import MAX_CHARACTERS, Analyzer
from jobsift.errors import JobsiftError
from jobsift.web.api import create_router, refusal
from jobsift.web.messages import MAX_ADS, MAX_BYTES, schemas

_STATIC = Path(__file__).with_name("static")
_PAGES = {"index.html": "/", "docs.html": "/docs"}
# Named here, since Windows takes them from its registry, where scripts are often "text/plain".
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def create_app(analyzer: Analyzer | None = None) -> FastAPI:
    """The ASGI application, with the bundled model unless another analyzer is given."""
    app = FastAPI(
        title="jobsift",
        version=version("jobsift"),
        description=f"Sections, skills and facts of job ads. A request may hold {MAX_BYTES // 10**6} MB and "
        f"{MAX_ADS:,} ads, and an ad {MAX_CHARACTERS:,} characters.",
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(create_router(analyzer or Analyzer()))
    for path in _STATIC.iterdir():
        if path.suffix in _MEDIA_TYPES:
            app.add_route(_PAGES.get(path.name, f"/static/{path.name}"), _send(path), include_in_schema=False)
    app.add_exception_handler(JobsiftError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    app.openapi()["components"] = {"schemas": schemas()}
    return app


def _send(path: Path) -> Callable[[Request], Awaitable[Response]]:
    content = path.read_bytes()

    async def endpoint(request: Request) -> Response:
        return Response(content, headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])

    return endpoint


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        return refusal(422, "; ".join(f"parameter {fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()))
    return refusal(422, str(error))
