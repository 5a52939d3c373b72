"""Keeping a copy of a tournament from the updates, or the compact patches, that the server sends."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from .to_client import TournamentPatch, TournamentUpdate
from .tournaments import Match, Standing, TournamentInfo

_Row = TypeVar("_Row", bound=msgspec.Struct)


def tournament_update(before: TournamentInfo | None, after: TournamentInfo) -> TournamentUpdate:
    """What turns `before` into `after`."""
    if before is None:
        return TournamentUpdate(after, True, _order(after), [])
    standings, matches = _by_key(before)
    changes = replace(
        after,
        standings=[each for each in after.standings if each != standings.get(each.entrant)],
        matches=[each for each in after.matches if each != matches.get(each.id)],
        audit=after.audit[len(before.audit) :],
    )
    kept = {match.id for match in after.matches}
    return TournamentUpdate(changes, False, _order(after), [each for each in matches if each not in kept])


def updated_tournament(before: TournamentInfo | None, update: TournamentUpdate) -> TournamentInfo:
    changes = update.tournament
    if update.whole or before is None:
        return changes
    standings = {standing.entrant: standing for standing in (*before.standings, *changes.standings)}
    matches = {
        match.id: match for match in (*before.matches, *changes.matches) if match.id not in update.gone
    }
    return replace(
        changes,
        standings=[standings[entrant] for entrant in update.order],
        matches=sorted(matches.values(), key=lambda match: match.number),
        audit=before.audit + changes.audit,
    )


def compacted(t: TournamentInfo) -> TournamentInfo:
    """Without the list of open matches that each player who awaits a round would repeat."""
    return _awaiting(t, ())


def expanded(t: TournamentInfo) -> TournamentInfo:
    return _awaiting(t, tuple(match.id for match in t.matches if match.status != "done"))


def tournament_patch(before: TournamentInfo, after: TournamentInfo) -> TournamentPatch:
    """As `tournament_update`, field by field."""
    update, (standings, matches) = tournament_update(before, after), _by_key(before)
    rows = update.tournament
    return TournamentPatch(
        fields=_changes(_without_lists(before), _without_lists(after)),
        standings=[{"entrant": e.entrant} | _changes(standings.get(e.entrant), e) for e in rows.standings],
        matches=[{"id": each.id} | _changes(matches.get(each.id), each) for each in rows.matches],
        audit=rows.audit,
        order=None if update.order == _order(before) else update.order,
        gone=update.gone,
    )


def patched_tournament(before: TournamentInfo, patch: TournamentPatch) -> TournamentInfo:
    """The patch is between compacted copies, and what it gives is expanded."""
    before = compacted(before)
    standings, matches = _by_key(before)
    changes = replace(
        _patched(TournamentInfo, _without_lists(before), patch.fields),
        standings=[_patched(Standing, standings.get(each["entrant"]), each) for each in patch.standings],
        matches=[_patched(Match, matches.get(each["id"]), each) for each in patch.matches],
        audit=patch.audit,
    )
    order = _order(before) if patch.order is None else patch.order
    return expanded(updated_tournament(before, TournamentUpdate(changes, False, order, patch.gone)))


def _awaiting(t: TournamentInfo, matches: tuple[str, ...]) -> TournamentInfo:
    rows = [replace(each, waiting_for=matches) if each.awaits_round else each for each in t.standings]
    return replace(t, standings=rows)


def _order(t: TournamentInfo) -> list[int]:
    return [standing.entrant for standing in t.standings]


def _by_key(t: TournamentInfo) -> tuple[dict[int, Standing], dict[str, Match]]:
    return {each.entrant: each for each in t.standings}, {each.id: each for each in t.matches}


def _without_lists(t: TournamentInfo) -> TournamentInfo:
    return replace(t, standings=[], matches=[], audit=[])


def _changes(before: _Row | None, after: _Row) -> dict[str, Any]:
    fields = asdict(after).items()
    return {name: value for name, value in fields if before is None or value != getattr(before, name)}


def _patched(kind: type[_Row], before: _Row | None, changes: Mapping[str, Any]) -> _Row:
    return msgspec.convert({**(msgspec.to_builtins(before) or {}), **changes}, kind)
