"""One node's connection to the store, with all that can go wrong between the two."""

import asyncio
from functools import partialmethod

from freecell_server.store import StoreError
from freecell_server.store.contract import PATIENCE_S
from tests.simulation.loop import WORLD, current_process


class StoreLink:
    description = "a simulated store"

    def __init__(self, store, random, latency):
        self.down_until = 0.0
        self.hangs = False
        """Whether a call waits in vain while it is down, or is refused at once."""
        self.flaky_until = 0.0
        """Until then requests are late, lost or repeated, and replies are lost."""
        self._store = store
        self._random = random
        self._latency = latency
        self._loop = asyncio.get_running_loop()
        self._process = current_process()
        self._heard = asyncio.Queue()
        self._deaf_until = 0.0

    @property
    def era(self):
        return self._store.era

    def go_down(self, seconds, *, hangs):
        self.down_until, self.hangs = max(self.down_until, self._loop.now + seconds), hangs
        self.go_deaf(seconds)

    def go_deaf(self, seconds):
        """Lose wake-ups, and afterwards say so, as a store must."""
        self._deaf_until = max(self._deaf_until, self._loop.now + seconds)
        self._loop.deliver(self._deaf_until + 0.1, self._process, self._heard.put_nowait, None)

    async def wakeups(self, writer):
        def hear(by, topics):
            if by != writer and self._loop.now >= self._deaf_until:
                self._loop.deliver(self._soon(), self._process, self._heard.put_nowait, topics)

        self._store.listeners.append(hear)
        yield None
        while True:
            yield await self._heard.get()

    async def check(self):
        """It has no rights or settings that could be wrong."""

    async def close(self):
        """There is nothing to let go of."""

    async def _call(self, method, *args, **options):
        loop, answer = self._loop, self._loop.create_future()
        gives_up = loop.now + PATIENCE_S
        mishap = None
        if loop.now < self.flaky_until:
            mishap = self._random.choice([None, None, None, "slow", "lost", "late", "unanswered", "repeated"])

        def settle(outcome):
            if not answer.done():
                (answer.set_exception if isinstance(outcome, StoreError) else answer.set_result)(outcome)

        def fail(at):
            loop.deliver(at, self._process, settle, StoreError("the store did not answer"))

        def arrive(answered):
            if loop.now < self.down_until:
                fail(gives_up if self.hangs else self._soon())
                return
            outcome = _at_once(getattr(self._store, method)(*args, **options))
            if answered:
                slow = self._random.random() if mishap == "slow" else 0
                loop.deliver(self._soon() + slow, self._process, settle, outcome)

        if mishap in ("lost", "late", "unanswered"):
            fail(self._random.choice([loop.now + 0.1, loop.now + 0.1, gives_up]))
        if mishap not in ("lost", "late"):
            loop.deliver(self._soon(), WORLD, arrive, mishap != "unanswered")
        if mishap in ("late", "repeated"):
            loop.deliver(loop.now + self._random.uniform(0, 4), WORLD, arrive, False)
        return await answer

    time = partialmethod(_call, "time")
    commit = partialmethod(_call, "commit")
    read_log = partialmethod(_call, "read_log")
    get = partialmethod(_call, "get")
    ranking = partialmethod(_call, "ranking")
    count = partialmethod(_call, "count")
    claim_due = partialmethod(_call, "claim_due")

    def _soon(self):
        return self._loop.now + self._latency * (0.5 + self._random.random())


def _at_once(call):
    try:
        call.send(None)
    except StopIteration as done:
        return done.value
    except StoreError as error:
        return error.with_traceback(None)
    raise AssertionError("the store in memory waited")
