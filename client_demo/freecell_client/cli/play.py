"""`freecell-race play` and `watch`: all that can go wrong before the full screen opens."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from freecell_protocol.errors import ErrorCode, Refusal

from ..sdk.address import DEFAULT_URL
from ..sdk.client import Client
from ..terminal import identity
from ..terminal.links import PrivateLink, RoomLink, read_link, room_link
from .online import Url, run
from .output import fail, printable

if TYPE_CHECKING:
    from ..terminal.app import RaceApp

_NAME_REFUSED = (ErrorCode.NAME_TAKEN, ErrorCode.BAD_NAME)


def _decoded(text: str | None) -> str | None:
    if text is not None and text.encode(errors="replace").decode() != text:
        fail(f"{text} is not text in this terminal's encoding", 2)
    return text


Name = Annotated[
    str | None,
    typer.Option("--name", metavar="NAME", callback=_decoded, help="Your name, which is remembered."),
]


def play(
    code: Annotated[
        str | None, typer.Argument(metavar="[CODE]", help="A room's code or link, or your private link.")
    ] = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
) -> None:
    """Race in the terminal: from the lobby, or straight into a room."""
    link = None if code is None else _read(code)
    if isinstance(link, PrivateLink) and name is not None:
        fail("a private link already says who you are; leave out --name", 2)
    run(_play((link and link.url) or url, link, name))


def watch(
    code: Annotated[str, typer.Argument(metavar="CODE", help="A room's code or link.")],
    url: Url = DEFAULT_URL,
    name: Name = None,
    caster_key: Annotated[
        str | None,
        typer.Option(
            metavar="KEY",
            envvar="FREECELL_CASTER_KEY",
            callback=_decoded,
            help="See every board with no delay.",
        ),
    ] = None,
) -> None:
    """Watch a race in the terminal. It takes a name only to chat."""
    link = _read(code)
    if not isinstance(link, RoomLink):
        fail("that is a private link; give it to `freecell-race play`", 2)
    run(_watch(link.url or url, link.code, name, caster_key))


def _read(typed: str) -> RoomLink | PrivateLink:
    try:
        return read_link(typed)
    except ValueError as error:
        fail(str(error), 2)


async def _play(url: str, link: RoomLink | PrivateLink | None, name: str | None) -> None:
    code = link.code if isinstance(link, RoomLink) else None
    client, problem = Client(url), ""
    share_url = await _look(client, code)
    _require_terminal()
    if isinstance(link, PrivateLink):
        client = await identity.adopt(url, link.token)
    elif (name := name or identity.usual_name(url)) is not None:
        try:
            client = await identity.sign_in(url, name)
        except Refusal as refusal:
            if refusal.code not in _NAME_REFUSED:
                raise
            problem = str(refusal)

    from ..terminal.app import RaceApp

    await _show(RaceApp(client, share_url=share_url, code=code, problem=problem))


async def _watch(url: str, code: str, name: str | None, caster_key: str | None) -> None:
    client = Client(url, patience=None)
    share_url = await _look(client, code, caster_key)
    _require_terminal()
    if name is not None:
        client = await identity.sign_in(url, name)
    elif (name := identity.known_name(url)) is not None:
        try:
            client = await identity.sign_in(url, name)
        except Refusal as refusal:
            if refusal.code not in _NAME_REFUSED:
                raise
    room = await client.watch(code, caster_key=caster_key)

    from ..terminal.app import RaceApp

    await _show(RaceApp(client, share_url=share_url, watching=room, caster_key=caster_key))


async def _look(stranger: Client, code: str | None, caster_key: str | None = None) -> str:
    """Check the address, the code and the key, leaving no trace. Gives the server's address for links."""
    async with stranger:
        if code is not None:
            await stranger.watch(code, caster_key=caster_key)
    return await stranger.share_url()


def _require_terminal() -> None:
    if not all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        fail("this command needs a terminal; in a script, use `rooms --json`, `bots` or the SDK", 2)


async def _show(app: "RaceApp") -> None:
    try:
        await app.run_async()
    finally:
        await app.client.close()
    if app.return_code:
        raise typer.Exit(app.return_code)
    if (code := app.kept_seat) is not None:
        print(
            printable(f"Your seat is kept. To go back: freecell-race play {room_link(app.client.url, code)}")
        )
