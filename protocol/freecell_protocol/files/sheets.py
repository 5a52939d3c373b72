"""The standings of tournaments, trials and seasons, and a tournament's matches, as CSV for a spreadsheet."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..events import SeasonInfo
from ..tournaments import Match, Standing, TournamentInfo
from ..trials import TrialStanding


def standings_lines(tournament: TournamentInfo) -> Iterator[bytes]:
    """While a league runs, its places are those so far."""
    figures = ["seed", "status", "wins", "draws", "losses"]
    tie_breaks = ("points", "buchholz", "sonneborn_berger", "game_difference", "group")
    figures += [
        name for name in tie_breaks if any(getattr(row, name) is not None for row in tournament.standings)
    ]
    times = defaultdict(list)
    for slot in (slot for match in tournament.matches for slot in match.slots):
        if slot.best_time_ms is not None:
            times[slot.entrant].append(slot.best_time_ms)

    def row(place: int | None, each: Standing) -> list[object]:
        cells = [place, _as_text(each.name), *(getattr(each, name) for name in figures)]
        return [*cells, _player_id(each), min(times[each.entrant], default=None), _yes_or_no(each.bot)]

    header = ["place", "name", *figures, "player_id", "best_time_ms", "program"]
    return _sheet(header, map(row, _places(tournament), tournament.standings))


def _places(tournament: TournamentInfo) -> Iterator[int | None]:
    so_far, seen = 1, Counter[str | None]()
    for each in tournament.standings:
        seen[each.group] = position = seen[each.group] + 1
        so_far = so_far if each.tied else position
        yield so_far if tournament.phase == "running" and each.points is not None else each.place


def matches_lines(tournament: TournamentInfo) -> Iterator[bytes]:
    """A row for each match, with a column for each of its places."""
    names = {standing.entrant: _as_text(standing.name) for standing in tournament.standings}
    ids = {standing.entrant: _player_id(standing) for standing in tournament.standings}
    width = max((len(match.slots) for match in tournament.matches), default=2)
    measure = "place" if tournament.settings.format == "heats" else "score"

    def row(match: Match) -> list[object]:
        cells: list[object] = [match.id, match.title, match.status, "draw" if match.draw else match.how]
        cells += [match.winner and _as_text(match.winner), " ".join(match.races)]
        # The games' score would contradict an organiser's ruling.
        shown = measure == "place" or match.how != "organiser"
        for slot in match.slots:
            name = None if slot.entrant is None else names[slot.entrant]
            cells += [name, getattr(slot, measure) if name and shown else None]
        padding = [None] * 2 * (width - len(match.slots))
        cells += [*padding, match.started_at, match.ended_at]
        for slot in match.slots:
            cells += [None if slot.entrant is None else ids[slot.entrant], slot.best_time_ms]
        return cells + padding

    def numbered(*columns: str) -> list[str]:
        return [f"{column}_{number}" for number in range(1, width + 1) for column in columns]

    header = ["match", "round", "status", "how", "winner", "races", *numbered("player", measure)]
    header += ["started_at", "ended_at", *numbered("player_id", "best_time_ms")]
    return _sheet(header, map(row, tournament.matches))


def trial_header(deals: int) -> bytes:
    each_deal = [f"deal_{index}_{column}" for index in range(1, deals + 1) for column in ("ms", "tries")]
    return _header(
        ["place", "name", "player", "program", "solved", "time_ms", "granted", *each_deal, "races"]
    )


def trial_lines(standings: Iterable[TrialStanding], deals: int) -> Iterator[bytes]:
    """A trial's standings come a page at a time, so these have no header."""
    for row in standings:
        tried = {each.index: (each.time_ms, each.tries) for each in row.results}
        each_deal = [cell for index in range(1, deals + 1) for cell in tried.get(index, (None, 0))]
        granted = sum(each.granted for each in row.results)
        who = _as_text(row.name), _as_text(row.player), _yes_or_no(row.bot)
        yield _line([row.place, *who, row.solved, row.time_ms, granted, *each_deal, " ".join(row.races)])


def season_lines(season: SeasonInfo) -> Iterator[bytes]:
    """A column of points for each event, and then one of places."""
    titles = [_as_text(f"{each.name} ({each.code})") for each in season.events]
    header = ["place", "name", "player_id", "points", *titles, *(f"{each} place" for each in titles)]
    yield "\ufeff".encode() + _line(header)
    for row in season.table:
        results = {each.event: each for each in row.results}
        found = [results.get(index) for index in range(len(titles))]
        cells = [row.place, _as_text(row.player.name), _as_text(row.player.id), row.points]
        yield _line(
            [*cells, *(each and each.points for each in found), *(each and each.place for each in found)]
        )


def _yes_or_no(answer: bool) -> str:
    return "yes" if answer else "no"


def _player_id(standing: Standing) -> str | None:
    return standing.player and _as_text(standing.player)


def _as_text(name: str) -> str:
    """A spreadsheet takes `=1+1` for a formula, and `007` or `May 4` for a number, unless told otherwise."""
    plain = _plain(name)
    dated = re.match(r"([A-Z]{3,})[\W_]*\d", plain)
    is_date = dated is not None and any(month.startswith(dated[1]) for month in _MONTHS)
    is_truth = plain.replace("-", " ").replace("/", " ").split() in (["TRUE"], ["FALSE"])
    return name if plain[:1].isalpha() and not is_date and not is_truth else f"'{name}"


def from_cell(cell: str) -> str:
    """A name without the apostrophe that these sheets put before it, now or in an earlier release."""
    name = cell[1:]
    return name if cell[:1] == "'" and (_as_text(name) == cell or _was_taken_for_a_date(name)) else cell


def _was_taken_for_a_date(name: str) -> bool:
    """The first release guarded every name with a digit that begins like a month, such as `Mark 2`."""
    plain = _plain(name)
    start = re.sub(r"[-/\s]", "", plain)[:3]
    return any(map(str.isdigit, plain)) and any(month[:3] == start for month in _MONTHS)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name[:200]).upper()


_MONTHS = (
    *("JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE", "JULY", "AUGUST"),
    *("SEPTEMBER", "OCTOBER", "NOVEMBER", "DECEMBER"),
)


def _sheet(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield _header(header)
    yield from map(_line, rows)


def _header(columns: Sequence[str]) -> bytes:
    # Excel reads UTF-8 only with a byte-order mark.
    return f"{','.join(columns)}\r\n".encode("utf-8-sig")


def _line(cells: Sequence[object]) -> bytes:
    # Text is quoted, so that a semicolon in a name starts no cell where that is the separator.
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue().encode()
