"""`freecell-race leaderboard`, `player` and `best-times`."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Annotated, Literal, TypeVar

import msgspec
import typer

from freecell_protocol.links import challenge_link
from freecell_protocol.ratings import PROVISIONAL_RACES
from freecell_protocol.reports import BestTime, PastRace, PlayerPage, Rivalry

from ..links import read_deal, read_player
from ..sanitise import sanitise
from ..sdk.address import DEFAULT_URL
from ..sdk.client import Client
from ..terminal.phrases import count
from ..terminal.tournament_phrases import local_time
from ..wording import clock, ordinal, outcome, rating, rating_change
from .arguments import read
from .chart import chart
from .figures import figures
from .online import AsJson, Limit, Offset, Url, run
from .output import fail, print_records, print_table

Record = TypeVar("Record", bound=msgspec.Struct)

_PAGE = 20
_GLIMPSE = 5
_RUN = (">Time", ">Moves", ">First sight", "Race its ghost")


def leaderboard(
    limit: Limit = _PAGE, offset: Offset = 0, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """List the rated players, highest first."""
    board = run(Client(url).leaderboard(offset=offset, limit=limit))
    if as_json:
        print_records(board.players)
        return
    if not board.total:
        print("Nobody is rated yet. Be the first with `freecell-race play --quick`.")
        return
    is_any_held = any(each.held_back for each in board.players)
    print_table(
        (">Rank", "Player", "Rating", ">±", ">Races", ">Held back" if is_any_held else ""),
        [
            (
                each.rank,
                each.name,
                rating(each.rating, provisional=each.provisional),
                each.uncertainty,
                each.races,
                each.held_back or "",
            )
            for each in board.players
        ],
    )
    if any(each.provisional for each in board.players):
        print(f"? is provisional: fewer than {PROVISIONAL_RACES} rated races.")
    if is_any_held:
        print("Points won from new names are held back, and the order is by rating less those.")
    _print_rest(offset, len(board.players), board.total)


def best_times(
    typed: Annotated[str, typer.Argument(metavar="N", help="The deal's number or link.")],
    limit: Limit = _PAGE,
    offset: Offset = 0,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List a deal's fastest wins, with links to race their ghosts."""
    deal, server = read(read_deal, typed)
    client = Client(server or url)
    page = run(client.deal_page(deal, offset=offset, limit=limit))
    if as_json:
        print_records(page.best)
    elif not page.total:
        print(
            f"Deal {deal} cannot be won." if page.winnable is False else f"Deal {deal} has no best time yet."
        )
    else:
        site = run(client.share_url())
        rows = [(rank, each.name, *_run(each, site)) for rank, each in enumerate(page.best, offset + 1)]
        print_table((">Rank", "Player", *_RUN), rows)
        _print_rest(offset, len(rows), page.total)


def player(
    typed: Annotated[str, typer.Argument(metavar="NAME", help="The player's name or link.")],
    part: Annotated[
        Literal["races", "best", "rivals"] | None,
        typer.Argument(metavar="[races|best|rivals]", help="Only this list, a page at a time."),
    ] = None,
    limit: Limit = _PAGE,
    offset: Offset = 0,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Show a player's figures, rating, best times, rivals and races."""
    name, server = read(read_player, typed)
    if not name.strip():
        fail("give NAME, the player's name or link", 2)
    client = Client(server or url)
    if part == "best":
        best = run(client.best_times(name, offset=offset, limit=limit))
        _print_list(best.best, best.total, offset, as_json, partial(_print_best, client=client))
    elif part == "rivals":
        met = run(client.rivals(name, offset=offset, limit=limit))
        _print_list(met.rivals, met.total, offset, as_json, _print_rivals)
    else:
        page = run(client.player_page(name, offset=offset, limit=limit))
        if part == "races":
            _print_list(page.races, page.total, offset, as_json, _print_races)
        elif as_json:
            print_records([page])
        else:
            _print_page(page, client)
            _print_rest(offset, len(page.races), page.total)


def _print_list(
    records: Sequence[Record],
    total: int,
    offset: int,
    as_json: bool,
    show: Callable[[Sequence[Record]], None],
) -> None:
    if as_json:
        print_records(records)
    elif total:
        show(records)
        _print_rest(offset, len(records), total)
    else:
        print("None yet.")


def _print_page(page: PlayerPage, client: Client) -> None:
    print(f"{sanitise(page.name)}{' (bot)' * page.bot}: {count(page.total, 'race')}")
    for line in figures(page.stats):
        print(line)
    if (now := page.rating) is None:
        print("Programs are not rated." if page.bot else "No rating yet: it comes with the first rated race.")
    else:
        basis = f"after {count(now.races, 'rated race')}{', provisional' * now.provisional}"
        print(f"Rating {now.rating} ± {now.uncertainty} {basis}")
        if now.held_back:
            print(f"The leaderboard holds back {count(now.held_back, 'point')}, won from new names.")
    if len(page.chart) > 1:
        print(
            "", *chart([point.rating for point in page.chart], shutil.get_terminal_size().columns), sep="\n"
        )
    if best := page.best_times.best[:_GLIMPSE]:
        print(f"\nBest times{_glimpse(page.best_times.total, 'best')}")
        _print_best(best, client)
    if rivals := page.rivalries.rivals[:_GLIMPSE]:
        print(f"\nRivals{_glimpse(page.rivalries.total, 'rivals')}")
        _print_rivals(rivals)
    if page.races:
        print("\nRaces")
        _print_races(page.races)


def _glimpse(total: int, part: str) -> str:
    return f" ({_GLIMPSE} of {total}; add `{part}` for the rest)" if total > _GLIMPSE else ""


def _run(best: BestTime, site: str) -> tuple[object, ...]:
    first_sight = "" if best.first_sight_ms is None else clock(best.first_sight_ms)
    return clock(best.time_ms), best.moves, first_sight, challenge_link(site, best.race, best.seat)


def _print_best(times: Iterable[BestTime], client: Client) -> None:
    site = run(client.share_url())
    print_table((">Deal", *_RUN), [(each.deal, *_run(each, site)) for each in times])


def _print_rivals(rivals: Iterable[Rivalry]) -> None:
    rows = [(each.name, each.wins, each.losses, each.draws) for each in rivals]
    print_table(("Against", ">Ahead", ">Behind", ">Level"), rows)


def _print_races(races: Iterable[PastRace]) -> None:
    rows = [
        (
            local_time(each.ended_at),
            each.race,
            each.deal,
            "" if each.result.place is None else f"{ordinal(each.result.place)} of {each.racers}",
            outcome(each.result),
            "" if each.rating is None else rating_change(each.rating),
        )
        for each in races
    ]
    print_table(("Ended", "Race", ">Deal", "Place", ">Result", "Rating"), rows)


def _print_rest(offset: int, shown: int, total: int) -> None:
    """Where this page lies in the whole list, unless it is the whole."""
    if total and not shown:
        print(f"The list ends at {total}; give a smaller --offset.")
    elif shown < total:
        more = f" For more, add --offset {offset + shown}." if offset + shown < total else ""
        print(f"{offset + 1} to {offset + shown} of {total}.{more}")
