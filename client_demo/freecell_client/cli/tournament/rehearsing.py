"""`freecell-race tournament rehearse`."""

import contextlib
import math
from typing import Annotated

import msgspec
import typer

from freecell_protocol.links import tournament_link
from freecell_protocol.tournaments import TournamentSettings

from ...bots import new_bots, time_needed
from ...rehearsal import Rehearsal, call_off, persist
from ...sdk.address import DEFAULT_URL
from ...sdk.tournament import Tournament
from ...terminal.tournament_phrases import verdict, versus
from ..arguments import Invitation
from ..creating import Unlisted
from ..online import AsJson, Urls, run
from ..output import fail, print_error, print_json, printable
from .creating import (
    USUAL,
    USUAL_FORMAT,
    Advance,
    BestOf,
    FormatOption,
    Groups,
    HeatSize,
    Rounds,
    SpectatorDelay,
    ThirdPlace,
    check,
)


def rehearse(
    url: Urls = None,
    kind: FormatOption = USUAL_FORMAT,
    players: Annotated[int, typer.Option(metavar="N", min=2, max=4096, help="How many bots.")] = 8,
    pace: Annotated[
        float, typer.Option(metavar="SECONDS", min=0, max=60, help="Time for each move; 0 is flat out.")
    ] = 0.05,
    groups: Groups = None,
    best_of: BestOf = USUAL.best_of,
    third_place: ThirdPlace = False,
    rounds: Rounds = None,
    heat_size: HeatSize = USUAL.heat_size,
    advance: Advance = USUAL.advance,
    spectator_delay: SpectatorDelay = USUAL.spectator_delay or 0,
    unlisted: Unlisted = False,
    invitation: Invitation = None,
    as_json: AsJson = False,
) -> None:
    """Have bots play a whole tournament on a server."""
    if math.isnan(pace):
        fail("--pace must be a number of seconds", 2)
    settings = TournamentSettings(
        name="Rehearsal",
        public=not unlisted,
        format=kind,
        size=players,
        best_of=best_of,
        third_place=third_place,
        rounds=rounds,
        heat_size=heat_size,
        advance=advance,
        groups=groups,
        starts_after=None if groups is None else 0,
        countdown=0,
        no_show=600,  # Long enough for one process to solve a whole round's deals.
        time_limit=time_needed(pace),
        spectator_delay=None if spectator_delay < 0 else spectator_delay,
    )
    if groups is not None and kind not in ("single", "double"):
        fail("--groups is for --format single or double", 2)
    check(settings, players)
    if not run(_rehearse(url or [DEFAULT_URL], settings, players, pace, as_json, invitation)):
        fail("the tournament was cancelled")


async def _rehearse(
    urls: list[str],
    settings: TournamentSettings,
    count: int,
    pace: float,
    as_json: bool,
    invitation: str | None = None,
) -> bool:
    *players, organiser = new_bots(urls, count + 1, invitation)
    async with contextlib.AsyncExitStack() as stack:
        for client in (organiser, *players):
            stack.push_async_callback(client.close)
        created = await organiser.create_tournament(settings)
        code = created.code
        if created.warning:
            print_error(created.warning)
        print_json({"tournament": code})
        if not as_json:
            print(f"Watch it at {tournament_link(organiser.url, code)}", flush=True)
        tournament = await persist(lambda: organiser.follow(code))
        stack.push_async_callback(_call_off_unless_over, tournament)
        if (knockout := await persist(tournament.last_stage)) is not tournament:
            stack.push_async_callback(_call_off_unless_over, knockout)
        _tell_as_they_come(tournament, as_json)
        await Rehearsal(tournament, players, pace).run()
        if knockout is not tournament and tournament.phase == "finished":
            tournament = knockout
            if not as_json:
                print(f"The knockout is at {tournament_link(organiser.url, knockout.code)}", flush=True)
            _tell_as_they_come(knockout, as_json)
            await Rehearsal(knockout, players, pace).play()
    if as_json:
        print_json(msgspec.to_builtins(tournament.info))
    else:
        print(verdict(tournament.info), flush=True)
    return tournament.phase == "finished"


async def _call_off_unless_over(tournament: Tournament) -> None:
    if not tournament.is_over:
        await call_off(tournament)


def _tell_as_they_come(tournament: Tournament, as_json: bool) -> None:
    told: set[str] = set()
    tournament.listen(lambda _: _tell_results(tournament, told, as_json))


def _tell_results(tournament: Tournament, told: set[str], as_json: bool) -> None:
    for match in tournament.info.matches:
        if match.status != "done" or match.how == "bye" or match.id in told:
            continue
        told.add(match.id)
        # A listener must not raise. The last line meets the same closed pipe, and ends the command.
        with contextlib.suppress(OSError):
            if as_json:
                print_json({"match": match.id, "players": match.players, "winner": match.winner})
            else:
                no_winner = "a draw" if match.draw else "no winner"
                result = f"{match.winner} wins" if match.winner else no_winner
                print(printable(f"{match.id:7} {versus(match)}: {result}"), flush=True)
