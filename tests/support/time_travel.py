"""Nodes in the test's own event loop, on a store whose clock can be put forward while they are down."""

import time
from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import datetime

from freecell_server import serve
from freecell_server.store.redis import RedisStore
from freecell_server.store.sqlite import SqliteStore


class Site(AsyncExitStack):
    """Its nodes keep their ports, so clients find them again."""

    def __init__(self, config, monkeypatch, nodes=1):
        super().__init__()
        self.configs = [config] * nodes
        self.servers = []
        self._ahead_ms = 0
        self._running = AsyncExitStack()
        self.push_async_callback(self.stop)
        for kind in RedisStore, SqliteStore:
            monkeypatch.setattr(kind, "time", self._shifted(kind.time))

    def _shifted(self, true_time):
        async def shifted(store):
            return await true_time(store) + self._ahead_ms

        return shifted

    @property
    def url(self):
        return self.servers[0].url

    @property
    def node(self):
        return self.servers[0]._node

    async def start(self, **options):
        self.configs = [replace(config, **options) for config in self.configs]
        self.servers = [await self._running.enter_async_context(serve(each)) for each in self.configs]
        ports = [int(server.url.rpartition(":")[2]) for server in self.servers]
        self.configs = [replace(each, port=port) for each, port in zip(self.configs, ports, strict=True)]
        return self

    async def stop(self):
        await self._running.aclose()

    async def down_for(self, seconds, **options):
        await self.stop()
        self._ahead_ms += int(seconds * 1000)
        await self.start(**options)

    async def down_until(self, moment, **options):
        """`moment` is like 2027-03-28T00:00+01:00."""
        await self.down_until_ms(datetime.fromisoformat(moment).timestamp() * 1000, **options)

    async def down_until_ms(self, at, **options):
        await self.stop()
        self._ahead_ms = int(at - time.time() * 1000)
        await self.start(**options)
