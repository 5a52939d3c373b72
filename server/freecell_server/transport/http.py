"""What the handler of a route is given, and what it gives back."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from email.utils import formatdate
from functools import partial
from http import HTTPStatus
from typing import TypeAlias

import msgspec
from starlette import requests
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from freecell_protocol.errors import ErrorCode, Refusal

from .limits import Share

RouteHandler: TypeAlias = Callable[..., Awaitable[object]]
"""Takes a Request and the path's parameters, and gives a Response or a document. Raises Refusal."""
JSON = "application/json"

_STATUS: dict[str, HTTPStatus] = {
    ErrorCode.NOT_FOUND: HTTPStatus.NOT_FOUND,
    ErrorCode.NO_NAME: HTTPStatus.FORBIDDEN,
    ErrorCode.BAD_TOKEN: HTTPStatus.FORBIDDEN,
    ErrorCode.BANNED: HTTPStatus.FORBIDDEN,
    ErrorCode.NOT_MODERATOR: HTTPStatus.FORBIDDEN,
    ErrorCode.BAD_KEY: HTTPStatus.FORBIDDEN,
    ErrorCode.NOT_ALLOWED: HTTPStatus.FORBIDDEN,
    ErrorCode.STILL_RACING: HTTPStatus.FORBIDDEN,
    ErrorCode.WRONG_PHASE: HTTPStatus.CONFLICT,
    ErrorCode.LIMIT: HTTPStatus.TOO_MANY_REQUESTS,
    ErrorCode.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
    ErrorCode.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
}
_UNLESS_SET = {
    b"cache-control": b"no-store",
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"content-security-policy": b"default-src 'none'; frame-ancestors 'none'",
}
_MOST_GATHERED = 256 * 1024
_PAGE, _LARGEST_PAGE = 20, 100


class Request(requests.Request):
    address: str
    """The one that limits count against."""
    share: Share
    site: str
    """The base of the links that this visitor should share."""

    def number(self, name: str, default: int, least: int, most: int) -> int:
        return whole_number(self.query_params.get(name) or str(default), name, least, most)

    def page(self) -> tuple[int, int]:
        """The offset and the limit."""
        return self.number("offset", 0, 0, 10**9), self.number("limit", _PAGE, 1, _LARGEST_PAGE)


def whole_number(text: str, name: str, least: int, most: int) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise Refusal(ErrorCode.MALFORMED, f"{name} must be a whole number from {least} to {most}")
    return int(text)


def json_response(document: object, status: int = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(document) + b"\n", status, media_type=JSON)


def error_response(refusal: Refusal) -> Response:
    status = _STATUS.get(refusal.code, HTTPStatus.BAD_REQUEST)
    return json_response({"error": refusal.code, "message": str(refusal)}, status)


def with_standard_headers(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    return [*(_UNLESS_SET | dict(headers) | {b"date": formatdate(usegmt=True).encode()}).items()]


def closing_answer(refusal: Refusal) -> bytes:
    """For a connection that is turned away before, or after, it is uvicorn's."""
    response = error_response(refusal)
    lines = [f"HTTP/1.1 {response.status_code} {HTTPStatus(response.status_code).phrase}".encode()]
    lines += map(b": ".join, with_standard_headers([*response.raw_headers, (b"connection", b"close")]))
    return b"\r\n".join([*lines, b"", response.body])


def streamed(media_type: str) -> Callable[[Callable[..., AsyncGenerator[bytes]]], RouteHandler]:
    """For a handler that yields its body. A short one is gathered whole, a long one made as it is read."""

    async def respond(
        handler: Callable[..., AsyncGenerator[bytes]], request: Request, **path: str
    ) -> Response:
        body, pieces = b"", handler(request, **path)
        async for piece in pieces:
            body += piece
            if len(body) > _MOST_GATHERED:
                return _Streamed(request.share, body, pieces, media_type)
        return Response(body, media_type=media_type)

    return lambda handler: partial(respond, handler)


class _Streamed(StreamingResponse):
    def __init__(self, share: Share, first: bytes, rest: AsyncGenerator[bytes], media_type: str) -> None:
        async def pieces() -> AsyncIterator[bytes]:
            yield first
            async for piece in rest:
                await share.spend(0)  # What has been sent is paid for first.
                yield piece

        super().__init__(pieces(), media_type=media_type)
        self._rest = rest

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with aclosing(self._rest):  # It may hold a log, and a turn that others wait for.
            await self.stream_response(send)


async def json_pieces(document: object, items: AsyncIterator[object]) -> AsyncIterator[bytes]:
    """`document` ends in an empty list, which is filled with `items`."""
    yield msgspec.json.encode(document).removesuffix(b"]}")
    comma = b""
    async for item in items:
        piece, item = comma + msgspec.json.encode(item), None
        yield piece
        comma = b","
    yield b"]}\n"
