"""The relay knows nothing, so a racer sends the diff itself, and its return is the acknowledgement."""

import msgpack

from ..wire import Link
from .diffs import ReadsDiffs


class Relay(ReadsDiffs):
    async def start(self, ports, lap, size, index):
        return str(index), [await self.watch(ports[0], index) for _ in range(size)]

    async def watch(self, port, code):
        return await Link.open(port, f"/{code}")

    def move(self, lap, seat, n):
        turn = lap.turn(n)
        change = {"r": True} if turn.action == "restart" else {"m": turn.steps}
        return msgpack.packb({"t": "m", "s": seat, "n": n} | change)
