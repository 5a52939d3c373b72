"""Keeping a name: its password and devices, and what a player can do to it."""

from typing import Annotated

from msgspec import Meta

from .base import Request, _Code, _Device, _Name

_Password = Annotated[str, Meta(max_length=1000)]


class SetPassword(Request, frozen=True, tag="set_password"):
    """Gives your name a password, with which `sign_in` works on any device."""

    password: _Password | None
    """From 8 to 200 characters. Nil removes it."""
    current: _Password = ""
    """The one that you have now, if you have one."""


class SignIn(Request, frozen=True, tag="sign_in"):
    """Gets this device a token for a name with a password, answered by `signed_in`. It needs no player."""

    name: _Name
    password: _Password
    device: _Device = ""


class AskPairing(Request, frozen=True, tag="pairing"):
    """Asks for a code that signs in one more device, answered by `pairing`. It ends any earlier one."""

    qr_site: Annotated[str, Meta(max_length=300)] | None = None
    """The `url` from /api/server. With it, the answer has the QR code of the code's link."""


class Pair(Request, frozen=True, tag="pair"):
    """Uses up a pairing code or a recovery code, answered by `signed_in`. It needs no player."""

    code: _Code
    """In any case, with or without its hyphens."""
    device: _Device = ""


class SignOut(Request, frozen=True, tag="sign_out"):
    """Ends the token of one of your devices, and closes its connections."""

    device: _Code | None = None
    """Its id. Nil is the device that sends this."""


class ChangeName(Request, frozen=True, tag="change_name"):
    """Renames you, in past races too. Your connections are then closed with 1012."""

    name: _Name
    password: _Password = ""
    """If you have one."""


class DeletePlayer(Request, frozen=True, tag="delete_player"):
    """Erases you for good: your name, devices, rating and records. It is refused while you are muted."""

    name: _Name
    """Your own, to show that you mean it."""
    password: _Password = ""
    """If you have one."""


class Block(Request, frozen=True, tag="block"):
    """Keeps a player's chat and invitations from you, and them out of your rooms and quick races."""

    player: _Code
    """Their id."""
    blocked: bool = True


class Dismiss(Request, frozen=True, tag="dismiss"):
    """Deletes a notice that you have read."""

    notice: _Code
    """Its id."""
