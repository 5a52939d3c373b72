"""Sending and answering invitations. Each player has one list, of those that they sent and received."""

from collections.abc import Callable, Collection
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.online import RaceInvitation
from freecell_protocol.rooms import Player
from freecell_server.features.online.preferences import PreferenceStore, topic
from freecell_server.features.online.service import OnlinePlayers
from freecell_server.features.players.service import Players
from freecell_server.features.results.records import meetings_key
from freecell_server.features.rooms.rules.decide import check_joinable
from freecell_server.features.rooms.rules.standings import unrated
from freecell_server.features.rooms.rules.state import Race
from freecell_server.features.rooms.service import Rooms
from freecell_server.node import Node
from freecell_server.store import Commit, Expire, Put
from freecell_server.transport.websocket import WebSocket

from . import rules
from .rules import Invitation

_decode = msgspec.msgpack.Decoder(list[Invitation]).decode
_IsWanted: TypeAlias = Callable[[list[Invitation], list[Invitation]], bool]
"""Is given the sender's list and the other's. Raises Refusal."""


class Invitations:
    def __init__(self, node: Node) -> None:
        self._runtime = node.runtime
        self._players, self._rooms = node.get(Players), node.get(Rooms)
        self._online, self._preferences = node.get(OnlinePlayers), node.get(PreferenceStore)

    async def send(self, race: Race, by: str, name: str) -> None:
        if by != race.host and race.racer_of(by) is None:
            raise Refusal(ErrorCode.NOT_SEATED, "only this room's host and racers can invite someone to it")
        [to] = await self._players.all_by_name([name])
        if to.id == by or race.racer_of(to.id) is not None:
            raise Refusal(ErrorCode.NOT_ALLOWED, f"{to.name} is in this room already")
        if to.id in race.barred:
            raise Refusal(ErrorCode.REMOVED, f"the host removed {to.name} from this room")
        check_joinable(race, to.id)
        if not (await self._online.are_online([to.id]))[0]:
            raise Refusal(ErrorCode.NOT_FOUND, f"{to.name} is not online; send them the room's link")
        await self._players.require_voice(by)
        is_blocked = by in (await self._players.by_id(to.id)).stored.blocked
        takes = "nobody" if is_blocked else (await self._preferences.of(to.id)).invitations
        [met] = await self._runtime.store.get([meetings_key(by, to.id)])
        new = Invitation(
            race.code, by, to.id, self._runtime.clock.now(), unrated(race) is None, met is not None
        )

        def is_wanted(own: list[Invitation], theirs: list[Invitation]) -> bool:
            if rules.is_repeat(new, own):
                return False
            rules.check(new, to.name, takes, own, theirs)
            return True

        await self._put(new, is_wanted)

    async def answer(self, player: Player, code: str, *, accept: bool) -> None:
        """To accept takes no seat: they go on to join. It is refused if they no longer could."""
        now, [(own, _)] = self._runtime.clock.now(), await self._read(player.id)
        received = [each for each in own if (each.to, each.code) == (player.id, code) and each.is_open(now)]
        if not received:
            raise Refusal(ErrorCode.NOT_FOUND, "that invitation has run out")
        for each in received:
            await self._put(replace(each, state="accepted" if accept else "declined"), lambda *_: True)
        if accept:
            async with self._rooms.logs.open_by_code(code) as room:
                check_joinable(await room.ask(None), player.id)

    async def tell(self, player: str, sockets: Collection[WebSocket]) -> None:
        clock, [(own, _)] = self._runtime.clock, await self._read(player)
        own = [each for each in own if each.is_open(clock.now())]
        names = await self._players.names({who for each in own for who in (each.by, each.to)})

        def shown(each: Invitation, other: str) -> RaceInvitation:
            ends = each.at + rules.OPEN_MS + clock.stepped
            name = names.get(other, "")
            return RaceInvitation(
                code=each.code, name=name, state=each.state, rated=each.rated, expires_at=ends
            )

        news = out.Invitations(
            [shown(each, each.by) for each in own if each.to == player and each.state == "pending"],
            [shown(each, each.to) for each in own if each.by == player],
        )
        for socket in sockets:
            socket.tell(news)

    async def _read(self, *players: str) -> list[tuple[list[Invitation], bytes | None]]:
        """Each one's list, with its version."""
        now, records = self._runtime.clock.now(), await self._runtime.store.get([*map(_key, players)])
        return [
            (rules.kept(_decode(each.value), now), each.version) if each else ([], None) for each in records
        ]

    async def _put(self, new: Invitation, is_wanted: _IsWanted) -> None:
        """In both lists."""
        by, to = new.by, new.to
        while True:
            lists = await self._read(by, to)
            if not is_wanted(lists[0][0], lists[1][0]):
                return
            commit = Commit(wakes=[topic(by), topic(to)])
            for player, (old, version) in zip((by, to), lists, strict=True):
                value = msgspec.msgpack.encode([*(each for each in old if not each.is_same(new)), new])
                commit.writes += [Put(_key(player), value), Expire(_key(player), rules.KEPT_MS)]
                commit.versions[_key(player)] = version
            if await self._runtime.writer.commit(commit):
                return


def _key(player: str) -> str:
    return f"invitations:{player}"
