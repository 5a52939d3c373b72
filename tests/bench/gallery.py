"""Spectators, in a process of their own, so that reading for thousands of them delays no racer."""

import asyncio
import contextlib
import gc
import json
import sys
from asyncio.subprocess import PIPE
from pathlib import Path

import uvloop

from .audit import audit, percentile, within
from .dialects import DIALECTS
from .laps import lap_of
from .machine import give_way
from .wire import Shortfall, Tape, for_each


class Gallery:
    """The benchmark's end of it. Each request and each answer is a line of JSON."""

    def __init__(self, process):
        self.process = process

    async def seat(self, contender, code, lap, count, *, pinned):
        job = {"name": contender.name, "port": contender.ports[0], "code": code, "deal": lap.deal}
        await self._ask(job | {"count": count, "pinned": pinned})

    async def lag(self, racers, windows):
        """Check that all saw every move, and say how long after it was due."""
        return await self._ask({"due": [racer.due for racer in racers], "windows": windows})

    async def _ask(self, request):
        self.process.stdin.write(json.dumps(request).encode() + b"\n")
        answer = json.loads(await self.process.stdout.readline() or '{"shortfall": "the spectators crashed"}')
        if "shortfall" in answer:
            raise Shortfall(answer["shortfall"])
        return answer


@contextlib.asynccontextmanager
async def open_gallery():
    options = {"stdin": PIPE, "stdout": PIPE, "cwd": Path(__file__).parents[2], "start_new_session": True}
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", __name__, **options)
    try:
        yield Gallery(process)
    finally:
        with contextlib.suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def _request():
    return json.loads(await asyncio.to_thread(sys.stdin.readline) or sys.exit())


async def _watch(name, port, code, deal, count, pinned):
    dialect, lap = DIALECTS[name], lap_of(deal)
    links = await for_each(range(count), lambda _: dialect.watch(port, code), at_once=500)
    tapes = [Tape(link, lap) for link in links]
    if pinned:
        give_way()
    print("{}", flush=True)
    request = await _request()
    due, windows = request["due"], request["windows"]
    stories = await audit(dialect, tapes, [[len(times) for times in due]] * count)
    timed = [
        (seat, n, at) for seat, times in enumerate(due) for n, at in enumerate(times) if within(windows, at)
    ]
    lags = []
    for tape, story in zip(tapes, stories, strict=True):
        arrivals = tape.arrivals([story.shown[seat][n] for seat, n, _ in timed])
        lags += [(arrival - at) * 1000 for arrival, (_, _, at) in zip(arrivals, timed, strict=True)]
    lags.sort()
    return {"lag_p50_ms": percentile(lags, 0.5), "lag_p99_ms": percentile(lags, 0.99), "lag_max_ms": lags[-1]}


async def _main():
    try:
        answer = await _watch(**await _request())
    except Shortfall as shortfall:
        answer = {"shortfall": str(shortfall)}
    print(json.dumps(answer), flush=True)
    await _request()


if __name__ == "__main__":
    gc.disable()
    uvloop.run(_main())
