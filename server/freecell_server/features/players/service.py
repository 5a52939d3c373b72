"""Players: a unique name, and a secret token of which only the hash is stored."""

import hashlib
import secrets
from collections.abc import Callable, Collection, Sequence
from urllib.parse import unquote

import msgspec
from msgspec.structs import replace

from freecell_protocol.codec import TOKEN_HEADER
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.text import clean_name, name_key, plain
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.tasks import Refresher
from freecell_server.store import Append, Commit, Delete, Expire, Put
from freecell_server.transport.http import Request

CHANGES = "player-changes"
"""A capped log of the ids of players whom an operator has changed."""
ERASED = "Erased player"

_SHORTEST_TOKEN = 32
_CHANGES_KEPT = 100
_ERASED_TOKEN_MS = 24 * 3600 * 1000


class StoredPlayer(msgspec.Struct):
    name: str
    bot: bool
    token_hash: bytes
    banned: bool = False
    erased: bool = False


_decode = msgspec.msgpack.Decoder(StoredPlayer).decode


def player_key(player: str) -> str:
    return f"player:{player}"


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def hash_secret(secret: str) -> bytes:
    """A secret is long and random, so a fast hash with no salt is enough."""
    return hashlib.sha256(secret.encode()).digest()


class Players:
    def __init__(self, runtime: Runtime, longest_name: int) -> None:
        self.on_change: list[Callable[[str], None]] = []
        """Each is given the id of a player whom an operator has changed, on any node."""
        self._runtime = runtime
        self._store = runtime.store
        self._writer = runtime.writer
        self._longest_name = longest_name
        self._changes_seen: set[bytes] | None = None

    async def follow_changes(self) -> None:
        await self._read_changes()
        self._runtime.wakes.listen(
            CHANGES, Refresher(self._runtime.tasks, self._read_changes, pause=0.1).poke
        )

    async def _read_changes(self) -> None:
        entries = await self._store.read_log(CHANGES)
        for entry in entries:
            if self._changes_seen is not None and entry.token not in self._changes_seen:
                for changed in self.on_change:
                    changed(entry.data.decode())
        self._changes_seen = {entry.token for entry in entries}

    async def by_token(self, token: str) -> Player | None:
        """Raises a Refusal for a player who is banned, or was erased today."""
        if (found := await self._by_index(_token_key(hash_secret(token)))) is None:
            return None
        if found[1].erased:
            raise Refusal(ErrorCode.BAD_TOKEN, "this player has been erased")
        if found[1].banned:
            raise Refusal(ErrorCode.BANNED, "this player has been banned from the server")
        return _player(*found)

    async def reader(self, request: Request) -> Player | None:
        """The player whose token came with a request, if one did. Raises as `by_token` does."""
        token = request.headers.get(TOKEN_HEADER)
        return await self.by_token(unquote(token)) if token else None

    async def reader_of(self, request: Request) -> str | None:
        """Their id."""
        return None if (player := await self.reader(request)) is None else player.id

    async def by_name(self, name: str, missing: str = "there is no player of that name") -> Player:
        """Raises a Refusal that says `missing`."""
        if (found := await self._by_index(_name_key(name))) is None:
            raise Refusal(ErrorCode.NOT_FOUND, missing)
        return _player(*found)

    async def all_by_name(self, names: Sequence[str]) -> list[Player]:
        """Raises a Refusal that lists the first few that are unknown."""
        indexes = await self._store.get([_name_key(name) for name in names])
        if unknown := [plain(name[:40]) for name, index in zip(names, indexes, strict=True) if index is None]:
            more = f" and {len(unknown) - 5} more" if len(unknown) > 5 else ""
            advice = "; give each name on a line of its own" * any("," in name for name in unknown)
            listed = ", ".join(f'"{name}"' for name in unknown[:5])
            raise Refusal(ErrorCode.NOT_FOUND, f"no player here is named {listed}{more}{advice}")
        ids = dict.fromkeys(index.value.decode() for index in indexes if index is not None)
        return [_player(*found) for found in await self._by_ids(list(ids))]

    async def names(self, ids: Collection[str]) -> dict[str, str]:
        return {each: stored.name for each, stored in await self._by_ids(list(ids))}

    async def register(self, name: str, token: str, *, bot: bool) -> Player:
        """Create a player. Raises Refusal."""
        name = self._clean(name)
        if len(token) < _SHORTEST_TOKEN:
            raise Refusal(ErrorCode.BAD_TOKEN, f"a new token needs at least {_SHORTEST_TOKEN} characters")
        player = Player(secrets.token_hex(8), name, bot)
        records = {
            player_key(player.id): msgspec.msgpack.encode(StoredPlayer(name, bot, hash_secret(token))),
            _name_key(name): player.id.encode(),
            _token_key(hash_secret(token)): player.id.encode(),
        }
        writes = [Put(key, value) for key, value in records.items()]
        if await self._writer.commit(Commit([*writes], versions=dict.fromkeys(records))):
            return player
        # The same client may have got there first, on a connection that it has since lost.
        if (earlier := await self.by_token(token)) is not None:
            return earlier
        raise _taken(name)

    async def change(
        self,
        player: str,
        *,
        name: str | None = None,
        token: str | None = None,
        banned: bool | None = None,
        erased: bool = False,
    ) -> None:
        """Change a player, and tell every node. Raises Refusal."""
        key = player_key(player)
        while True:
            [record] = await self._store.get([key])
            if record is None or (old := _decode(record.value)).erased:
                raise Refusal(ErrorCode.NOT_FOUND, "that player has been erased")
            new = replace(
                old,
                name=old.name if name is None else self._clean(name),
                token_hash=old.token_hash if token is None else hash_secret(token),
                banned=old.banned if banned is None else banned,
            )
            new = StoredPlayer(ERASED, old.bot, b"", erased=True) if erased else new
            added = [index for index in _indexes(new) if index not in _indexes(old)]
            if any(await self._store.get(added)):
                raise _taken(new.name)
            commit = Commit(versions={key: record.version} | dict.fromkeys(added), wakes=[CHANGES])
            for index in (index for index in _indexes(old) if index not in _indexes(new)):
                # A client that reconnects with its name and token would otherwise create the player anew.
                lingers = erased and index == _token_key(old.token_hash)
                commit.writes.append(Expire(index, _ERASED_TOKEN_MS) if lingers else Delete(index))
            commit.writes += [Put(index, player.encode()) for index in added]
            commit.writes += [
                Put(key, msgspec.msgpack.encode(new)),
                Append(CHANGES, player.encode(), _CHANGES_KEPT),
            ]
            if await self._writer.commit(commit):
                return

    def _clean(self, name: str) -> str:
        name = clean_name(name, self._longest_name)
        if name_key(name) == name_key(ERASED):
            raise _taken(name)
        return name

    async def _by_index(self, key: str) -> tuple[str, StoredPlayer] | None:
        [index] = await self._store.get([key])
        return None if index is None else next(iter(await self._by_ids([index.value.decode()])), None)

    async def _by_ids(self, ids: list[str]) -> list[tuple[str, StoredPlayer]]:
        records = await self._store.get([player_key(each) for each in ids])
        return [(each, _decode(record.value)) for each, record in zip(ids, records, strict=True) if record]


def _player(player: str, stored: StoredPlayer) -> Player:
    return Player(player, stored.name, stored.bot)


def _taken(name: str) -> Refusal:
    return Refusal(
        ErrorCode.NAME_TAKEN,
        f"the name {name} is taken; choose another or, if it is yours, use your private link",
    )


def _indexes(stored: StoredPlayer) -> list[str]:
    return [] if stored.erased else [_name_key(stored.name), _token_key(stored.token_hash)]


def _name_key(name: str) -> str:
    return f"name:{name_key(name)}"


def _token_key(token_hash: bytes) -> str:
    return f"token:{token_hash.hex()}"
