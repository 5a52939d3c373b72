"""HTTP requests and responses, as far as this server needs them: GET and HEAD, one to a connection."""

from collections.abc import Mapping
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

    def serialize(self, *, with_body: bool = True) -> bytes:
        described = {"Content-Type": self.content_type, "Content-Length": str(len(self.body))}
        headers = {**_EVERY_RESPONSE, **described, **self.headers}
        lines = [f"HTTP/1.1 {self.status.value} {self.status.phrase}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        return "\r\n".join([*lines, "", ""]).encode() + (self.body if with_body else b"")


def json_response(document: object, status: HTTPStatus = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(document) + b"\n", "application/json", status)


def error_response(code: str, message: str, status: HTTPStatus | None = None) -> Response:
    status = status or _STATUS.get(code, HTTPStatus.BAD_REQUEST)
    return json_response({"error": code, "message": message}, status)
