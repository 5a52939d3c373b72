"""Who you are on each server, from one run to the next."""

import platform
import secrets

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal

from .sdk import keyring
from .sdk.address import Address
from .sdk.client import Client
from .sdk.reads import fetch_document

DEVICE = f"Terminal on {platform.system().replace('Darwin', 'macOS') or 'a computer'}"
"""What a player's list of devices calls this one."""

_FILE = "names.json"
_CREATED_FILE = "tournaments.json"
_SUFFIX_TRIES = 5


class _Limits(msgspec.Struct):
    max_name_length: int


class _About(msgspec.Struct):
    limits: _Limits


def known_name(url: str) -> str | None:
    """The name that you last used on this server."""
    return _names().get(url)


def usual_name(url: str) -> str | None:
    """The same, or on a new server the name that you last used anywhere."""
    names = _names()
    return names.get(url) or next(reversed(names.values()), None)


def has_used(url: str, name: str) -> bool:
    """If not, to sign in as `name` is to register a player."""
    return keyring.has_token(Address.parse(url), name)


async def sign_in(url: str, name: str, invitation: str | None = None) -> Client:
    """Be `name`, now and next time. Raises Refusal or OSError."""
    client = Client(url, name, patience=None, invitation=invitation, device=DEVICE)
    await client.connect()
    keep(url, client)
    return client


async def sign_in_like(url: str, name: str, invitation: str | None = None) -> Client:
    """The same, with a number after the name if it is someone else's."""
    candidate = name
    for _ in range(_SUFFIX_TRIES):
        try:
            return await sign_in(url, candidate, invitation)
        except Refusal as refusal:
            if refusal.code != ErrorCode.NAME_TAKEN:
                raise
        about = await fetch_document(Address.parse(url), "/api/server", _About)
        suffix = f" {100 + secrets.randbelow(900)}"
        candidate = name[: max(0, about.limits.max_name_length - len(suffix))].rstrip() + suffix
    return await sign_in(url, candidate, invitation)


async def adopt(url: str, token: str) -> Client:
    """Be the player of a private link, now and next time. Raises Refusal or OSError."""
    client = Client(url, token=token, patience=None)
    await client.connect()
    keep(url, client)
    return client


async def sign_in_by_password(url: str, name: str, password: str) -> Client:
    """Be a player from another device, now and next time. Raises Refusal or OSError."""
    client = Client(url, patience=None, device=DEVICE)
    await client.sign_in(name, password)
    keep(url, client)
    return client


async def sign_in_by_code(url: str, code: str) -> Client:
    """The same by a pairing code or a recovery code."""
    client = Client(url, patience=None, device=DEVICE)
    await client.pair(code)
    keep(url, client)
    return client


def existing(url: str, name: str) -> Client:
    """For a name that `has_used`. It has only the token, so it cannot create a player."""
    return Client(url, token=keyring.token_for([Address.parse(url)], name))


def keep(url: str, client: Client) -> None:
    """Be this client's player next time, under the server's name for them, which an operator may change."""
    if client.player is not None and client.token is not None:
        keyring.keep(Address.parse(url), client.player.name, client.token)
        _remember(url, client.player.name)


def made_up_name(role: str) -> str:
    """For a script that gave no name."""
    return f"{role} {secrets.token_hex(3)}"


def creator_name(code: str) -> str | None:
    """The name under which you created this tournament, if you did."""
    return _names(_CREATED_FILE).get(code)


def remember_creator(code: str, name: str) -> None:
    _remember(code, name, _CREATED_FILE)


def _names(file: str = _FILE) -> dict[str, str]:
    """By server or by tournament, the most recent last."""
    try:
        return msgspec.json.decode((keyring.config_dir() / file).read_bytes(), type=dict[str, str])
    except (OSError, ValueError, msgspec.DecodeError):
        return {}


def _remember(key: str, name: str, file: str = _FILE) -> None:
    names = {other: each for other, each in _names(file).items() if other != key} | {key: name}
    keyring.write_whole(keyring.config_dir() / file, msgspec.json.encode(names).decode())
