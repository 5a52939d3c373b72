"""The moderators' log: a record for each act, in an index of all acts and one for each player."""

import secrets
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.moderation import ActPage, LoggedAct
from freecell_protocol.rooms import Player
from freecell_server.features.community.service import Community
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.store import PAGE, Commit, Put, Rank

from .places import path_of
from .rules.acts import OPERATOR, Act, why_not_undone

_decode = msgspec.msgpack.Decoder(Act).decode


def act_key(act: str) -> str:
    return f"act:{act}"


def write(commit: Commit, act: Act) -> None:
    commit.writes.append(Put(act_key(act.id), msgspec.msgpack.encode(act)))
    commit.writes += [Rank(_index(each), act.id, act.at) for each in dict.fromkeys([None, *act.targets])]


class ActLog:
    def __init__(self, node: Node) -> None:
        self._runtime, self._players, self._community = node.runtime, node.get(Players), node.get(Community)

    def new(self, by: str, kind: str, reason: str, report: str | None = None) -> Act:
        at = self._runtime.clock.wall()
        return Act(id=secrets.token_hex(8), at=at, by=by, kind=kind, reason=reason, report=report)

    async def get(self, act: str) -> tuple[Act, bytes]:
        """With its version. Raises Refusal."""
        [found] = await self._runtime.store.get([act_key(act)])
        if found is None:
            raise Refusal(ErrorCode.NOT_FOUND, "there is no such act in the log")
        return _decode(found.value), found.version

    async def all(self, ids: Sequence[str]) -> list[Act]:
        return [_decode(each.value) for each in await self._runtime.store.get([*map(act_key, ids)]) if each]

    async def latest(self, player: str | None, offset: int = 0, limit: int = PAGE) -> list[Act]:
        """Those that were used on a player, or with None all."""
        page = await self._runtime.store.ranking(_index(player), descending=True, offset=offset, limit=limit)
        return await self.all([each.member for each in page])

    async def page(self, reader: str, offset: int, limit: int) -> ActPage:
        acts = await self.shown(await self.latest(None, offset, limit), reader)
        return ActPage(total=await self._runtime.store.count(_index(None)), acts=acts)

    async def shown(self, acts: Sequence[Act], reader: str) -> list[LoggedAct]:
        roles, now = (await self._community.read()).roles, self._runtime.clock.wall()
        named = dict.fromkeys(each for act in acts for each in (act.by, act.player) if each)
        players = {found.id: found.player for found in await self._players.all_by_id(named)}
        names = {each: player.name for each, player in players.items()} | {OPERATOR: "The operator"}
        return [
            LoggedAct(
                id=act.id,
                at=act.at,
                by=names.get(act.by, ""),
                act=act.kind,
                text=act.text(names.get(act.player, "") if act.player else ""),
                reason=act.reason,
                player=players.get(act.player or ""),
                path=path_of(act.place),
                undone=act.undone,
                can_undo=why_not_undone(roles, reader, act, now) is None,
            )
            for act in acts
        ]

    async def exported(self, player: Player, offset: int, limit: int) -> Sequence[object]:
        """Without who did them, or whether someone had complained."""
        return [
            {
                "at": act.at,
                "act": act.kind,
                "text": act.text(player.name if act.player else ""),
                "reason": act.reason,
                "undone": act.undone,
            }
            for act in await self.latest(player.id, offset, limit)
        ]

    async def forget(self, player: str) -> None:
        """Their earlier names and their words."""
        for act in await self.latest(player):
            if act.kind in ("rename_player", "hide_line", "undo", "unlist", "call_off") and act.details:
                write(commit := Commit(), replace(act, details="", earlier={}, later={}))
                await self._runtime.writer.commit(commit)


def _index(player: str | None) -> str:
    return "acts" if player is None else f"acts:{player}"
