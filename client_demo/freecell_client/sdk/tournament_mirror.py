"""Keeping a copy of a tournament from the updates, or the compact patches, that the server sends."""

from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from freecell_protocol.to_client import TournamentPatch, TournamentUpdate
from freecell_protocol.tournament_diffs import (
    compacted,
    rows_by_key,
    standings_order,
    with_waiting_for,
    without_lists,
)
from freecell_protocol.tournaments import Match, Standing, TournamentInfo

_Row = TypeVar("_Row", bound=msgspec.Struct)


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


def expanded(t: TournamentInfo) -> TournamentInfo:
    return with_waiting_for(t, tuple(match.id for match in t.matches if match.status != "done"))


def patched_tournament(before: TournamentInfo, patch: TournamentPatch) -> TournamentInfo:
    """The patch is between compacted copies, and what it gives is expanded."""
    before = compacted(before)
    standings, matches = rows_by_key(before)
    changes = replace(
        _patched(TournamentInfo, without_lists(before), patch.fields),
        standings=[_patched(Standing, standings.get(each["entrant"]), each) for each in patch.standings],
        matches=[_patched(Match, matches.get(each["id"]), each) for each in patch.matches],
        audit=patch.audit,
    )
    order = standings_order(before) if patch.order is None else patch.order
    return expanded(updated_tournament(before, TournamentUpdate(changes, False, order, patch.gone)))


def _patched(kind: type[_Row], before: _Row | None, changes: Mapping[str, Any]) -> _Row:
    return msgspec.convert({**(msgspec.to_builtins(before) or {}), **changes}, kind)
