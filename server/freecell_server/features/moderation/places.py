"""Rooms, events, schedules and seasons, as far as moderators deal with them alike."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import event_link, room_link
from freecell_protocol.moderation import PlaceKind
from freecell_protocol.rooms import room_code
from freecell_server.features.players.named_logs import NamedLog, NamedLogs
from freecell_server.features.rooms.rules import commands as room
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.schedules.service import Schedules
from freecell_server.features.seasons.service import Seasons
from freecell_server.features.tournaments.rules import commands as tournament
from freecell_server.features.tournaments.rules.state import Tournament
from freecell_server.features.tournaments.service import Tournaments
from freecell_server.features.trials.rules import events as trial
from freecell_server.features.trials.rules.state import Trial
from freecell_server.features.trials.service import Trials
from freecell_server.node import Node
from freecell_server.runtime.due import Guard, NoSuchLog


class Place(NamedTuple):
    code: str
    title: str
    owners: tuple[str, ...]
    """Its host, or its creator and then its other organisers."""
    is_listed: bool
    is_over: bool
    fixed: str | None = None
    """Why it can be neither unlisted nor cancelled."""
    other_stage: str | None = None
    """The code of a knockout's group stage, or the other way round."""


def _room(race: Race) -> Place:
    is_game = race.policy.seats == "reserved"
    return Place(
        race.code,
        "",
        tuple(filter(None, [race.host]))
        or tuple(each.player for each in race.racers.values() if each.is_player),
        race.settings.public and not race.is_over,
        race.is_over,
        "that room belongs to an event: cancel the event, or void the race when it is over"
        if is_game
        else None,
    )


def _tournament(t: Tournament) -> Place:
    return Place(
        t.code,
        t.settings.name,
        t.organisers,
        t.settings.public and t.phase != "cancelled",
        t.is_over,
        other_stage=t.next_stage or t.group_stage,
    )


def _trial(t: Trial) -> Place:
    return Place(
        t.code,
        t.settings.name,
        t.all_organisers,
        t.settings.public and t.stage != "cancelled",
        t.stage not in ("upcoming", "open"),
        None if t.day is None else "only the operator can turn the daily deal off",
    )


class _InALog(NamedTuple):
    logs: Callable[[Node], NamedLogs[Any, Any, Any]]
    describe: Callable[[Any], Place]
    unlist: Callable[[bool], object]
    call_off: object


_IN_LOGS: dict[PlaceKind, _InALog] = {
    "room": _InALog(lambda node: node.get(Rooms).logs, _room, room.Unlist, room.CallOff()),
    "tournament": _InALog(
        lambda node: node.get(Tournaments).logs, _tournament, tournament.Unlist, tournament.CallOff()
    ),
    "trial": _InALog(
        lambda node: node.get(Trials).logs,
        _trial,
        lambda unlisted: trial.Unlisted(0, trial.MODERATOR, unlisted),
        trial.Cancelled(0, trial.MODERATOR),
    ),
}


def path_of(place: tuple[PlaceKind, str] | None) -> str | None:
    if place is None:
        return None
    return room_link("", place[1]) if place[0] == "room" else event_link("", *place)


@asynccontextmanager
async def opened(node: Node, kind: PlaceKind, typed_code: str) -> AsyncIterator[NamedLog[Any, Any, Any]]:
    """It writes nothing, so an operator's command can use it with no server running. Raises Refusal."""
    try:
        async with _IN_LOGS[kind].logs(node).open(room_code(typed_code) or "") as log:
            yield log
    except NoSuchLog:
        raise Refusal(ErrorCode.NOT_FOUND, f"there is no {kind} with that code") from None


async def find(node: Node, kind: PlaceKind, typed_code: str) -> Place:
    if kind in _IN_LOGS:
        async with opened(node, kind, typed_code) as log:
            return _IN_LOGS[kind].describe(await log.latest())
    summary, organisers, _, _ = await _in_a_record(node, kind).read(typed_code)
    is_over = summary.phase == "cancelled"
    return Place(summary.code, summary.name, organisers, summary.public and not is_over, is_over)


async def change(node: Node, kind: PlaceKind, code: str, *, unlisted: bool | None) -> Guard:
    """Take it off the list or put it back, or with None cancel it."""
    if kind in _IN_LOGS:
        it, guard = _IN_LOGS[kind], Guard()
        other = None if unlisted is None else await _other_stage(node, it, code)
        for each in filter(None, [code, other]):
            async with it.logs(node).open(each) as log:
                await log.ask(it.call_off if unlisted is None else it.unlist(unlisted))
                guard |= log.guard
        return guard
    await _in_a_record(node, kind).moderate(
        code, **{"is_called_off": True} if unlisted is None else {"is_unlisted": unlisted}
    )
    return {}


async def _other_stage(node: Node, it: _InALog, code: str) -> str | None:
    async with it.logs(node).open(code) as log:
        return it.describe(await log.latest()).other_stage


def _in_a_record(node: Node, kind: PlaceKind) -> Schedules | Seasons:
    return node.get(Schedules) if kind == "schedule" else node.get(Seasons)
