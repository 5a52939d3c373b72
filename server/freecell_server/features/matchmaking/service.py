"""The queue for quick races, over all nodes.

A waiting player has a ticket, and a place in a ranking that lapses unless their node renews it. Any node
may match them: the room opens in the commit that marks its racers' tickets, so nobody gets two.
"""

from collections.abc import Collection
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.ratings import FIRST_RATING
from freecell_protocol.rooms import RATED_DELAY, Offer, Player, Settings
from freecell_server.features.players.named_logs import new_code
from freecell_server.features.results.reader import ResultReader
from freecell_server.features.rooms.parents import RoomParent
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.rules.sight import is_contending
from freecell_server.features.rooms.service import RaceLog, Rooms
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit, Expire, Put, Rank, Trim, Unrank

from . import rules

TOPIC = "quick"

_QUEUE = "quick:waiting"
_LARGEST_RACE = 4
_SETTINGS = Settings(spectator_delay=RATED_DELAY)
_ROLL_CALL_MS = 20_000
_LAPSE_MS = 4000
_TICKET_MS = 20_000
"""How long a wait is kept for someone who has lost their connection."""
_SEATED_MS = 24 * 3600 * 1000
"""How long a ticket leads back to its room: far longer than the race, whatever an outage or a step adds."""


class Ticket(msgspec.Struct, frozen=True):
    since: int
    rating: int
    bot: bool
    code: str | None = None
    """Their room, once they have one."""
    blocked: tuple[str, ...] = ()


class Round(NamedTuple):
    tickets: dict[str, Ticket]
    """By player. One that is missing has expired."""
    people: int
    bots: int


class QuickQueue(RoomParent):
    def __init__(self, runtime: Runtime, rooms: Rooms, results: ResultReader, most_racers: int) -> None:
        self._runtime = runtime
        self._rooms = rooms
        self._results = results
        self._size = max(2, min(_LARGEST_RACE, most_racers))

    async def enter(self, player: Player, blocked: tuple[str, ...]) -> None:
        """Give a player a ticket, unless they have one that still holds. Raises Refusal if it cannot tell."""
        key = _key(player.id)
        [found] = await self._runtime.store.get([key])
        old = found and msgspec.msgpack.decode(found.value, type=Ticket)
        if old and (old.blocked == blocked if old.code is None else await self._is_in(old.code, player.id)):
            return
        [rating] = await self._results.ratings_of([player.id])
        ticket = Ticket(
            self._runtime.clock.now(), rating.rating if rating else FIRST_RATING, player.bot, None, blocked
        )
        commit = Commit(versions={key: found.version if found else None})
        commit.writes += [Put(key, msgspec.msgpack.encode(ticket)), Expire(key, _TICKET_MS)]
        await self._runtime.writer.commit(
            commit
        )  # If refused, another connection of theirs has just done it.

    def leave(self, player: str) -> None:
        self._runtime.writer.post(Commit([Unrank(_QUEUE, player)], wakes=[TOPIC]))

    async def match(self, here: Collection[str]) -> Round:
        """Keep this node's players in the queue, and open the rooms that any of them belong in."""
        store, now = self._runtime.store, self._runtime.clock.now()
        lapses = dict(await store.ranking(_QUEUE, low=now))
        players = list(dict.fromkeys([*here, *lapses]))
        records = dict(zip(players, await store.get([*map(_key, players)]), strict=True))
        tickets = {each: msgspec.msgpack.decode(it.value, type=Ticket) for each, it in records.items() if it}
        versions = {each: it.version for each, it in records.items() if it}
        waiting = [
            rules.Waiting(t.since, each, t.rating, t.bot, t.blocked)
            for each, t in tickets.items()
            if not t.code
        ]
        for group in rules.groups(waiting, now, self._size):
            if any(each.player in here for each in group):
                await self._open(group, tickets, versions)
        for player in here:
            if player in tickets and not tickets[player].code and lapses.get(player, 0) < now + _LAPSE_MS / 2:
                key = _key(player)
                writes = Rank(_QUEUE, player, now + _LAPSE_MS), Trim(_QUEUE, now), Expire(key, _TICKET_MS)
                wakes = [] if player in lapses else [TOPIC]
                self._runtime.writer.post(Commit([*writes], versions={key: versions[player]}, wakes=wakes))
        left = [ticket.bot for ticket in tickets.values() if ticket.code is None]
        return Round(tickets, left.count(False), left.count(True))

    async def people_waiting(self) -> int:
        queued = await self._runtime.store.ranking(_QUEUE, low=self._runtime.clock.now())
        records = await self._runtime.store.get([_key(each.member) for each in queued])
        tickets = [msgspec.msgpack.decode(record.value, type=Ticket) for record in records if record]
        return sum(ticket.code is None and not ticket.bot for ticket in tickets)

    async def offer(self, player: str, ticket: Ticket) -> Offer:
        ghost = await self._results.ghost_for(player, ticket.rating)
        return Offer(bot=rules.bot_for(ticket.rating), ghost=ghost)

    async def room_ended(self, parent: str, room: RaceLog) -> Guard:
        """The tickets that lead to it are of no more use."""
        keys = [_key(racer.player) for racer in room.state.racers.values()]
        for key, found in zip(keys, await self._runtime.store.get(keys), strict=True):
            if found and msgspec.msgpack.decode(found.value, type=Ticket).code == room.state.code:
                self._runtime.writer.post(Commit([Expire(key, _TICKET_MS)], room.guard, {key: found.version}))
        return {}

    async def _open(
        self, group: list[rules.Waiting], tickets: dict[str, Ticket], versions: dict[str, bytes]
    ) -> None:
        code, commit = new_code(), Commit(wakes=[TOPIC])
        marked = {each.player: replace(tickets[each.player], code=code) for each in group}
        for player, ticket in marked.items():
            key = _key(player)
            commit.versions[key] = versions[player]
            commit.writes += [Put(key, msgspec.msgpack.encode(ticket)), Expire(key, _SEATED_MS)]
            commit.writes.append(Unrank(_QUEUE, player))
        opened = self._rooms.opening(code, None, replace(_SETTINGS, size=len(group)))
        joined = [ev.Joined(opened.at, seat, each.player, each.bot, "") for seat, each in enumerate(group)]
        opened = replace(opened, roll_call_at=opened.at + _ROLL_CALL_MS)
        if await self._rooms.logs.create(code, opened, *joined, along=commit):
            tickets |= marked

    async def _is_in(self, code: str, player: str) -> bool:
        try:
            async with self._rooms.logs.open_by_code(code) as room:
                race = await room.ask(None)
        except Refusal as refusal:
            if refusal.code != ErrorCode.NOT_FOUND:
                raise  # The room may well be waiting, and a new ticket would seat them in a second.
            return False
        return is_contending(race, player)


def _key(player: str) -> str:
    return f"quick:ticket:{player}"
