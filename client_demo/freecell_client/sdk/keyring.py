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
    paths = {address: _path(address, name) for address in sorted(addresses, key=str)}
    token = next((path.read_text().strip() for path in paths.values() if path.exists()), None) or new_token()
    for address, path in paths.items():
        if not path.exists():
            keep(address, name, token)
    return token


def keep(address: Address, name: str, token: str) -> None:
    """Make `token` the one for this name on this server. Raises OSError."""
    path = _path(address, name)
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    # Whole or not at all, and readable only by its owner.
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(token + "\n")
    os.replace(draft.name, path)


def _path(address: Address, name: str) -> Path:
    server = f"localhost:{address.port}" if address.is_loopback else str(address)
    key = f"{server} {name_key(name)}".encode(errors="replace")
    return config_dir() / "tokens" / hashlib.sha256(key).hexdigest()[:32]
