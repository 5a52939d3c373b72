"""An immutable mapping whose changed copies share most of their memory."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Generic, TypeVar

V = TypeVar("V")

_CHUNK = 64


@dataclass(frozen=True, slots=True)
class SharedMap(Generic[V]):
    """It keeps its keys in order. A changed value copies one chunk of values, and a new key the index."""

    _positions: dict[str, int] = field(default_factory=dict)
    _chunks: tuple[tuple[V, ...], ...] = ()

    def __getitem__(self, key: str) -> V:
        chunk, offset = divmod(self._positions[key], _CHUNK)
        return self._chunks[chunk][offset]

    def __len__(self) -> int:
        return len(self._positions)

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def get(self, key: str) -> V | None:
        return self[key] if key in self._positions else None

    def values(self) -> Iterator[V]:
        return chain.from_iterable(self._chunks)

    def newest_first(self) -> Iterator[V]:
        return chain.from_iterable(map(reversed, reversed(self._chunks)))

    @property
    def last(self) -> V:
        return self._chunks[-1][-1]

    def __or__(self, changes: Mapping[str, V]) -> "SharedMap[V]":
        positions, chunks = self._positions, list(self._chunks)
        if added := [key for key in changes if key not in positions]:
            positions = positions | {key: number for number, key in enumerate(added, len(positions))}
        for key, value in changes.items():
            chunk, offset = divmod(positions[key], _CHUNK)
            if chunk == len(chunks):
                chunks.append(())
            chunks[chunk] = (*chunks[chunk][:offset], value, *chunks[chunk][offset + 1 :])
        return SharedMap(positions, tuple(chunks))
