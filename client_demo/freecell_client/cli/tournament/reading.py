"""The commands that anyone can run, with no name: list, show, export and verify."""

from typing import Annotated, Literal

import msgspec
import typer
from rich.console import Console
from rich.text import Text

from freecell_protocol.draw import deal_for, seed_hash
from freecell_protocol.files.sheets import matches_lines, standings_lines
from freecell_protocol.tournaments import TournamentInfo

from ...sanitise import sanitise
from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ...terminal.tournament_phrases import PHASES, format_name, local_time, summary, verdict
from ..draw_check import NotedHash, conclude, hash_problems
from ..exporting import Output, wants_json, write_export
from ..online import AsJson, Limit, Offset, Url, run
from ..output import fail, print_json, print_records, print_table
from .arguments import Code, tournament_at


def list_tournaments(
    past: Annotated[bool, typer.Option("--past", help="Those that have finished.")] = False,
    limit: Limit = 100,
    offset: Offset = 0,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List the public tournaments, newest first."""
    listings = run(Client(url).tournaments(past=past, offset=offset, limit=limit)).tournaments
    if as_json:
        print_records(listings)
    elif not listings:
        print("No public tournaments. Make one with `freecell-race tournament create`.")
    else:
        rows = [
            (
                each.tournament,
                each.name,
                format_name(each.format),
                "paused" if each.paused else PHASES[each.phase],
                each.entrants,
                "" if each.starts_at is None else local_time(each.starts_at),
                "" if each.organiser is None else each.organiser.name,
            )
            for each in listings
        ]
        print_table(("Code", "Name", "Format", "State", ">Players", "Start", "Organiser"), rows)


def _fetch(code: str, url: str) -> tuple[Client, TournamentInfo]:
    link = tournament_at(code)
    client = Client(link.url or url)
    return client, run(client.tournament(link.code))


def show(code: Code, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Draw the bracket or table, with the standings and the audit list."""
    _, t = _fetch(code, url)
    if as_json:
        print_json(msgspec.to_builtins(t))
        return
    # Their colours come with Textual, which the other commands need not wait for.
    from ...terminal.brackets import Brackets
    from ...terminal.tournament_tables import audit_list, description_lines, standings_table

    console = Console(highlight=False)
    about = [Text.assemble((sanitise(t.name), "bold"), " ", sanitise(f"({t.tournament}): {summary(t)}"))]
    if t.phase in ("finished", "cancelled"):
        about.append(Text(verdict(t), "bold"))
    elif t.phase != "running" and t.starts_at is not None:
        about.append(Text(f"It starts at {local_time(t.starts_at)}."))
    about += [Text(sanitise(notice)) for notice in t.notices]
    for stage, other in ("knockout", t.next_stage), ("group stage", t.group_stage):
        if other is not None:
            about.append(Text(sanitise(f"Its {stage} is {other}.")))
    if t.settings.seeding == "rating":
        about.append(Text("Seeding is by rating, with the unrated last."))
    draw = [
        Text(sanitise(f"Seed's hash: {t.seed_hash}")),
        *([Text(sanitise(f"Seed: {t.seed}"))] if t.seed else []),
    ]
    draw += [
        Text(sanitise(f"Seed before it was reopened: {seed} (hash {seed_hash(seed)})"))
        for seed in t.earlier_seeds
    ]
    brackets = Brackets(t, console.width)
    parts = [about, description_lines(t, console.width), brackets.lines(), standings_table(t, console.width)]
    parts += [audit_list(t, console.width) if t.audit else [], draw]
    lines = [line for part in parts if part for line in (Text(), *part)][1:]
    for line in lines:
        line.rstrip()
    console.print(Text("\n").join(lines), soft_wrap=True)


def export(
    code: Code,
    part: Annotated[
        Literal["standings", "matches"] | None,
        typer.Argument(
            metavar="[standings|matches]", help="By default the standings, or as JSON everything."
        ),
    ] = None,
    output: Output = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Write the standings or the matches as CSV, or as JSON with --json or to a .json file."""
    _, t = _fetch(code, url)
    if wants_json(as_json, output):
        data = msgspec.json.encode(t if part is None else {part: getattr(t, part)}) + b"\n"
    else:
        data = b"".join(matches_lines(t) if part == "matches" else standings_lines(t))
    write_export(data, output)


def verify(code: Code, noted: NotedHash = None, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Check the seed against its hash, and every game's deal against the seed.

    Exits with 0 if all is as it should be, and with 1 if not.
    """
    client, t = _fetch(code, url)
    if t.seed is None:
        fail(f"the seed is published when the tournament is over; note its hash, {t.seed_hash}")
    seeds = (*t.earlier_seeds, t.seed)
    problems = hash_problems(seeds, t.seed_hash, noted)
    deals = run(_deals(client, [race for match in t.matches for race in match.races]))
    problems += [
        f"{race} had deal {deal}, but the seed gives {due}"
        for race, deal in deals.items()
        if deal != (due := deal_for(t.seed, race)) and all(deal != deal_for(seed, race) for seed in seeds)
    ]
    about = {"tournament": t.tournament, "seed": t.seed, "seed_hash": t.seed_hash, "races": len(deals)}
    sound = f"The seed matches its hash, and gives the deal of every game ({len(deals)} checked)."
    conclude(about, problems, sound, as_json)


async def _deals(client: Client, races: list[str]) -> dict[str, int | None]:
    return {race: (await client.race(race)).deal for race in races}
