"""The `freecell-race` command."""

import gc
import io
import os
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from . import account, bots, offline, play, records, review, rooms, tournament, trial
from .output import print_error
from .usage import OneLineErrors, TextCommand

app = typer.Typer(
    cls=OneLineErrors,
    help="Race other people on the same numbered FreeCell deal.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(version("freecell-race"))
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


for command in (
    play.play,
    play.watch,
    account.sign_in,
    account.pair,
    account.password,
    rooms.rooms,
    review.review,
    records.leaderboard,
    records.player,
    records.best_times,
    offline.deal,
    offline.solve,
    offline.verify,
    bots.bots,
):
    app.command(cls=TextCommand)(command)
app.add_typer(tournament.app, name="tournament")
app.add_typer(trial.app, name="trial")


def main() -> None:
    """Run the command line. Typer itself ends quietly on Ctrl-C and on a closed pipe."""
    gc.freeze()  # What is imported stays to the end, and each full pass, as at the exit, would walk it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Names outgrow many a terminal's encoding.
    try:
        app(prog_name="freecell-race")
    except OSError as error:
        print_error(str(error))
        # What could not be written would otherwise fail once more, and loudly, as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(2)
