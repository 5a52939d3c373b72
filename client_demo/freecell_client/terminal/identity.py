"""Who you are on each server, from one run to the next."""

import os
import tempfile

import msgspec

from ..sdk import keyring
from ..sdk.address import Address
from ..sdk.client import Client

_FILE = "names.json"


def known_name(url: str) -> str | None:
    """The name that you last used on this server."""
    return _names().get(url)


def usual_name(url: str) -> str | None:
    """The same, or on a new server the name that you last used anywhere."""
    names = _names()
    return names.get(url) or next(reversed(names.values()), None)


async def sign_in(url: str, name: str) -> Client:
    """Be `name`, now and next time. Raises Refusal or OSError."""
    client = Client(url, name, patience=None)
    await client.connect()
    _remember(url, name)
    return client


async def adopt(url: str, token: str) -> Client:
    """Be the player of a private link, now and next time. Raises Refusal or OSError."""
    client = Client(url, token=token, patience=None)
    await client.connect()
    if client.player is not None:
        keyring.keep(Address.parse(url), client.player.name, token)
        _remember(url, client.player.name)
    return client


def _names() -> dict[str, str]:
    """By server, the most recent last."""
    try:
        return msgspec.json.decode((keyring.config_dir() / _FILE).read_bytes(), type=dict[str, str])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _remember(url: str, name: str) -> None:
    names = {server: each for server, each in _names().items() if server != url} | {url: name}
    with tempfile.NamedTemporaryFile(dir=keyring.config_dir(), delete=False) as draft:
        draft.write(msgspec.json.encode(names))
    os.replace(draft.name, keyring.config_dir() / _FILE)
