"""Records and rankings as they will be once a commit that is being put together is applied."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import msgspec

from freecell_server.features.players.stored import StoredPlayer, player_key
from freecell_server.store import Delete, Put, Rank, Store, Unrank, Write

from . import stored

T = TypeVar("T")


class Batch:
    """Each key is read once and written once, however many results touch it."""

    def __init__(self, store: Store, versions: Mapping[str, bytes | None] | None = None) -> None:
        self.store = store
        self.is_overtaken = False
        """Whether a record was read while one of `versions` did not hold."""
        self._versions = dict(versions or {})
        self.wakes: list[str] = []
        self._values: dict[str, bytes | None] = {}
        self._writes: dict[str | tuple[str, str], Write] = {}

    @property
    def writes(self) -> list[Write]:
        return list(self._writes.values())

    async def load(self, keys: Iterable[str]) -> None:
        """Read these in one call, so that `get` need not."""
        if missing := [key for key in dict.fromkeys(keys) if key not in self._values]:
            records = await self.store.get([*missing, *self._versions])
            for key, found in zip(missing, records, strict=False):
                self._values[key] = found and stored.to_msgpack(found.value)
            versions = [found and found.version for found in records[len(missing) :]]
            self.is_overtaken |= versions != list(self._versions.values())

    async def get(self, key: str, kind: type[T]) -> T | None:
        if key not in self._values:
            await self.load([key])
        return None if (value := self._values[key]) is None else msgspec.msgpack.decode(value, type=kind)

    async def get_all(self, keys: Sequence[str], kind: type[T]) -> list[T | None]:
        await self.load(keys)
        return [await self.get(key, kind) for key in keys]

    async def unwelcome(self, players: Sequence[str]) -> tuple[set[str], set[str]]:
        """Those of these players who are erased, and those who are erased or banned."""
        found = dict(zip(players, await self.get_all([*map(player_key, players)], StoredPlayer), strict=True))
        erased = {each for each, it in found.items() if it and it.erased}
        return erased, erased | {each for each, it in found.items() if it and it.ban}

    def put(self, key: str, value: object, *, packed: bool = False) -> None:
        self._values[key] = data = msgspec.msgpack.encode(value)
        self._writes[key] = Put(key, stored.from_msgpack(data) if packed else data)

    def delete(self, *keys: str) -> None:
        for key in keys:
            self._values[key] = None
            self._writes[key] = Delete(key)

    def rank(self, key: str, member: str, score: float | None) -> None:
        """None takes the member out."""
        self._writes[key, member] = Unrank(key, member) if score is None else Rank(key, member, score)
