"""`freecell-race tournament create`."""

from datetime import datetime
from typing import Annotated, Literal, cast

import msgspec
import typer

from freecell_protocol.links import tournament_caster_link, tournament_link
from freecell_protocol.to_client import Created
from freecell_protocol.tournaments import (
    LARGEST_GROUP,
    LARGEST_ROUND_ROBIN,
    MOST_QUALIFIERS,
    Format,
    TournamentSettings,
)

from ... import identity
from ...sdk.address import DEFAULT_URL
from ...sdk.client import Client
from ..arguments import Invitation, Name
from ..creating import Autoplay, SupermoveOption, Undo, Unlisted, organiser_name
from ..online import AsJson, Url, run
from ..output import fail, print_error, print_json, printable
from ..times import moment
from .acting import PATIENCE, claim_links, pointing_to_links, print_links
from .roster_file import Encoding, NameColumn, Roster, SeedColumn, read_roster_file

USUAL = TournamentSettings()
USUAL_FORMAT = cast(Format, USUAL.format)
_DAY = 86_400
_LONGEST_DESCRIPTION = 2000

FormatOption = Annotated[Format, typer.Option("--format", help="How it is played.")]
BestOf = Annotated[int, typer.Option(metavar="N", min=1, max=9, help="Games in a head-to-head match.")]
ThirdPlace = Annotated[bool, typer.Option("--third-place", help="Single elimination: play for third place.")]
Rounds = Annotated[int | None, typer.Option(metavar="N", min=1, max=20, help="Swiss: how many rounds.")]
HeatSize = Annotated[int, typer.Option(metavar="N", min=2, max=1024, help="Heats: racers in each, at most.")]
Advance = Annotated[
    int, typer.Option(metavar="N", min=1, max=512, help="Heats or groups: how many of each go on.")
]
Groups = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=26, help="Play so many groups before the knockout.")
]
SpectatorDelay = Annotated[
    int,
    typer.Option(
        metavar="SECONDS", min=-1, max=_DAY, help="How late boards are shown; -1 is after the game."
    ),
]


def create(
    title: Annotated[str, typer.Option(metavar="TEXT", help="What the tournament is called.")] = USUAL.name,
    description: Annotated[str, typer.Option(metavar="TEXT", help="Shown on its page.")] = "",
    kind: FormatOption = USUAL_FORMAT,
    groups: Groups = None,
    roster: Roster = None,
    name_column: NameColumn = None,
    seed_column: SeedColumn = None,
    encoding: Encoding = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only read the roster; needs no server.")
    ] = False,
    roster_only: Annotated[bool, typer.Option("--roster-only", help="Nobody else can enter.")] = False,
    unlisted: Unlisted = False,
    size: Annotated[int | None, typer.Option(metavar="N", min=2, max=4096, help="Entrants at most.")] = None,
    seeding: Annotated[
        Literal["list", "random", "rating"],
        typer.Option(help="list: as on the roster, then by entry. rating: highest first, unrated last."),
    ] = USUAL.seeding,
    best_of: BestOf = USUAL.best_of,
    third_place: ThirdPlace = False,
    rounds: Rounds = None,
    heat_size: HeatSize = USUAL.heat_size,
    advance: Advance = USUAL.advance,
    starts_at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Start by itself: 19:30, '2031-05-04 19:30' or +10m.")
    ] = None,
    check_in: Annotated[
        int, typer.Option(metavar="SECONDS", min=0, max=_DAY, help="Check-in before --starts-at; 0 is none.")
    ] = USUAL.check_in,
    no_show: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=_DAY, help="Time to get ready for a game.")
    ] = USUAL.no_show,
    time_limit: Annotated[
        int, typer.Option(metavar="SECONDS", min=1, max=_DAY, help="Time for each game.")
    ] = USUAL.time_limit,
    grace: Annotated[
        int, typer.Option(metavar="SECONDS", min=0, max=_DAY, help="Heats: time after the first finish.")
    ] = USUAL.grace,
    countdown: Annotated[
        int, typer.Option(metavar="SECONDS", min=0, max=60, help="Before each game.")
    ] = USUAL.countdown,
    spectator_delay: SpectatorDelay = USUAL.spectator_delay or 0,
    caster: Annotated[bool, typer.Option("--caster", help="Get a key that shows every board live.")] = False,
    supermove: SupermoveOption = USUAL.supermove,
    autoplay: Autoplay = USUAL.autoplay,
    undo: Undo = USUAL.undo,
    hints: Annotated[bool, typer.Option(help="Players can ask for hints.")] = USUAL.hints,
    url: Url = DEFAULT_URL,
    name: Name = None,
    invitation: Invitation = None,
    as_json: AsJson = False,
) -> None:
    """Create a tournament that you organise, and print its links."""
    read = read_roster_file(roster, name_column, seed_column, encoding)
    names = read.names
    settings = TournamentSettings(
        name=title,
        description=description,
        format=kind,
        groups=groups,
        public=not unlisted,
        open=not roster_only,
        size=size,
        seeding=seeding,
        best_of=best_of,
        third_place=third_place,
        rounds=rounds,
        heat_size=heat_size,
        advance=advance,
        starts_at=None if starts_at is None else moment(starts_at, datetime.now()),
        check_in=check_in,
        no_show=no_show,
        supermove=supermove,
        autoplay=autoplay,
        undo=undo,
        hints=hints,
        time_limit=time_limit,
        grace=grace,
        countdown=countdown,
        spectator_delay=None if spectator_delay < 0 else spectator_delay,
        caster=caster,
    )
    check(settings, len(names))
    if not dry_run:
        run(_create(url, name, invitation, settings, names, as_json))
    elif as_json:
        print_json({"entrants": names})
    else:
        for seed, each in enumerate(names, 1):
            print(printable(f"{seed:3}  {each}"))
        for what, column in ("Names", read.name_column), ("Seeds", read.seed_column):
            if column:
                print(printable(f"{what} are from the column {column!r}."))
        print(f"{len(names)} on the roster. Nothing was created.", flush=True)


def check(settings: TournamentSettings, entrants: int) -> None:
    """What can be known to be wrong without a server, above all an option that would be ignored."""
    misplaced = {
        "--third-place is for --format single": settings.third_place and settings.format != "single",
        "--rounds is for --format swiss": settings.rounds is not None and settings.format != "swiss",
        "--best-of is not for heats": settings.best_of > 1 and settings.format == "heats",
        "--best-of takes an odd number": settings.best_of % 2 == 0,
        "--heat-size and --advance are for --format heats": settings.format != "heats"
        and (
            settings.heat_size != USUAL.heat_size
            or (settings.advance != USUAL.advance and not settings.groups)
        ),
        "--advance is at most half of --heat-size": 2 * settings.advance > settings.heat_size
        and not settings.groups,
        f"a round robin has at most {LARGEST_ROUND_ROBIN} players": settings.format == "round-robin"
        and not settings.groups
        and max(entrants, settings.size or 0) > LARGEST_ROUND_ROBIN,
        f"the roster has {entrants} names, which is more than --size": entrants > (settings.size or entrants),
        f"--description takes at most {_LONGEST_DESCRIPTION} characters": len(settings.description)
        > _LONGEST_DESCRIPTION,
    }
    for why, is_wrong in (_wrong_with_groups(settings, entrants) | misplaced).items():
        if is_wrong:
            fail(why, 2)
    try:
        msgspec.convert(msgspec.to_builtins(settings), TournamentSettings)
    except msgspec.ValidationError:
        fail("--title takes text of at most 80 characters", 2)


def _wrong_with_groups(settings: TournamentSettings, entrants: int) -> dict[str, bool]:
    if (groups := settings.groups) is None:
        return {}
    fewest, most = groups * max(2, settings.advance), groups * LARGEST_GROUP
    return {
        "--groups is for --format single, double or round-robin": settings.format in ("swiss", "heats"),
        f"from 2 to {MOST_QUALIFIERS} players can go on, which is --groups times --advance": not (
            2 <= groups * settings.advance <= MOST_QUALIFIERS
        ),
        f"--groups {groups} needs at least {fewest} players": (settings.size or fewest) < fewest,
        f"--groups {groups} takes at most {most} players": max(entrants, settings.size or 0) > most,
    }


async def _create(
    url: str,
    name: str | None,
    invitation: str | None,
    settings: TournamentSettings,
    names: list[str],
    as_json: bool,
) -> None:
    share_url = await Client(url).share_url()
    name = await organiser_name(url, name, invitation)
    async with Client(url, name, patience=PATIENCE, invitation=invitation, device=identity.DEVICE) as client:
        created = await client.create_tournament(settings, names)
        code, link = created.code, tournament_link(share_url, created.code)
        claims = None
        if created.warning:
            print_error(created.warning)
        try:
            _remember_creator(code, name)
            with pointing_to_links(client.url, code, "the tournament was created"):
                tournament = await client.follow(code) if names else None
                keys = await tournament.claims() if tournament else []
            for notice in tournament.info.notices if tournament else ():
                print_error(notice)
            claims = claim_links(share_url, code, keys)
        finally:  # The server tells the caster key only once.
            if as_json:
                about = {
                    "tournament": code,
                    "link": link,
                    "organiser": name,
                    "caster_key": created.caster_key,
                }
                print_json(about | {"entrants": names, "claims": claims})
            else:
                _print_created(created, name, share_url, client.url, claims or [])


def _remember_creator(code: str, name: str) -> None:
    try:
        identity.remember_creator(code, name)
    except OSError as error:
        print_error(f"could not note that you organise {code} ({error}); give its commands --name '{name}'")


def _print_created(created: Created, name: str, site: str, url: str, claims: list[dict[str, str]]) -> None:
    code = created.code
    print(printable(f"Tournament {code}, organised by {name}: {tournament_link(site, code)}"))
    if key := created.caster_key:
        print(printable(f"Caster link, shown only here: {tournament_caster_link(site, code, key)}"))
    if claims:
        print("\nSend each player their own link. Whoever opens one plays under that name.")
        print_links(claims, as_json=False)
    print(f"\nTo start it: freecell-race tournament start {tournament_link(url, code)}", flush=True)
