"""Tokens kept on disk, so that a name stays yours from one run to the next."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from freecell_protocol.text import name_key

from .address import Address


def config_dir() -> Path:
    return Path(os.environ.get("FREECELL_CONFIG_DIR") or platformdirs.user_config_path("freecell-race"))


def new_token() -> str:
    return secrets.token_urlsafe(24)


def token_for(addresses: Sequence[Address], name: str) -> str:
    """The token for this name on the server at these addresses, made and saved on first use. Raises OSError.

    Each server gets its own, so that one server cannot pose as you on another.
    """
    paths = [_path(address, name) for address in sorted(addresses, key=str)]
    token = next(filter(None, map(_read, paths)), None) or _keep_if_first(paths[0], new_token())
    for path in paths:
        if not _read(path):
            _keep_if_first(path, token)
    return token


def has_token(address: Address, name: str) -> bool:
    """Whether this name has been used on this server from here. Raises OSError."""
    return bool(_read(_path(address, name)))


def keep(address: Address, name: str, token: str) -> None:
    """Make `token` the one for this name on this server. Raises OSError."""
    write_whole(_path(address, name), token)


def write_whole(path: Path, line: str) -> None:
    """Replace a file of the configuration folder in one step. Raises OSError."""
    _draft(path, line).replace(path)


def _keep_if_first(path: Path, token: str) -> str:
    """The token that the file ends up with, which is another program's if that got there first."""
    draft = _draft(path, token)
    try:
        os.link(draft, path)  # Unlike a rename, it fails if the file exists.
    except OSError:
        if kept := _read(path):
            return kept
        draft.replace(path)  # The file is empty, or its disk has no links.
    finally:
        draft.unlink(missing_ok=True)
    return token


def _draft(path: Path, line: str) -> Path:
    """A file to put in place, so that `path` is whole or not there, and readable only by its owner."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(line + "\n")
    return Path(draft.name)


def _read(path: Path) -> str:
    return path.read_text().strip() if path.exists() else ""


def _path(address: Address, name: str) -> Path:
    server = f"localhost:{address.port}" if address.is_loopback else str(address)
    key = f"{server} {name_key(name)}".encode()
    return config_dir() / "tokens" / hashlib.sha256(key).hexdigest()[:32]
