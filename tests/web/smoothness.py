"""Measures a spectator's frames while 64 racers play: `python -m tests.web.smoothness [MOVES_A_SECOND]`.

Each racer makes that many moves a second, 1 by default, which is quicker than people play.
"""

import asyncio
import random
import statistics
import sys

from freecell_client import Room
from tests.support.racing import solution
from tests.web.browsing import DESKTOP, Visitor
from tests.web.screenshots import studio
from tests.web.tour import NAMES

_SECONDS = 10
_FRAMES = """seconds => new Promise(resolve => {
    const times = [];
    const frame = now => {
        times.push(now);
        if (now - times[0] < seconds * 1000) requestAnimationFrame(frame);
        else resolve(times.slice(1).map((time, i) => time - times[i]));
    };
    requestAnimationFrame(frame);
})"""


async def keep_playing(racer: Room, rate: float) -> None:
    pauses = random.Random(racer.seat)
    while True:
        for action in *solution()[:-1], "restart":
            await asyncio.sleep(pauses.uniform(0, 2 / rate))
            racer.play(action)


async def main(rate: float) -> None:
    async with studio() as (browser, club):
        racers = await club.race(*NAMES[:64], size=64)
        spectator = await Visitor.arrive(browser, club.url, viewport=DESKTOP)
        await spectator.open(f"/r/{racers[0].code}")
        await spectator.sees("1 watching")
        device = await spectator.page.context.new_cdp_session(spectator.page)
        await device.send("Performance.enable", {"timeDomain": "threadTicks"})

        async def busy_seconds() -> float:
            metrics = (await device.send("Performance.getMetrics"))["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        playing = [asyncio.create_task(keep_playing(racer, rate)) for racer in racers]
        before = await busy_seconds()
        frames = await spectator.page.evaluate(_FRAMES, _SECONDS)
        busy = await busy_seconds() - before
        for task in playing:
            task.cancel()
        moves = sum(racer.me.moves for racer in racers)
        p99 = statistics.quantiles(frames, n=100)[98]
        print(
            f"{moves / _SECONDS:.0f} moves/s: {len(frames) / _SECONDS:.1f} frames/s, p99 {p99:.0f} ms, "
            f"longest {max(frames):.0f} ms, main thread {busy / _SECONDS:.0%} busy"
        )


if __name__ == "__main__":
    asyncio.run(main(float(sys.argv[1]) if len(sys.argv) > 1 else 1))
