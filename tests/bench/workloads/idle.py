"""What a connection that does nothing costs in resident memory."""

import asyncio

from ..dialects.ours import greet
from ..laps import lap_of
from ..machine import resident_kib
from ..report import Headline
from ..wire import Shortfall, for_each

_FIRST = 50
"""Connections before the baseline, which pay for whatever is loaded or compiled on first use."""
_GREETED = "ours, said hello"


async def _memory(bench, contender, count, watching):
    port, dialect = contender.ports[0], contender.dialect
    code, _ = await dialect.start([port], lap_of(1), 8, 0)

    async def connect(n):
        return await (dialect.watch(port, code) if watching else greet(port, name=f"Idler-{n}"))

    await for_each(range(-_FIRST, 0), connect)
    before = resident_kib(contender.pids[0])
    links = await for_each(range(count), connect)
    await asyncio.sleep(bench.warm_up)
    grown = resident_kib(contender.pids[0]) - before
    if lost := sum(link.transport.is_closing() for link in links):
        raise Shortfall(f"{contender.name} closed {lost} idle connections")
    return {"kib": grown / count, "base_mib": before / 1024}


def idle(bench):
    count = bench.scaled(10_000)
    bench.say(f"{count:,} idle connections. Only ours has any outside a room.")
    columns = {_GREETED: ("ours", False)} | {f"{name}, watching": (name, True) for name in bench.contenders}

    def measure(column):
        name, watching = columns[column]
        return bench.run(name, _memory, count, watching)

    runs = bench.interleave(columns, measure, slow=True)
    bench.say(runs.table({"kib": "resident KiB each", "base_mib": "resident MiB before"}))
    return [
        Headline("KiB for a player who has said hello", runs.median(_GREETED, "kib")),
        Headline("KiB for a spectator", runs.median("ours, watching", "kib")),
    ]
