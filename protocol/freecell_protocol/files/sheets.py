"""The standings of tournaments and trials, and a tournament's matches, as CSV for a spreadsheet."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from ..tournaments import Match, TournamentInfo
from ..trials import TrialStanding


def standings_lines(tournament: TournamentInfo) -> Iterator[bytes]:
    columns = ["place", "name", "seed", "status", "wins", "draws", "losses"]
    tie_breaks = ("points", "buchholz", "sonneborn_berger", "game_difference")
    columns += [
        name for name in tie_breaks if any(getattr(row, name) is not None for row in tournament.standings)
    ]
    rows = (
        [_as_text(row.name) if column == "name" else getattr(row, column) for column in columns]
        for row in tournament.standings
    )
    return _sheet(columns, rows)


def matches_lines(tournament: TournamentInfo) -> Iterator[bytes]:
    """A row for each match, with a column for each of its places."""
    names = {standing.entrant: _as_text(standing.name) for standing in tournament.standings}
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
        return cells + [None] * 2 * (width - len(match.slots))

    places = [f"{column}_{number}" for number in range(1, width + 1) for column in ("player", measure)]
    header = ["match", "round", "status", "how", "winner", "races", *places]
    return _sheet(header, map(row, tournament.matches))


def trial_header(deals: int) -> bytes:
    each_deal = [f"deal_{index}_{column}" for index in range(1, deals + 1) for column in ("ms", "tries")]
    return _header(["place", "name", "player", "program", "solved", "time_ms", *each_deal, "races"])


def trial_lines(standings: Iterable[TrialStanding], deals: int) -> Iterator[bytes]:
    """A trial's standings come a page at a time, so these have no header."""
    for row in standings:
        tried = {each.index: (each.time_ms, each.tries) for each in row.results}
        each_deal = [cell for index in range(1, deals + 1) for cell in tried.get(index, (None, 0))]
        who = _as_text(row.name), _as_text(row.player), "yes" if row.bot else "no"
        yield _line([row.place, *who, row.solved, row.time_ms, *each_deal, " ".join(row.races)])


def _as_text(name: str) -> str:
    """A spreadsheet takes `=1+1` for a formula, and `007` or `May 4` for a number, unless told otherwise."""
    plain = unicodedata.normalize("NFKC", name[:200])
    words = plain.upper().replace("-", " ").replace("/", " ").split()
    is_date = any(character.isdigit() for character in plain) and "".join(words)[:3] in _MONTHS
    is_text = plain[:1].isalpha() and not is_date and words not in (["TRUE"], ["FALSE"])
    return name if is_text else f"'{name}"


def from_cell(cell: str) -> str:
    """A name without the apostrophe that these sheets put before it."""
    return cell[1:] if cell and _as_text(cell[1:]) == cell else cell


_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")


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
