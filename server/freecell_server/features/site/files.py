"""The web client's files, which come as package data.

A page asks for them under /static/@EDITION/, where EDITION is a hash of them all. A browser may keep
those for good, so a reload in the middle of a race costs one request and not one for each file.
"""

import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import cache, cached_property
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path

from starlette.responses import Response

from freecell_server.transport.http import Request
from freecell_server.transport.previews import Preview

from .bundles import Bundles
from .imports import ENTRY, page_modules
from .page import STYLES, page_html, stylesheets, with_preview

_TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "json": "application/json",
    "webmanifest": "application/manifest+json",
    "svg": "image/svg+xml",
    "png": "image/png",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_TAKES_GZIP = re.compile(r"gzip(?!\s*;\s*q=0[.0]*\s*(,|$))", re.IGNORECASE)
"""Starlette's own test for this overlooks `q=0`, and it would compress a file anew for each request."""


@dataclass
class _File:
    media_type: str
    tag: str
    plain: bytes

    @cached_property
    def zipped(self) -> bytes:
        return gzip.compress(self.plain)


class WebFiles:
    def __init__(self, folder: Path) -> None:
        paths = sorted(path for path in folder.rglob("*") if path.suffix[1:] in _TYPES)
        contents = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        index = _text(contents.pop("index.html"))
        sources = {name: _text(source) for name, source in contents.items() if name.endswith(".js")}
        bundles = Bundles(sources)
        contents |= {name: text.encode() for name, text in bundles.texts().items()}
        contents[STYLES] = b"\n".join(contents[name] for name in stylesheets(index))
        self._files = {name: _file(name, content) for name, content in contents.items()}
        tags = [(name, file.tag) for name, file in self._files.items()]
        self._edition = f"@{hashlib.sha256(repr(tags).encode()).hexdigest()[:12]}"

        def page(modules: list[str]) -> _File:
            return _html(page_html(index, bundles.files_for(ENTRY, *modules), f"/static/{self._edition}"))

        self._pages = [
            (re.compile(re.sub(r":\w+", "[^/]+", route)), page(modules))
            for route, modules in page_modules(sources[ENTRY]).items()
        ]
        self._missing_page = page([])

    def static(self, request: Request, path: str) -> Response | None:
        """Another node may have served the page. Its edition is answered too, but not to be kept.

        The answer says so, since a page that has been open for long must not mix the two.
        """
        edition, _, name = path.partition("/") if path.startswith("@") else ("", "", path)
        if (file := self._files.get(name)) is None:
            return None
        headers = {"Cache-Control": "max-age=31536000, immutable" if edition == self._edition else "no-cache"}
        if edition not in ("", self._edition):
            headers["Freecell-Other-Edition"] = self._edition
        return _response(request, file, HTTPStatus.OK, headers)

    def page(self, request: Request, preview: Preview | None, *, is_known: bool) -> Response:
        path = request.scope["path"]
        file = next((page for route, page in self._pages if route.fullmatch(path)), self._missing_page)
        headers = {"Cache-Control": "no-cache", "Content-Security-Policy": _POLICY}
        if preview is not None:
            file = _html(with_preview(file.plain.decode(), preview, request.site))
            headers["Cache-Control"] = "private, no-cache"
        return _response(request, file, HTTPStatus.OK if is_known else HTTPStatus.NOT_FOUND, headers)


@cache
def web_files() -> WebFiles:
    """They are read once. The package is found, not imported: the server does not depend on its code."""
    spec = find_spec("freecell_client")
    assert spec is not None
    return WebFiles(Path(spec.origin or "").parent / "web")


def _text(content: bytes) -> str:
    """Git may have checked the file out with Windows line ends."""
    return content.decode().replace("\r\n", "\n")


def _file(name: str, plain: bytes) -> _File:
    tag = f'"{hashlib.sha256(plain).hexdigest()[:16]}"'
    return _File(_TYPES[name.rpartition(".")[2]], tag, plain)


def _html(text: str) -> _File:
    return _file("index.html", text.encode())


def _response(request: Request, file: _File, status: HTTPStatus, headers: dict[str, str]) -> Response:
    headers = headers | {"ETag": f"W/{file.tag}", "Vary": "Accept-Encoding"}
    known = request.headers.get("If-None-Match", "")
    if status is HTTPStatus.OK and (file.tag in known or known == "*"):
        return Response(None, HTTPStatus.NOT_MODIFIED, headers)
    if _TAKES_GZIP.search(request.headers.get("Accept-Encoding", "")):
        return Response(file.zipped, status, headers | {"Content-Encoding": "gzip"}, file.media_type)
    return Response(file.plain, status, headers, file.media_type)
