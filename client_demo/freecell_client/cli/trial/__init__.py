"""`freecell-race trial`."""

import typer

from ..usage import TextCommand
from . import creating, reading, rehearsing, verifying

app = typer.Typer(
    help="Create, read or check a time trial. To play one, give its code to `play`.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command(cls=TextCommand)(creating.create)
app.command("list", cls=TextCommand)(reading.list_trials)
for command in (reading.show, reading.export, verifying.verify, rehearsing.rehearse):
    app.command(cls=TextCommand)(command)
