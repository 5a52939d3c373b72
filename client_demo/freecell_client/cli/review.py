"""`freecell-race review`."""

import asyncio
import textwrap
import time
from typing import Annotated

import msgspec
import typer

from freecell_protocol.analysis import SPLITS, RaceAnalysis
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.reports import RaceReport

from ..links import ChallengeLink, RoomLink, read_link
from ..sanitise import sanitise
from ..sdk.address import DEFAULT_URL
from ..sdk.client import Client
from ..terminal.analysis_phrases import finding, split_time
from ..wording import clock, ghost_mark, ordinal, outcome
from .arguments import read
from .online import AsJson, Url, run
from .output import fail, print_json, print_table

_PATIENCE_SECONDS = 60
_PAUSE_SECONDS = 1
_WIDTH = 78


def review(
    code: Annotated[str, typer.Argument(metavar="CODE", help="The race's code or link.")],
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Show a finished race's splits, lead changes and losing moves."""
    link = read(read_link, code)
    if not isinstance(link, RoomLink | ChallengeLink):
        fail("that is not a race's code or link: a code is like K7QX4M, and a link ends in /r/K7QX4M", 2)
    report, analysis = run(_analyse(Client(link.url or url), link.code))
    if as_json:
        print_json(msgspec.to_builtins(analysis))
    else:
        _print_review(report, analysis)


async def _analyse(client: Client, code: str) -> tuple[RaceReport, RaceAnalysis]:
    report = await client.race(code)
    if report.phase == "cancelled":
        raise Refusal(ErrorCode.WRONG_PHASE, f"race {code} was cancelled, so it has no review")
    if report.phase != "finished" and not report.sealed:  # The server says why a sealed race has none.
        raise Refusal(
            ErrorCode.WRONG_PHASE, f"race {code} is not over; until it is, use `freecell-race watch`"
        )
    give_up_at = time.monotonic() + _PATIENCE_SECONDS
    while True:
        analysis = await client.analysis(code, wait=False)
        if analysis.complete or time.monotonic() > give_up_at:
            return report, analysis
        await asyncio.sleep(_PAUSE_SECONDS)


def _print_review(report: RaceReport, analysis: RaceAnalysis) -> None:
    racers = {racer.seat: racer for racer in report.standings}
    names = {seat: sanitise(racer.name) + ghost_mark(racer) for seat, racer in racers.items()}
    print(sanitise(f"Race {report.race}, deal {report.deal}"), end="\n\n")
    rows = []
    for each in analysis.players:
        racer = racers[each.seat]
        place = "-" if racer.place is None else ordinal(racer.place)
        rows.append((place, names[each.seat], *map(split_time, each.splits), outcome(racer), racer.moves))
    print_table(("Place", "Racer", *(f">{cards} home" for cards in SPLITS), ">Result", ">Moves"), rows)
    if len(racers) > 1 and analysis.lead_changes:
        print()
        leads = [(clock(each.time_ms), names[each.seat], each.cards_home) for each in analysis.lead_changes]
        print_table((">Time", "Took the lead", ">Home"), leads)
    for each in analysis.players:
        print(f"\n{names[each.seat]}")
        lines = finding(each, complete=analysis.complete)
        if each.losing_move is not None and each.losing_move.winning_notation:
            lines += ["In its place, this wins:", sanitise(each.losing_move.winning_notation)]
        for line in lines:
            print(textwrap.fill(line, _WIDTH, initial_indent="  ", subsequent_indent="  "))
    if not analysis.complete:
        print("\nThe solver has not finished. Run this again for the rest.")
