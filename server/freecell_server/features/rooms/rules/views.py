"""A race as messages: a snapshot of a state, and a diff for an event."""

from collections.abc import Mapping

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol.engine import Game
from freecell_protocol.rooms import Fixture, Parent, Player, RoomInfo

from . import events as ev
from . import score
from .deadlines import ends_at
from .sight import Sight, visible_deal, visible_game, visible_opening
from .standings import describe_racer, home_ms, last_left, unrated
from .state import Race

SNAPSHOT_EVENTS = (ev.Started, ev.Finished, ev.Cancelled, ev.Reassigned, ev.Unsealed)
"""These change what people may see, so they are sent as a snapshot."""


def room(race: Race, names: Mapping[str, str]) -> RoomInfo:
    hosting = race.racer_of(race.host)
    is_bot = hosting is not None and hosting.bot
    return RoomInfo(
        code=race.code,
        settings=race.settings,
        phase=race.phase,
        host=None if race.host is None else Player(race.host, names.get(race.host, ""), is_bot),
        deal=visible_deal(race),
        created_at=race.created_at,
        starts_at=race.starts_at,
        ends_at=ends_at(race),
        end_reason=race.end_reason,
        # A finished race is on its players' pages, which must not lead strangers into their next room.
        rematch=race.rematch if race.settings.public else None,
        has_rematch=race.rematch is not None,
        fixture=_fixture(race),
        interrupted=race.interrupted,
        unrated=unrated(race),
        quick=race.policy.seats == "matched",
        last_left=_last_left(race),
        parent=_parent(race),
        sealed=race.sealed,
        score=score.shown(race, names),
    )


def _parent(race: Race) -> Parent | None:
    if (parent := race.policy.parent) is None:
        return None
    return Parent(kind=parent.kind, code=parent.id, name=parent.name, title=parent.title, index=parent.index)


def _last_left(race: Race) -> int | None:
    return None if (racer := last_left(race)) is None else racer.seat


def _fixture(race: Race) -> Fixture | None:
    if (fixture := race.fixture) is None:
        return None
    return Fixture(
        tournament=fixture.tournament,
        name=fixture.name,
        match=fixture.match,
        title=fixture.title,
        no_show_at=race.roll_call_at,
        arrive_within=fixture.arrive_ms // 1000,
    )


def stamp(race: Race) -> int:
    return race.at - race.created_at


def snapshot(race: Race, names: Mapping[str, str], seen: Sight, delayed: Mapping[int, Game]) -> out.Snapshot:
    racers = race.racers.values()
    games = ((racer.seat, visible_game(race, racer, seen, delayed)) for racer in racers)
    opening = visible_opening(race, seen)
    return out.Snapshot(
        seq=race.seq,
        stamp=stamp(race),
        room=room(race, names),
        racers=[describe_racer(race, racer, names) for racer in racers],
        boards=seen.boards,
        cards=[out.SeatBoard(seat, game.board.piles) for seat, game in games if game is not None],
        opening=None if opening is None else opening.piles,
    )


def diff(race: Race, names: Mapping[str, str], event: ev.Event) -> out.Diff | None:
    """The diff for the event that led to `race`, with its cards. It must pass through `censor`."""
    seq, when = race.seq, stamp(race)
    if isinstance(event, ev.Acted):
        racer, restart = race.racers[event.seat], event.action == "restart"
        since = home_ms(race, racer) if racer.returned else None
        return out.Moved(seq, when, event.seat, racer.moves, racer.cards_home, event.steps, restart, since)
    if isinstance(event, ev.Left):
        return out.RacerGone(seq, when, event.seat, event.removed, unrated(race))
    if isinstance(event, ev.RoomEvent):
        return out.RoomChanged(seq, when, room(race, names))
    if isinstance(event, (SNAPSHOT_EVENTS, ev.Opened, ev.Claimed, ev.Arrived)):
        return None
    changed = describe_racer(race, race.racers[event.seat], names)
    return out.RacerChanged(seq, when, changed, ends_at(race), unrated(race), _last_left(race))


def hides(seen: Sight, change: out.Diff) -> bool:
    """Whether `censor` would take something out."""
    return type(change) is out.Moved and not seen.is_live(change.seat)


def censor(change: out.Diff, seen: Sight) -> out.Diff:
    """The diff without the cards that this viewer may not see."""
    if isinstance(change, out.Moved) and hides(seen, change):
        return replace(change, steps=b"", restart=False)
    return change


def delayed(acted: ev.Acted) -> out.Delayed:
    return out.Delayed(acted.seat, acted.steps, acted.action == "restart")
