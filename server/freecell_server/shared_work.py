"""Work that a crowd may ask for at once, and that is then done once for all of them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

T = TypeVar("T")


class SharedWork(Generic[T]):
    def __init__(self) -> None:
        self._locks: WeakKeyDictionary[object, asyncio.Lock] = WeakKeyDictionary()
        self._results: WeakKeyDictionary[object, tuple[int, T]] = WeakKeyDictionary()

    async def get(
        self, subject: object, version: Callable[[], int], work: Callable[[T | None], Awaitable[T]]
    ) -> T:
        """A result from this version or a later one. `work` is given the last, to start from."""
        wanted = version()
        async with self._locks.setdefault(subject, asyncio.Lock()):
            done_at, result = self._results.get(subject, (-1, None))
            if result is None or done_at < wanted:
                self._results[subject] = _, result = version(), await work(result)
            return result
