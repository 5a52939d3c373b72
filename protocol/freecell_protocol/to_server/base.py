"""What every message has, and the two that every connection sends."""

from typing import Annotated

from msgspec import Meta, Struct

_Count = Annotated[int, Meta(ge=0, le=2**53 - 1)]
_Name = Annotated[str, Meta(max_length=1000)]
_Names = Annotated[tuple[_Name, ...], Meta(max_length=4096)]
_Device = Annotated[str, Meta(max_length=200)]
_Code = Annotated[str, Meta(max_length=100)]


class Message(Struct, frozen=True, tag_field="t", omit_defaults=True):
    pass


class Request(Message, frozen=True, kw_only=True):
    """A message that is answered, by `error` if it fails and by `ok` unless it has an answer of its own."""

    id: _Count = 0
    """Any number. The answer repeats it."""


class Hello(Request, frozen=True, tag="hello"):
    """The first message, answered by `welcome`. With neither name nor token, you can only watch."""

    name: Annotated[str, Meta(max_length=1000)] | None = None
    """Creates a player, unless `token` already belongs to one."""
    token: Annotated[str, Meta(max_length=200)] | None = None
    """Signs in. To create a player with a token of your own, send 32 or more random characters."""
    bot: bool = False
    """Labels a new player as a program, which is never rated or in the best times. Refused for a person."""
    device: _Device = ""
    """What a new player's list of devices calls this one, such as `Firefox on Android`."""
    invitation: _Code | None = None
    """A moderator's code, where sign-up is by invitation."""


class Ping(Request, frozen=True, tag="ping"):
    """The heartbeat, answered by `pong`."""
