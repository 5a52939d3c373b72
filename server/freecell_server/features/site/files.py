"""The web client's files, which come as package data.

The page asks for them under /static/@EDITION/, where EDITION is a hash of them all. A browser may keep
those for good, so a reload in the middle of a race costs one request and not one for each module.
"""

import gzip
import hashlib
import re
from functools import cache
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from starlette.responses import Response

from freecell_server.transport.http import Request

_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_TAKES_GZIP = re.compile(r"gzip(?!\s*;\s*q=0[.0]*\s*(,|$))", re.IGNORECASE)
"""Starlette's own test for this overlooks `q=0`, and it would compress a file anew for each request."""


class _File(NamedTuple):
    media_type: str
    tag: str
    plain: bytes
    zipped: bytes


class WebFiles:
    def __init__(self, folder: Path) -> None:
        paths = sorted(path for path in folder.rglob("*") if path.suffix[1:] in _TYPES)
        self._files = {each.relative_to(folder).as_posix(): _file(each, each.read_bytes()) for each in paths}
        tags = [(name, file.tag) for name, file in self._files.items()]
        self._edition = f"@{hashlib.sha256(repr(tags).encode()).hexdigest()[:12]}"
        page = self._files["index.html"].plain.replace(b'"/static/', f'"/static/{self._edition}/'.encode())
        self._files["index.html"] = _file(Path("index.html"), page)

    def static(self, request: Request, path: str) -> Response | None:
        """Another node may have served the page. Its edition is answered too, but not to be kept."""
        edition, _, name = path.partition("/") if path.startswith("@") else ("", "", path)
        file = self._files.get(name)
        return file and _response(request, file, HTTPStatus.OK, is_lasting=edition == self._edition)

    def index(self, request: Request, *, is_known: bool) -> Response:
        """The one page, which draws every path."""
        return _response(
            request, self._files["index.html"], HTTPStatus.OK if is_known else HTTPStatus.NOT_FOUND
        )


@cache
def web_files() -> WebFiles:
    """They are read once. The package is found, not imported: the server does not depend on its code."""
    spec = find_spec("freecell_client")
    assert spec is not None
    return WebFiles(Path(spec.origin or "").parent / "web")


def _file(path: Path, plain: bytes) -> _File:
    tag = f'"{hashlib.sha256(plain).hexdigest()[:16]}"'
    return _File(_TYPES[path.suffix[1:]], tag, plain, gzip.compress(plain))


def _response(request: Request, file: _File, status: HTTPStatus, *, is_lasting: bool = False) -> Response:
    headers = {
        "Cache-Control": "max-age=31536000, immutable" if is_lasting else "no-cache",
        "Content-Security-Policy": _POLICY,
        "ETag": f"W/{file.tag}",
        "Vary": "Accept-Encoding",
    }
    known = request.headers.get("If-None-Match", "")
    if status is HTTPStatus.OK and (file.tag in known or known == "*"):
        return Response(None, HTTPStatus.NOT_MODIFIED, headers)
    if _TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")):
        return Response(file.zipped, status, headers | {"Content-Encoding": "gzip"}, file.media_type)
    return Response(file.plain, status, headers, file.media_type)
