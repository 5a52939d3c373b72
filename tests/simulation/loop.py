"""An event loop with virtual time, on which several processes run, each with a clock of its own."""

import asyncio
import contextvars
import heapq
import itertools
from collections import deque

_PROCESS = contextvars.ContextVar("process")
_MOST_CALLBACKS = 1_500_000


class Process:
    """A node, a device or the world itself. Whatever its code schedules belongs to it."""

    def __init__(self, name, *, offset=0.0, rate=1.0):
        self.name = name
        self.offset = offset
        self.rate = rate
        self.held = None
        """While it is frozen or dead, the callbacks that it would have run."""
        self.context = contextvars.Context()
        self.context.run(_PROCESS.set, self)

    def spawn(self, work):
        return self.context.copy().run(asyncio.get_running_loop().create_task, work)

    def freeze(self):
        if self.held is None:
            self.held = []

    def thaw(self):
        held, self.held = self.held or [], None
        asyncio.get_running_loop()._ready.extend(held)


WORLD = Process("world")


def current_process():
    return _PROCESS.get(WORLD)


class Stuck(Exception):
    """Nothing is left to run, or something runs without end."""


class VirtualLoop(asyncio.BaseEventLoop):
    """Time jumps to the next timer whenever nothing is ready. Timers that tie run in the order of setting."""

    def __init__(self):
        super().__init__()
        self.set_debug(False)
        self.now = 0.0
        """True time, which no process can read."""
        self.network = None
        self.tasks = []
        self._ready = deque()
        self._timers = []
        self._order = itertools.count()
        self._callbacks = 0

    def time(self):
        process = _PROCESS.get(WORLD)
        return process.offset + self.now * process.rate

    def call_at(self, when, callback, *args, context=None):
        process = _PROCESS.get(WORLD)
        timer = asyncio.TimerHandle(when, callback, args, self, context)
        # A timer is a microsecond late, so that rounding never wakes a process before its time.
        true_time = (when - process.offset) / process.rate + 1e-6
        heapq.heappush(self._timers, (true_time, next(self._order), timer))
        return timer

    def deliver(self, true_time, process, callback, *args):
        """Run something in `process` at a true time."""
        handle = asyncio.Handle(callback, args, self, process.context)
        heapq.heappush(self._timers, (true_time, next(self._order), handle))

    def create_task(self, coro, **options):
        # Holding every task keeps the garbage collector from running a dead process's `finally` blocks.
        self.tasks.append(task := super().create_task(coro, **options))
        return task

    def run_in_executor(self, executor, func, *args):
        outcome = self.create_future()
        result = func(*args)
        self.call_later(0.02, lambda: outcome.done() or outcome.set_result(result))
        return outcome

    async def create_server(self, protocol_factory, host=None, port=None, **_):
        return self.network.listen(protocol_factory, port)

    async def create_connection(self, protocol_factory, host=None, port=None, **_):
        return await self.network.connect(protocol_factory)

    def _run_once(self):
        ready, timers = self._ready, self._timers
        if not ready:
            while timers and timers[0][2]._cancelled:
                heapq.heappop(timers)
            if not timers:
                raise Stuck("nothing is left to run")
            self.now = max(self.now, timers[0][0])
            while timers and timers[0][0] <= self.now:
                ready.append(heapq.heappop(timers)[2])
        self._callbacks += len(ready)
        if self._callbacks > _MOST_CALLBACKS:
            self._callbacks = 0
            raise Stuck(f"{_MOST_CALLBACKS} callbacks have run, and the scenario is not over")
        for _ in range(len(ready)):
            handle = ready.popleft()
            if not handle._cancelled:
                if (held := handle._context.get(_PROCESS, WORLD).held) is None:
                    handle._run()
                else:
                    held.append(handle)

    def _write_to_self(self):
        """There is no selector to wake."""
