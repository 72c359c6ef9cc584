"""Reads request bodies, and never more of one than the limit."""

import json
from typing import NoReturn, TypeVar

import anyio
import msgspec
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from jobsift.errors import InputError
from jobsift.web.messages import MAX_BYTES

Message = TypeVar("Message", bound=msgspec.Struct)

_LINGER_SECONDS = 0.25


def too_large(cause: str) -> NoReturn:
    raise HTTPException(413, cause)


async def read_bytes(request: Request) -> bytes:
    cause = f"the request is larger than {MAX_BYTES // 10**6} MB; for more, use the command jobsift analyze"
    body = bytearray()
    try:
        if int(request.headers.get("content-length", 0)) > MAX_BYTES:
            await _linger(request)
            too_large(cause)
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BYTES:
                too_large(cause)
    except ClientDisconnect as error:
        raise InputError("the request broke off") from error
    return bytes(body)


async def read_json(request: Request, message: type[Message]) -> Message:
    """The body as this message, whatever its content type says: `curl -d` calls everything a form."""
    body = await read_bytes(request)
    try:
        # msgspec's own decoder refuses half an emoji, which JavaScript leaves when it cuts a text short.
        return msgspec.convert(json.loads(body.decode("utf-8-sig")), message)
    except msgspec.ValidationError as error:
        raise InputError(f"the body has the wrong shape: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"the body is not JSON in UTF-8: {error}") from error


async def _linger(request: Request) -> None:
    """Let the client finish sending: if the connection closes before, it sees a broken pipe and not the answer."""
    if request.headers.get("connection", "").lower() == "close":
        with anyio.move_on_after(_LINGER_SECONDS):
            async for _ in request.stream():
                pass
