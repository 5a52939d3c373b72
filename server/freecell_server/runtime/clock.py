"""The one time that counts: the store's."""

import asyncio
import contextlib

from ..store import Store, StoreError

_SYNC_EVERY = 10.0
_SLOW_ROUND_TRIP = 0.25


class Clock:
    """The store's clock in milliseconds, read as an offset from the event loop's."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._time = asyncio.get_running_loop().time
        self._offset: float | None = None

    def now(self) -> int:
        return int(self._time() * 1000 + (self._offset or 0))

    async def sync(self) -> None:
        before = self._time()
        store_time = await self._store.time()
        after = self._time()
        # A slow answer says little about when the store read its clock.
        if self._offset is None or after - before < _SLOW_ROUND_TRIP:
            self._offset = store_time - (before + after) * 500

    async def run(self) -> None:
        while True:
            await asyncio.sleep(_SYNC_EVERY)
            with contextlib.suppress(StoreError):
                await self.sync()
