"""Our own protocol, from docs/protocol.md alone."""

import json

import msgpack

from tests.support.raw import http

from ..wire import Link, Shortfall
from .diffs import ReadsDiffs

_FIRST_EPOCH = 1


async def expect(link, t, wanted=lambda message: True):
    while True:
        message = msgpack.unpackb(await link.receive())
        if message["t"] in ("error", "refused"):
            raise Shortfall(f"the server refused: {message['message']}")
        if message["t"] == t and wanted(message):
            return message


async def ask(link, t, answer="ok", **fields):
    link.send(msgpack.packb({"t": t, **fields}))
    return await expect(link, answer)


async def greet(port, path="/ws", name=None):
    """The same name is the same player."""
    link = await Link.open(port, path, "freecell.v1")
    await ask(link, "hello", "welcome", **({"name": name, "token": name.ljust(32, "-")} if name else {}))
    return link


async def get(port, path):
    status, _, body = await http(f"http://127.0.0.1:{port}", path)
    if status != 200:
        raise Shortfall(f"GET {path} gave {status}: {body.decode()}")
    return json.loads(body)


def act(n, action):
    return msgpack.packb({"t": "act", "epoch": _FIRST_EPOCH, "n": n, "action": action})


class Ours(ReadsDiffs):
    async def create(self, port, lap, size, index):
        host = await greet(port, name=f"Racer-{index}-0")
        settings = {"deal": lap.deal, "size": size, "min_racers": size, "countdown": 0, "rivals": "boards"}
        created = await ask(host, "create", "created", settings=settings)
        host.transport.close()
        return created["code"]

    async def join(self, port, code, index, seat):
        link = await greet(port, f"/ws/rooms/{code}", f"Racer-{index}-{seat}")
        taken = await ask(link, "join", "seat")
        assert (taken["seat"], taken["epoch"]) == (seat, _FIRST_EPOCH), taken
        return link

    async def start(self, ports, lap, size, index):
        code = await self.create(ports[0], lap, size, index)
        links = [await self.join(ports[seat % len(ports)], code, index, seat) for seat in range(size)]
        for link in links:
            link.send(msgpack.packb({"t": "ready"}))
        for link in links:
            await expect(link, "snapshot", lambda snapshot: snapshot["room"]["phase"] == "running")
        return code, links

    async def watch(self, port, code):
        link = await greet(port, f"/ws/rooms/{code}")
        await ask(link, "watch")
        return link

    def move(self, lap, seat, n):
        return act(n, lap.turn(n).action)
