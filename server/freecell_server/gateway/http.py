"""HTTP requests and responses, as far as this server needs them: GET and HEAD, one to a connection."""

from collections.abc import AsyncGenerator, AsyncIterator, Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from urllib.parse import parse_qsl, unquote

import msgspec
from websockets.http11 import Request

from freecell_protocol.errors import ErrorCode, Refusal

_STATUS: dict[str, HTTPStatus] = {
    ErrorCode.NOT_FOUND: HTTPStatus.NOT_FOUND,
    ErrorCode.BAD_KEY: HTTPStatus.FORBIDDEN,
    ErrorCode.NOT_ALLOWED: HTTPStatus.FORBIDDEN,
    ErrorCode.STILL_RACING: HTTPStatus.FORBIDDEN,
    ErrorCode.WRONG_PHASE: HTTPStatus.CONFLICT,
    ErrorCode.LIMIT: HTTPStatus.TOO_MANY_REQUESTS,
    ErrorCode.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
    ErrorCode.INTERNAL: HTTPStatus.INTERNAL_SERVER_ERROR,
}
_MOST_GATHERED = 256 * 1024
_EVERY_RESPONSE = {
    "Connection": "close",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
}


class Target:
    """What a request asks for."""

    def __init__(self, request: Request, peer: str) -> None:
        self.peer = peer
        path, _, query = request.path.partition("?")
        self.path = path
        self.parts = [unquote(part) for part in path.strip("/").split("/") if part]
        self.query = dict(parse_qsl(query))
        self._headers = request.headers

    def header(self, name: str) -> str | None:
        return next(iter(self._headers.get_all(name)), None)

    def number(self, name: str, default: int, least: int, most: int) -> int:
        return whole_number(self.query.get(name, str(default)), name, least, most)


def whole_number(text: str, name: str, least: int, most: int) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise Refusal(ErrorCode.MALFORMED, f"{name} must be a whole number from {least} to {most}")
    return int(text)


@dataclass(frozen=True)
class Response:
    body: bytes
    content_type: str = "text/plain; charset=utf-8"
    status: HTTPStatus = HTTPStatus.OK
    headers: Mapping[str, str] = field(default_factory=dict)
    rest: AsyncGenerator[bytes] | None = None
    """What follows `body`. Whoever sends the response closes it."""

    def head(self) -> bytes:
        length = {"Content-Length": str(len(self.body))} if self.rest is None else {}
        headers = {**_EVERY_RESPONSE, "Content-Type": self.content_type, **length, **self.headers}
        lines = [f"HTTP/1.1 {self.status.value} {self.status.phrase}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        return "\r\n".join([*lines, "", ""]).encode()


async def streamed(pieces: AsyncGenerator[bytes], content_type: str) -> Response:
    """A short body is gathered whole. A long one is made as it is read."""
    body = b""
    async for piece in pieces:
        body += piece
        if len(body) > _MOST_GATHERED:
            return Response(body, content_type, rest=pieces)
    return Response(body, content_type)


async def json_pieces(document: object, items: AsyncIterator[object]) -> AsyncIterator[bytes]:
    """`document` ends in an empty list, which is filled with `items`."""
    yield msgspec.json.encode(document).removesuffix(b"]}")
    comma = b""
    async for item in items:
        piece, item = comma + msgspec.json.encode(item), None
        yield piece
        comma = b","
    yield b"]}\n"


def json_response(document: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(document) + b"\n", "application/json", status)


def error_response(code: str, message: str, status: HTTPStatus | None = None) -> Response:
    status = status or _STATUS.get(code, HTTPStatus.BAD_REQUEST)
    return json_response({"error": code, "message": message}, status)
