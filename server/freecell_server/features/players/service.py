"""Finding, creating and changing players."""

import secrets
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from freecell_protocol.codec import TOKEN_HEADER
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.text import clean_name, plain
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Expire, Put
from freecell_server.transport.http import Request

from . import names
from .changes import announce
from .stored import (
    StoredDevice,
    StoredPlayer,
    decode_player,
    hash_secret,
    player_key,
    require_unbanned,
    require_unmuted,
)

MOST_INVITED = 1000

_SHORTEST_TOKEN = 32
_LONGEST_LABEL = 40
_DAY_MS = 24 * 3600 * 1000
_ENDED_TOKEN_MS = 30 * _DAY_MS
"""A client that reconnects with its name and an ended token would otherwise create that name anew."""

Admission: TypeAlias = Callable[[Commit, str | None], Awaitable[None]]
"""Is given a new player's commit and their invitation. Raises a Refusal if they may not sign up."""


class Found(NamedTuple):
    id: str
    stored: StoredPlayer
    version: bytes

    @property
    def player(self) -> Player:
        return Player(self.id, self.stored.name, self.stored.bot)


class _Named(msgspec.Struct):
    name: str


_decode_name = msgspec.msgpack.Decoder(_Named).decode


class Players:
    def __init__(self, runtime: Runtime, longest_name: int) -> None:
        self.admissions: list[Admission] = []
        self._clock, self._store, self._writer = runtime.clock, runtime.store, runtime.writer
        self._longest_name = longest_name

    async def by_token(self, token: str) -> Found | None:
        """Raises a Refusal for a player who is banned or erased, and for a device that was signed out."""
        if (found := await self._by_index(_token_key(hash_secret(token)))) is None:
            return None
        if found.stored.erased:
            raise Refusal(ErrorCode.BAD_TOKEN, "this player has been erased")
        if found.stored.device(hash_secret(token)) is None:
            raise Refusal(ErrorCode.BAD_TOKEN, "this device's token has been signed out; sign in again")
        require_unbanned(found.stored, self._clock.wall())
        return found

    async def reader(self, request: Request) -> Found:
        """The player whose token came with a request. Raises a Refusal if there is none."""
        if (found := await self.by_token(token_of(request))) is None:
            raise Refusal(ErrorCode.NO_NAME, "send your token as Freecell-Token")
        return found

    async def reader_of(self, request: Request) -> str | None:
        """Their id, where anyone may read. Raises as `by_token` does."""
        found = await self.by_token(token) if (token := token_of(request)) else None
        return None if found is None else found.id

    async def by_id(self, player: str) -> Found:
        """Even one who is erased. Raises Refusal."""
        if not (found := await self.all_by_id([player])):
            raise Refusal(ErrorCode.NOT_FOUND, "there is no player with that id")
        return found[0]

    async def all_by_id(self, ids: Collection[str]) -> list[Found]:
        records = await self._store.get([*map(player_key, ids)])
        return [
            Found(each, decode_player(it.value), it.version)
            for each, it in zip(ids, records, strict=True)
            if it
        ]

    async def by_name(self, name: str, missing: str = "there is no player of that name") -> Player:
        """Raises a Refusal that says `missing`."""
        if (found := await self._by_index(names.index_key(name))) is None:
            raise Refusal(ErrorCode.NOT_FOUND, missing)
        return found.player

    async def all_by_name(self, wanted: Sequence[str]) -> list[Player]:
        """Raises a Refusal that lists the first few that are unknown."""
        indexes = await self._store.get([*map(names.index_key, wanted)])
        if unknown := [
            plain(name[:40]) for name, index in zip(wanted, indexes, strict=True) if index is None
        ]:
            more = f" and {len(unknown) - 5} more" if len(unknown) > 5 else ""
            advice = "; give each name on a line of its own" * any("," in name for name in unknown)
            listed = ", ".join(f'"{name}"' for name in unknown[:5])
            raise Refusal(ErrorCode.NOT_FOUND, f"no player here is named {listed}{more}{advice}")
        ids = dict.fromkeys(index.value.decode() for index in indexes if index is not None)
        return [found.player for found in await self.all_by_id(ids)]

    async def invitees(self, wanted: Sequence[str]) -> tuple[str, ...]:
        """Their ids. Raises Refusal."""
        if len(wanted) > MOST_INVITED:
            raise Refusal(ErrorCode.LIMIT, f"you can invite {MOST_INVITED} players at a time")
        return tuple(player.id for player in await self.all_by_name(wanted))

    async def names(self, ids: Collection[str]) -> dict[str, str]:
        ids = list(ids)
        records = await self._store.get([*map(player_key, ids)])
        return {each: _decode_name(it.value).name for each, it in zip(ids, records, strict=True) if it}

    async def require_voice(self, player: str) -> None:
        """Raises a Refusal for a player who is muted."""
        require_unmuted((await self.by_id(player)).stored, self._clock.wall())

    def clean(self, name: str) -> str:
        return clean_name(name, self._longest_name)

    def new_device(self, token: str, label: str) -> StoredDevice:
        now = self._clock.wall()
        return StoredDevice(hash_secret(token), plain(label)[:_LONGEST_LABEL], now, now)

    async def register(
        self, name: str, token: str, *, bot: bool, device: str = "", invitation: str | None = None
    ) -> Found:
        """Create a player. Raises Refusal."""
        name, player = self.clean(name), secrets.token_hex(8)
        if len(token) < _SHORTEST_TOKEN:
            raise Refusal(ErrorCode.BAD_TOKEN, f"a new token needs at least {_SHORTEST_TOKEN} characters")
        stored = StoredPlayer(
            name, bot, created_at=self._clock.wall(), devices=(self.new_device(token, device),)
        )
        index = _token_key(hash_secret(token))
        while True:
            commit = Commit(versions={index: None})
            commit.writes += [
                Put(player_key(player), msgspec.msgpack.encode(stored)),
                Put(index, player.encode()),
            ]
            try:
                await names.move(self._store, commit, player, None, name)
                for admit in self.admissions:
                    await admit(commit, invitation)
            except Refusal:
                # The same client may have got there first, on a connection that it has since lost.
                if (earlier := await self.by_token(token)) is None:
                    raise
                return earlier
            if await self._writer.commit(commit):
                return Found(player, stored, commit.token)
            if (earlier := await self.by_token(token)) is not None:
                return earlier

    async def change(
        self, player: str, edit: Callable[[StoredPlayer], StoredPlayer], along: Commit | None = None
    ) -> StoredPlayer:
        """Change a player, with the writes of `along`, and tell every node. Raises what `edit` does."""
        key, along = player_key(player), along or Commit()
        while True:
            _, old, version = await self.by_id(player)
            if old.erased:
                raise Refusal(ErrorCode.NOT_FOUND, "that player has been erased")
            new = edit(old)
            commit = Commit([*along.writes], versions={key: version}, wakes=[*along.wakes])
            if new.name != old.name:
                await names.move(self._store, commit, player, old.name, None if new.erased else new.name)
            for device in (each for each in old.devices if not new.device(each.token_hash)):
                commit.writes.append(
                    Expire(_token_key(device.token_hash), _DAY_MS if new.erased else _ENDED_TOKEN_MS)
                )
            for device in (each for each in new.devices if not old.device(each.token_hash)):
                commit.writes.append(Put(_token_key(device.token_hash), player.encode()))
            commit.writes.append(Put(key, msgspec.msgpack.encode(new)))
            announce(commit, player)
            if await self._writer.commit(commit):
                return new

    def note_use(self, found: Found, token_hash: bytes) -> None:
        """At most once a day, so that signing in seldom writes."""
        now, device = self._clock.wall(), found.stored.device(token_hash)
        if device is not None and (device.used_at or 0) + _DAY_MS < now:
            devices = tuple(
                replace(each, used_at=now) if each is device else each for each in found.stored.devices
            )
            key, value = player_key(found.id), msgspec.msgpack.encode(replace(found.stored, devices=devices))
            self._writer.post(Commit([Put(key, value)], versions={key: found.version}))

    async def _by_index(self, key: str) -> Found | None:
        [index] = await self._store.get([key])
        return None if index is None else next(iter(await self.all_by_id([index.value.decode()])), None)


def token_of(request: Request) -> str:
    return unquote(request.headers.get(TOKEN_HEADER, ""))


def _token_key(token_hash: bytes) -> str:
    return f"token:{token_hash.hex()}"
