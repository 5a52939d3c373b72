"""`freecell-race tournament`."""

import typer

from ..usage import TextCommand
from . import amending, creating, editing, organising, playing, reading, rehearsing, rosters

app = typer.Typer(help="Run, enter or follow a tournament.", no_args_is_help=True, rich_markup_mode=None)
app.command(cls=TextCommand)(creating.create)
app.command("list", cls=TextCommand)(reading.list_tournaments)
for command in (
    playing.join,
    playing.check_in,
    playing.withdraw,
    playing.release,
    reading.show,
    reading.export,
    reading.verify,
    editing.edit,
    rosters.add,
    organising.links,
    organising.reissue,
    organising.open_check_in,
    rosters.reseed,
    organising.remove,
    organising.start,
    organising.pause,
    organising.resume,
    organising.extend,
    organising.disqualify,
    amending.reinstate,
    amending.replay,
    amending.correct,
    organising.appoint,
    organising.dismiss,
    organising.cancel,
    rehearsing.rehearse,
):
    app.command(cls=TextCommand)(command)
