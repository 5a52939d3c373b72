"""Each entrant's record, and the order that it puts them in."""

from collections import defaultdict
from dataclasses import dataclass, field

from .state import Tournament

_ABSENT, _DISQUALIFIED = (1,), (2,)
"""Merits that come after any that results give."""


@dataclass
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    against: list[tuple[int, float]] = field(default_factory=list)
    """Each opponent in a league, and the points taken from them."""
    buchholz: float = 0
    sonneborn_berger: float = 0


def records(t: Tournament) -> dict[int, Record]:
    table: dict[int, Record] = defaultdict(Record)
    absent = _absences(t) if t.is_league else set()
    for match in t.matches.values():
        if match.placing is None or match.how is None:
            continue
        seated, through = match.seated, match.placing[: match.pairing.advance]
        for player in seated:
            record = table[player]
            points = 0.5 if match.draw else float(player in through and (match.id, player) not in absent)
            record.points += points
            if match.how != "bye":
                record.wins += points == 1
                record.draws += match.draw
                record.losses += points == 0
                record.against += [(other, points) for other in seated if other != player and t.is_league]
    for record in list(table.values()):
        record.buchholz = sum(table[other].points for other, _ in record.against)
        record.sonneborn_berger = sum(table[other].points * points for other, points in record.against)
    return table


def _absences(t: Tournament) -> set[tuple[str, int]]:
    """The byes and walkovers that score nothing, because their player was away.

    That is so if they were a no-show in their match before it or, having had none, in the one after.
    """
    away: dict[int, bool] = {}
    untested: dict[int, list[str]] = defaultdict(list)
    absences = set()
    for match in (match for match in t.matches.values() if match.placing is not None):
        for player in match.seated:
            if match.how in ("bye", "walkover"):
                untested[player].append(match.id)
            else:
                away[player] = match.how == "no_show" and player not in (match.placing or ())[:1]
            if player in away:
                absences |= {(free, player) for free in untested.pop(player, ()) if away[player]}
    return absences


def merits(t: Tournament) -> dict[int, tuple[float, ...]]:
    """What the seeded entrants are ranked by, lowest first."""
    by_results = _league_merits(t) if t.is_league else _knockout_merits(t)
    return {
        entrant: _DISQUALIFIED if t.entrants[entrant].status == "disqualified" else (0, *by_results[entrant])
        for entrant in t.seeds
    }


def ranked(t: Tournament) -> list[int]:
    """The seeded entrants, best first, with the better seed first in a tie."""
    return sorted(t.seeds, key=(t.places or merits(t)).__getitem__)


def final_places(t: Tournament) -> dict[int, int]:
    """A tie shares a place. First place stays empty if nobody who came won the final, or scored at all."""
    absentees = _absentees(t)
    merit = {
        each: _ABSENT if each in absentees and own != _DISQUALIFIED else own
        for each, own in merits(t).items()
    }
    order = sorted(merit.values())
    if t.is_league:
        winners = {entrant for entrant, record in records(t).items() if record.points}
    else:
        winners = set((next(reversed(t.matches.values())).placing or ())[:1])
    highest = 1 if winners - absentees and order[0] < _ABSENT else 2
    # The beaten keep their order below a title that its winner did not come to take.
    first = 2 if winners and winners <= absentees else 1
    return {
        entrant: max(highest, min(order.index(own) + first, len(order))) for entrant, own in merit.items()
    }


def _absentees(t: Tournament) -> set[int]:
    """Those who showed for no game, except a player who stayed in and had none to miss.

    An organiser vouches for those to whom they give a match, a draw or a place in a heat.
    """
    showed: set[int] = set()
    missed: set[int] = set()
    for match in t.matches.values():
        if match.how == "organiser":
            everyone = match.draw or match.pairing.stage == "heat"
            showed.update((match.placing or ())[: None if everyone else 1])
        for game in match.games:
            if game.places is not None:
                showed.update(game.places)
                missed.update(set(game.players) - set(game.places))
            elif game.begun and match.pairing.stage != "heat":  # Its room's report is on its way.
                showed.update(game.players)
    away = {each for each in t.seeds if t.entrants[each].player is None or not t.is_in(each)}
    return (missed | away) - showed


def _league_merits(t: Tournament) -> dict[int, tuple[float, ...]]:
    table = records(t)

    def merit(record: Record) -> tuple[float, ...]:
        if t.settings.format == "swiss":
            return -record.points, -record.buchholz, -record.sonneborn_berger
        among_equals = sum(points for other, points in record.against if table[other].points == record.points)
        return -record.points, -among_equals, -record.sonneborn_berger

    return {entrant: merit(table[entrant]) for entrant in t.seeds}


def _knockout_merits(t: Tournament) -> dict[int, tuple[float, ...]]:
    """Those still to play first. The rest by how far they got, then by their place in their last match."""
    found: dict[int, tuple[float, ...]] = dict.fromkeys(t.seeds, (1, 0, 0))
    for match in t.matches.values():
        if match.placing is not None and match.how is None:
            continue
        for player in (t.occupant(source) for source in match.pairing.sources):
            if player is None:
                continue
            if match.placing is None:
                found[player] = (0, -match.pairing.tier, 0)
            else:
                unplaced = len(t.seeds) if match.pairing.stage == "heat" else 1
                place = match.placing.index(player) if player in match.placing else unplaced
                found[player] = (1, -match.pairing.tier, place)
    return found
