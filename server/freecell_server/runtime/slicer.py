"""Running long work on the event loop a millisecond at a time, so that moves pass in between."""

import asyncio
from time import perf_counter

from freecell_server.steps import Steps, T

_SLICE_SECONDS = 0.001


class Slicer:
    """A task's first slice runs at once. Later ones take turns, with a rest before each.

    So short work never waits, and all long work together takes at most half of a node's time.
    """

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._task: object = None
        self._spent = 0.0
        """By that task in its slice, which may hold several runs."""

    async def run(self, steps: Steps[T]) -> T:
        if (task := asyncio.current_task()) is not self._task:
            self._task, self._spent = task, 0
        while True:
            if self._spent >= _SLICE_SECONDS:
                async with self._turn:
                    await asyncio.sleep(_SLICE_SECONDS)
                self._task, self._spent = task, 0
            began = perf_counter()
            until = began + _SLICE_SECONDS - self._spent
            try:
                next(steps)
                while perf_counter() < until:
                    next(steps)
            except StopIteration as end:
                result: T = end.value
                return result
            finally:
                self._spent += perf_counter() - began
