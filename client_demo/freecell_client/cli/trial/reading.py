"""The commands that read trials, and need no name: list, show and export."""

from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace

from freecell_protocol.files.sheets import trial_header, trial_lines
from freecell_protocol.trials import TrialInfo, TrialStanding

from ...sanitise import sanitise
from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ...sdk.trial import Trial
from ...terminal import trial_phrases
from ...terminal.tournament_phrases import local_time
from ...wording import clock
from ..exporting import Output, wants_json, write_export
from ..online import AsJson, Limit, Offset, Url, run
from ..output import fail, print_json, print_records, print_table
from .arguments import Code, trial_at


def list_trials(
    past: Annotated[bool, typer.Option("--past", help="Those that have closed, the latest first.")] = False,
    limit: Limit = 100,
    offset: Offset = 0,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List the public trials that are open or to come, the soonest to close first."""
    listings = run(Client(url).trials(past=past, offset=offset, limit=limit)).trials
    if as_json:
        print_records(listings)
    elif not listings:
        print("No public trials. Make one with `freecell-race trial create`.")
    else:
        rows = [
            (
                each.trial,
                each.settings.name,
                each.phase,
                each.settings.deals,
                each.players,
                local_time(each.opens_at),
                local_time(each.closes_at),
            )
            for each in listings
        ]
        print_table(("Code", "Name", "State", ">Deals", ">Players", "Opens", "Closes"), rows)


def show(
    code: Code,
    index: Annotated[
        int | None, typer.Option(metavar="N", help="Order the standings by this deal alone, from 1.")
    ] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's row.")] = None,
    limit: Limit = 20,
    offset: Offset = 0,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Show a trial, with a page of its standings and the audit list."""
    _, trial = trial_at(code, url)
    t = run(trial.read(offset=offset, limit=limit, index=index, player=player))
    if as_json:
        print_json(msgspec.to_builtins(t))
        return
    print(sanitise(f"{t.settings.name} ({t.trial}): {trial_phrases.state(t, t.now)}"))
    print(f"{local_time(t.opens_at)} to {local_time(t.closes_at)}. {trial_phrases.terms(t.settings)}\n")
    print_standings(t, index)
    if player is None and (more := t.total - offset - len(t.standings)) > 0:
        print(f"{more} more: use --offset {offset + len(t.standings)}, or `trial export` for all.")
    if t.disqualified:
        print("\n" + sanitise(f"Disqualified: {', '.join(t.disqualified)}"))
    if t.audit:
        print()
        acts = [(local_time(act.at), f"{act.by} {act.text}") for act in t.audit]
        print_table(("When", "What the organisers did"), acts)
    print("\n" + sanitise(f"Seed's hash: {t.seed_hash}"))
    if t.seed is not None and t.deals is not None:
        print(sanitise(f"Seed: {t.seed}"))
        print(f"Deals: {', '.join(map(str, t.deals))}")


def print_standings(t: TrialInfo, index: int | None = None) -> None:
    """With an `index`, the results are of that deal alone."""
    if not t.standings:
        print(trial_phrases.no_standings(t))
    elif index is None:
        rows = [
            (*_who(each), each.solved, clock(each.time_ms) if each.solved else "") for each in t.standings
        ]
        print_table((">Place", "Player", ">Solved", ">Time"), rows)
    else:
        runs = [
            (*_who(each), trial_phrases.deal_result(result), result.tries, result.race)
            for each in t.standings
            for result in each.results
            if result.index == index
        ]
        print_table((">Place", "Player", f">Deal {index}", ">Tries", "Race"), runs)


def _who(row: TrialStanding) -> tuple[int | str, str]:
    return row.place or "", row.name + " (bot)" * row.bot


def export(code: Code, output: Output = None, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Write all the standings as CSV, or the whole trial as JSON with --json or to a .json file."""
    _, trial = trial_at(code, url)
    t = run(read_whole(trial))
    if wants_json(as_json, output):
        data = msgspec.json.encode(t) + b"\n"
    elif trial_phrases.hides_standings(t):
        fail("a blind trial has no standings until it closes")
    else:
        data = trial_header(t.settings.deals) + b"".join(trial_lines(t.standings, t.settings.deals))
    write_export(data, output)


async def read_whole(trial: Trial) -> TrialInfo:
    """With every row of its standings. They are read last, so they are final if it says `closed`."""
    t = await trial.read(limit=1)
    rows = [row async for row in trial.standings()]
    return replace(t, standings=rows, total=len(rows))
