"""What the commands that create a tournament or a trial share: some options, and who the organiser is."""

from typing import Annotated

import typer

from freecell_protocol.engine import Supermove

from .. import identity

Unlisted = Annotated[bool, typer.Option("--unlisted", help="Keep it out of the public list.")]
SupermoveOption = Annotated[Supermove, typer.Option(help="How many cards move as a run.")]
Autoplay = Annotated[bool, typer.Option(help="Safe cards go home by themselves.")]
Undo = Annotated[bool, typer.Option(help="Moves can be taken back.")]


async def organiser_name(url: str, name: str | None, invitation: str | None) -> str:
    """`name`, which is remembered, or else your usual name on this server, or else a made-up one."""
    if name is not None:
        await identity.sign_in(url, name, invitation)
    return name or identity.known_name(url) or identity.made_up_name("Organiser")
