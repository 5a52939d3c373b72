"""The order that their records put the entrants in."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import pairwise

from freecell_server.steps import Steps, at_once

from .records import Record, annulled, records
from .state import Tournament

_ABSENT, _DISQUALIFIED = (1,), (2,)
"""Merits that come after any that results give."""


def _merits(t: Tournament, table: Mapping[int, Record]) -> dict[int, tuple[float, ...]]:
    """What the seeded entrants are ranked by, lowest first. `table` is their records."""
    by_results = _league_merits(t, table) if t.is_league else _knockout_merits(t)
    last = t.cheats | {entrant for entrant in t.seeds if t.entrants[entrant].status == "disqualified"}
    return {entrant: _DISQUALIFIED if entrant in last else (0, *by_results[entrant]) for entrant in t.seeds}


def ranked(t: Tournament, table: Mapping[int, Record]) -> list[int]:
    """The seeded entrants, best first, with the better seed first in a tie."""
    parts = t.by_group()
    return [
        each
        for part in parts
        for each in sorted(part.seeds, key=(t.places or _merits(part, table)).__getitem__)
    ]


def placed(t: Tournament) -> Steps[list[int]]:
    """Those of a finished tournament whose place counts elsewhere, best first.

    Between groups, those with the same place go by their points for each match.
    """
    table, unplaced = (yield from records(t)), _absentees(t) | t.cheats
    return sorted(
        (each for each in t.seeds if each not in unplaced and t.entrants[each].status != "disqualified"),
        key=lambda each: (t.places[each], -table[each].points / max(1, len(table[each].rounds))),
    )


def tied_with_previous(t: Tournament, table: Mapping[int, Record]) -> set[int]:
    """In a league that is running, those who are level with whoever is ranked before them."""
    if not t.is_league or t.phase != "running":
        return set()
    if t.groups:
        return set().union(*(tied_with_previous(part, table) for part in t.by_group()))
    merit = _merits(t, table)
    order = sorted(t.seeds, key=merit.__getitem__)
    return {each for before, each in pairwise(order) if merit[before] == merit[each]}


def final_places(t: Tournament) -> dict[int, int]:
    """A tie shares a place. First place stays empty if nobody who came won the final, or scored at all."""
    table, absentees = at_once(records(t)), _absentees(t)
    return {each: place for part in t.by_group() for each, place in _places(part, table, absentees).items()}


def _places(t: Tournament, table: Mapping[int, Record], absentees: set[int]) -> dict[int, int]:
    merit = {
        each: _ABSENT if each in absentees and own != _DISQUALIFIED else own
        for each, own in _merits(t, table).items()
    }
    if t.is_league:
        leavers = annulled(t)
        beat_leavers = (m.placing[0] for m in t.matches.values() if m.placing and m.placing[-1] in leavers)
        winners = {entrant for entrant, record in table.items() if record.points}.union(beat_leavers) & {
            *t.seeds
        }
    else:
        winners = set((t.matches.last.placing or ())[:1])
    # The beaten keep their order below a title that its winner did not come to take.
    first = 2 if winners and winners <= absentees else 1
    if t.is_league and t.edition >= 2 and len(stayed := list(filter(t.is_in, t.seeds))) < 2:
        # It ended because all the others left, which wins the title for none of them.
        if stayed and merit[stayed[0]] == min(merit.values()) < _ABSENT:
            merit[stayed[0]] = ()
        else:
            first = 2
    order = sorted(merit.values())
    highest = 1 if winners - absentees and order[0] < _ABSENT else 2
    return {
        entrant: max(highest, min(bisect_left(order, own) + first, len(order)))
        for entrant, own in merit.items()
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


def _league_merits(t: Tournament, table: Mapping[int, Record]) -> dict[int, tuple[float, ...]]:
    if t.settings.format == "swiss":
        return {e: (-table[e].points, -table[e].buchholz, -table[e].sonneborn_berger) for e in t.seeds}
    leavers = annulled(t)
    level = _grouped({each: table[each].points for each in t.seeds})
    groups = [tied for group in level for tied in _head_to_head(group, table, again=t.edition >= 2)]
    return {
        each: (each in leavers, rank, -table[each].game_difference, -table[each].sonneborn_berger)
        for rank, group in enumerate(groups)
        for each in group
    }


def _head_to_head(tied: set[int], table: Mapping[int, Record], *, again: bool) -> list[set[int]]:
    """Split them by the matches among them, and then `again` by those among any who are still level."""
    taken = {each: sum(r.points for r in table[each].rounds.values() if r.opponent in tied) for each in tied}
    groups = _grouped(taken)
    if len(groups) == 1 or not again:
        return groups
    return [smaller for group in groups for smaller in _head_to_head(group, table, again=True)]


def _grouped(points: Mapping[int, float]) -> list[set[int]]:
    """Those on equal points, the most first."""
    totals = sorted(set(points.values()), reverse=True)
    return [{entrant for entrant, own in points.items() if own == total} for total in totals]


def _knockout_merits(t: Tournament) -> dict[int, tuple[float, ...]]:
    """Those still to play first. The rest by how far they got, then by their place in their last match."""
    found: dict[int, tuple[float, ...]] = dict.fromkeys(t.seeds, (1, 0, 0))
    for match in t.matches.values():
        if match.placing is not None and match.how is None:
            continue
        for player in t.known_players(match):
            if match.placing is None:
                found[player] = (0, -match.pairing.tier, 0)
            else:
                unplaced = len(t.seeds) if match.pairing.stage == "heat" else 1
                place = match.placing.index(player) if player in match.placing else unplaced
                found[player] = (1, -match.pairing.tier, place)
    return found
