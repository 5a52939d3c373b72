"""Players: a unique name, and a secret token of which only the hash is stored."""

import hashlib
import secrets
from collections.abc import Collection

import msgspec

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.text import clean_name, name_key

from ..runtime.writer import Writer
from ..store import Commit, Put, Store

_SHORTEST_TOKEN = 32


class _Stored(msgspec.Struct):
    name: str
    bot: bool
    token_hash: bytes


_decode = msgspec.msgpack.Decoder(_Stored).decode


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def hash_secret(secret: str) -> bytes:
    """A secret is long and random, so a fast hash with no salt is enough."""
    return hashlib.sha256(secret.encode()).digest()


class Players:
    def __init__(self, store: Store, writer: Writer, longest_name: int) -> None:
        self._store = store
        self._writer = writer
        self._longest_name = longest_name

    async def by_token(self, token: str) -> Player | None:
        return await self._by_index(_token_key(token))

    async def by_name(self, name: str) -> Player | None:
        return await self._by_index(_name_key(name))

    async def names(self, ids: Collection[str]) -> dict[str, str]:
        return {player.id: player.name for player in await self._by_ids(list(ids))}

    async def register(self, name: str, token: str, *, bot: bool) -> Player:
        """Create a player. Raises Refusal."""
        name = clean_name(name, self._longest_name)
        if len(token) < _SHORTEST_TOKEN:
            raise Refusal(ErrorCode.BAD_TOKEN, f"a new token needs at least {_SHORTEST_TOKEN} characters")
        player = Player(secrets.token_hex(8), name, bot)
        records = {
            f"player:{player.id}": msgspec.msgpack.encode(_Stored(name, bot, hash_secret(token))),
            _name_key(name): player.id.encode(),
            _token_key(token): player.id.encode(),
        }
        writes = [Put(key, value) for key, value in records.items()]
        if await self._writer.commit(Commit([*writes], versions=dict.fromkeys(records))):
            return player
        # The same client may have got there first, on a connection that it has since lost.
        if (earlier := await self.by_token(token)) is not None:
            return earlier
        raise Refusal(ErrorCode.NAME_TAKEN, f"the name {name} is taken; choose another")

    async def _by_index(self, key: str) -> Player | None:
        [index] = await self._store.get([key])
        return None if index is None else next(iter(await self._by_ids([index.value.decode()])), None)

    async def _by_ids(self, ids: list[str]) -> list[Player]:
        records = await self._store.get([f"player:{each}" for each in ids]) if ids else []
        stored = ((each, _decode(record.value)) for each, record in zip(ids, records, strict=True) if record)
        return [Player(each, player.name, player.bot) for each, player in stored]


def _name_key(name: str) -> str:
    return f"name:{name_key(name)}"


def _token_key(token: str) -> str:
    return f"token:{hash_secret(token).hex()}"
