"""A whole server, from its store to its socket."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import structlog

from .app import FEATURES
from .backup.scheduled import ScheduledBackups
from .config import Config
from .logging_setup import configure_logging
from .node import Node
from .store import open_store


@dataclass(frozen=True)
class Server:
    """What `serve` gives."""

    _node: Node

    @property
    def url(self) -> str:
        """Where to reach it from this machine."""
        return self._node.gateway.addresses.local


@asynccontextmanager
async def serve(config: Config) -> AsyncIterator[Server]:
    """Serve until the block ends. Raises StoreError, or OSError if it cannot listen.

    If the server cannot go on, the block is cancelled and RuntimeError is raised.
    """
    if not structlog.is_configured():
        configure_logging(config)
    async with AsyncExitStack() as stack:
        store = await open_store(
            redis_url=config.redis_url, data_dir=config.data_dir, prefix=config.redis_prefix
        )
        stack.push_async_callback(store.close)
        node = Node(store, config, FEATURES)
        stack.push_async_callback(node.stop)
        await node.start()
        if config.backup_dir is not None:
            backups = ScheduledBackups(node, Path(config.backup_dir).expanduser())  # noqa: ASYNC240
            node.runtime.tasks.spawn_core("timer of backups", backups.run())
        async with node.runtime.tasks.until_failure():
            yield Server(node)
