"""A primary, a replica and their sentinels, all with passwords."""

import asyncio
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import redis

from tests.support.racing import eventually
from tests.support.redis_server import RedisServer, Sentinel

PASSWORD, SENTINEL_PASSWORD = "hunter2", "hunter3"
_SETTINGS = ("--requirepass", PASSWORD, "--masterauth", PASSWORD, "--repl-diskless-sync-delay", "0")


class Watched:
    """The sentinels fail over only when told to, so that a slow machine cannot make them."""

    def __init__(self, *, sentinels: int = 1, tls: Path | None = None) -> None:
        self._count = sentinels
        self._tls = tls
        self._stack = ExitStack()

    async def __aenter__(self) -> Self:
        with ExitStack() as stack:
            self.primary = stack.enter_context(RedisServer(*_SETTINGS, tls=self._tls))
            following = ("--replicaof", "127.0.0.1", str(self.primary.port))
            self.replica = stack.enter_context(RedisServer(*_SETTINGS, *following, tls=self._tls))
            await self.replicated()
            lines = [
                f"sentinel monitor main 127.0.0.1 {self.primary.port} 1",
                f"sentinel auth-pass main {PASSWORD}",
                "sentinel down-after-milliseconds main 600000",
                f"requirepass {SENTINEL_PASSWORD}",
            ]
            self.sentinels = [
                stack.enter_context(Sentinel(*lines, tls=self._tls)) for _ in range(self._count)
            ]
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def url(self) -> str:
        hosts = ",".join(f"127.0.0.1:{sentinel.port}" for sentinel in self.sentinels)
        rest = f"+sentinel://:{PASSWORD}@{hosts}/main?sentinel_password={SENTINEL_PASSWORD}"
        return f"rediss{rest}&ssl_ca_certs={self._tls / 'authority.pem'}" if self._tls else f"redis{rest}"

    async def replicated(self) -> None:
        """Wait until the replica has all that the primary has now."""
        written = self.primary.tell("INFO", "replication", password=PASSWORD)["master_repl_offset"]

        def caught_up() -> bool:
            info = self.replica.tell("INFO", "replication", password=PASSWORD)
            return info["master_link_status"] == "up" and info["slave_repl_offset"] >= written

        await eventually(caught_up)

    def cut_replication(self) -> None:
        """From now on the replica gets nothing, as when the network between the two fails."""
        self.replica.tell("CONFIG", "SET", "masterauth", "wrong", password=PASSWORD)
        self.replica.tell("CLIENT", "KILL", "TYPE", "master", password=PASSWORD)

    async def fail_over(self) -> None:
        """Have the first sentinel promote the replica. If the old primary runs, it stays writable a while."""

        def ask(*words: str):
            return self.sentinels[0].tell("SENTINEL", *words, "main", password=SENTINEL_PASSWORD)

        def begun() -> bool:
            try:
                return bool(ask("FAILOVER"))
            except redis.ResponseError:  # It has yet to hear of the replica.
                return False

        await eventually(lambda: asyncio.to_thread(begun))
        await eventually(lambda: int(ask("GET-MASTER-ADDR-BY-NAME")[1]) == self.replica.port)
        self.primary, self.replica = self.replica, self.primary
