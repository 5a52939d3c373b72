"""What changed in a tournament, as an update or as a compact patch."""

from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from .to_client import TournamentPatch, TournamentUpdate
from .tournaments import Match, Standing, TournamentInfo

_Row = TypeVar("_Row", bound=msgspec.Struct)


def tournament_update(before: TournamentInfo | None, after: TournamentInfo) -> TournamentUpdate:
    """What turns `before` into `after`."""
    if before is None:
        return TournamentUpdate(after, True, standings_order(after), [])
    standings, matches = rows_by_key(before)
    changes = replace(
        after,
        standings=[each for each in after.standings if each != standings.get(each.entrant)],
        matches=[each for each in after.matches if each != matches.get(each.id)],
        audit=after.audit[len(before.audit) :],
    )
    kept = {match.id for match in after.matches}
    return TournamentUpdate(
        changes, False, standings_order(after), [each for each in matches if each not in kept]
    )


def compacted(t: TournamentInfo) -> TournamentInfo:
    """Without the list of open matches that each player who awaits a round would repeat."""
    return with_waiting_for(t, ())


def tournament_patch(before: TournamentInfo, after: TournamentInfo) -> TournamentPatch:
    """As `tournament_update`, field by field."""
    update, (standings, matches) = tournament_update(before, after), rows_by_key(before)
    rows = update.tournament
    return TournamentPatch(
        fields=_changes(without_lists(before), without_lists(after)),
        standings=[{"entrant": e.entrant} | _changes(standings.get(e.entrant), e) for e in rows.standings],
        matches=[{"id": each.id} | _changes(matches.get(each.id), each) for each in rows.matches],
        audit=rows.audit,
        order=None if update.order == standings_order(before) else update.order,
        gone=update.gone,
    )


def with_waiting_for(t: TournamentInfo, matches: tuple[str, ...]) -> TournamentInfo:
    rows = [replace(each, waiting_for=matches) if each.awaits_round else each for each in t.standings]
    return replace(t, standings=rows)


def standings_order(t: TournamentInfo) -> list[int]:
    return [standing.entrant for standing in t.standings]


def rows_by_key(t: TournamentInfo) -> tuple[dict[int, Standing], dict[str, Match]]:
    return {each.entrant: each for each in t.standings}, {each.id: each for each in t.matches}


def without_lists(t: TournamentInfo) -> TournamentInfo:
    return replace(t, standings=[], matches=[], audit=[])


def _changes(before: _Row | None, after: _Row) -> dict[str, Any]:
    fields = asdict(after).items()
    return {name: value for name, value in fields if before is None or value != getattr(before, name)}
