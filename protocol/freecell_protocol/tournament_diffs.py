"""Keeping a copy of a tournament from the updates that the server sends."""

from msgspec.structs import replace

from .to_client import TournamentUpdate
from .tournaments import TournamentInfo


def tournament_update(before: TournamentInfo | None, after: TournamentInfo) -> TournamentUpdate:
    """What turns `before` into `after`."""
    order = [standing.entrant for standing in after.standings]
    if before is None:
        return TournamentUpdate(after, True, order, [])
    standings, matches = set(before.standings), set(before.matches)
    changes = replace(
        after,
        standings=[standing for standing in after.standings if standing not in standings],
        matches=[match for match in after.matches if match not in matches],
        audit=after.audit[len(before.audit) :],
    )
    kept = {match.id for match in after.matches}
    return TournamentUpdate(
        changes, False, order, [match.id for match in before.matches if match.id not in kept]
    )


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
