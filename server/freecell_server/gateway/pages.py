"""The web client's files, which come as package data.

The page asks for them under /static/@EDITION/, where EDITION is a hash of them all. A browser may keep
those for good, so a reload in the middle of a race costs one request and not one for each module.
"""

import gzip
import hashlib
import re
import time
from http import HTTPStatus
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from .http import Response, Target

# With no dot before the extension and no other punctuation, a name cannot leave the folder.
_FILE = re.compile(r"(?:[\w-]{1,64}/){0,4}[\w-]{1,64}\.(\w+)", re.ASCII)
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
_APP_PATHS = frozenset(
    {"r", "t", "p", "d", "ghost", "quick", "leaderboard", "overlay", "rules", "me", "link"}
)
_LOOK_SECONDS = 1.0


class _File(NamedTuple):
    changed: int
    tag: str
    plain: bytes
    zipped: bytes


class Pages:
    def __init__(self) -> None:
        # Found, not imported: the server does not depend on the client's code.
        spec = find_spec("freecell_client")
        assert spec is not None
        assert spec.origin is not None
        self._folder = Path(spec.origin).parent / "web"
        self._files: dict[str, _File] = {}
        self._edition = ""
        self._next_look = 0.0

    def get(self, target: Target) -> Response | None:
        """A file under /static, or the one page that draws every other path. None if there is none."""
        if target.parts[:1] == ["static"]:
            edition = target.parts[1] if target.parts[1:] and target.parts[1].startswith("@") else None
            name = "/".join(target.parts[2 if edition else 1 :])
            # Another node may have served the page. Its edition is answered too, but not to be kept.
            return self._file(target, name, lasting=edition == (self._edition or self._look_for_changes()))
        known = not target.parts or target.parts[0] in _APP_PATHS
        if known or "text/html" in (target.header("Accept") or ""):
            self._look_for_changes()
            return self._file(target, "index.html", HTTPStatus.OK if known else HTTPStatus.NOT_FOUND)
        return None

    def _look_for_changes(self) -> str:
        """Give the edition, after reading the folder if it is time to, so that edits show on a reload."""
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _LOOK_SECONDS
            paths = sorted(path for path in self._folder.rglob("*") if path.suffix[1:] in _TYPES)
            names = [path.relative_to(self._folder).as_posix() for path in paths]
            tags = [(name, file.tag) for name in names if name != "index.html" and (file := self._read(name))]
            edition = f"@{hashlib.sha256(repr(tags).encode()).hexdigest()[:12]}"
            if edition != self._edition:
                self._edition = edition
                self._files.pop("index.html", None)
        return self._edition

    def _file(
        self, target: Target, name: str, status: HTTPStatus = HTTPStatus.OK, *, lasting: bool = False
    ) -> Response | None:
        valid = _FILE.fullmatch(name)
        if valid is None or valid[1] not in _TYPES or (file := self._read(name)) is None:
            return None
        headers = {
            "Cache-Control": "max-age=31536000, immutable" if lasting else "no-cache",
            "Content-Security-Policy": _POLICY,
            "ETag": file.tag,
            "Vary": "Accept-Encoding",
        }
        body = file.plain
        if status is HTTPStatus.OK and target.header("If-None-Match") == file.tag:
            body, status = b"", HTTPStatus.NOT_MODIFIED
        elif "gzip" in (target.header("Accept-Encoding") or ""):
            body, headers["Content-Encoding"] = file.zipped, "gzip"
        return Response(body, _TYPES[valid[1]], status, headers)

    def _read(self, name: str) -> _File | None:
        path = self._folder / name
        try:
            changed = path.stat().st_mtime_ns
            if name not in self._files or self._files[name].changed != changed:
                plain = path.read_bytes()
                if name == "index.html":
                    plain = plain.replace(b'"/static/', f'"/static/{self._edition}/'.encode())
                tag = f'W/"{hashlib.sha256(plain).hexdigest()[:16]}"'
                self._files[name] = _File(changed, tag, plain, gzip.compress(plain))
        except OSError:
            return None
        return self._files[name]
