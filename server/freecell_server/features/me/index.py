"""Noting, in the commit of each event, which rooms, tournaments and trials a player has a part in.

A note is only a hint. Whoever reads it looks at the log itself, and drops the note if it no longer holds.
A player is noted only for what they did themselves, qualifying included. So nobody can put words on
another's front page by appointing or inviting them.
"""

from collections.abc import Iterable

from freecell_server.features.rooms.rules import events as room
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.tournaments.rules import events as tournament
from freecell_server.features.tournaments.rules.state import Tournament
from freecell_server.features.trials.daily import CODES as DAILY_CODES
from freecell_server.features.trials.rules import events as trial
from freecell_server.features.trials.rules.attempts import PARENT as TRIAL
from freecell_server.features.trials.rules.state import Trial
from freecell_server.store import Commit, Rank, Unrank


def rooms_key(player: str) -> str:
    return f"own-rooms:{player}"


def events_key(player: str) -> str:
    return f"own-events:{player}"


def note_room(commit: Commit, event: room.Event, race: Race) -> None:
    member = f"room:{race.code}"
    if isinstance(event, room.Finished | room.Cancelled):
        everyone = {*race.changes, *_people(race)}
        commit.writes += [Unrank(rooms_key(player), member) for player in sorted(everyone)]
    elif isinstance(event, room.Opened | room.HostChanged):
        commit.writes += [Rank(rooms_key(player), member, race.at) for player in _people(race)]
    elif isinstance(event, room.Joined | room.Reassigned) and race.racers[event.seat].is_player:
        commit.writes.append(Rank(rooms_key(event.player), member, race.at))
        parent = race.policy.parent
        if parent is not None and parent.kind == TRIAL and not parent.id.startswith(DAILY_CODES):
            commit.writes.append(Rank(events_key(event.player), f"trial:{parent.id}", race.at))


def _people(race: Race) -> list[str]:
    seated = (racer.player for racer in race.racers.values() if racer.is_player)
    return [*filter(None, [race.host]), *seated]


def note_tournament(commit: Commit, event: tournament.Event, t: Tournament) -> None:
    member = f"tournament:{t.code}"

    def note(players: Iterable[str | None]) -> None:
        commit.writes.extend(Rank(events_key(player), member, t.at) for player in filter(None, players))

    if isinstance(event, tournament.Finished | tournament.Cancelled):
        everyone = filter(None, [*t.organisers, *(each.player for each in t.entrants.values())])
        commit.writes += [Unrank(events_key(player), member) for player in everyone]
    elif isinstance(event, tournament.Created | tournament.Reopened):
        note([*t.organisers, *(each.player for each in t.entrants.values())])
    elif isinstance(
        event, tournament.Entered | tournament.Claimed | tournament.Reinstated | tournament.Qualified
    ):
        note([t.entrants[event.entrant].player])
    elif isinstance(event, tournament.Audited) and event.by != tournament.SERVER:
        note([event.by])


def note_trial(commit: Commit, event: trial.Event, t: Trial) -> None:
    by = (
        event.creator
        if isinstance(event, trial.Created)
        else event.by
        if isinstance(event, trial.Act)
        else None
    )
    if by and by != trial.MODERATOR:
        commit.writes.append(Rank(events_key(by), f"trial:{t.code}", t.at))
