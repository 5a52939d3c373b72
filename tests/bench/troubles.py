"""The troubles of the soak's `noise` part. Each runs in a process of its own, against a node on loopback.

A trouble prepares, calls `ready`, and counts what it did until it is told to stop.
"""

import asyncio
import contextlib
import json
import os
import socket
import sys
from collections import Counter
from functools import partial
from urllib.parse import urlsplit

import msgpack

from freecell_client import Client, Settings, TournamentSettings
from tests.support.large_logs import large_swiss, long_race
from tests.support.raw import Raw

_SWISSES = [f"WWWWW{letter}" for letter in "BCDFG"]
_LONG_RACE = "RRRRRR"
_MOST_SECONDS = 120
SEEDED = {
    "unread_analysis": {_LONG_RACE: partial(long_race, 64, 5000)},
    "replays": {_LONG_RACE: partial(long_race, 64, 5000)},
    "cold_swisses": dict.fromkeys(_SWISSES, partial(large_swiss, 20)),
    "followers": {_SWISSES[0]: partial(large_swiss, 20)},
}
did = Counter()


def ready():
    print("ready", flush=True)


def frame(**fields):
    data = msgpack.packb(fields)
    length = bytes([0x80 | len(data)]) if len(data) < 126 else b"\xfe" + len(data).to_bytes(2)
    return b"\x82" + length + bytes(4) + data


def upgrade(path, token=None):
    lines = [f"GET {path} HTTP/1.1", "Host: x", "Upgrade: websocket", "Connection: Upgrade"]
    lines += ["Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==", "Sec-WebSocket-Version: 13"]
    lines += ["Sec-WebSocket-Protocol: freecell.v1", "", ""]
    return "\r\n".join(lines).encode() + frame(t="hello", token=token)


def get(path):
    return f"GET {path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n".encode()


async def talk(url, data, *, reading=True, seconds=None):
    """Send `data` and read, or do not, until the node hangs up or `seconds` have passed."""
    loop = asyncio.get_running_loop()
    with socket.socket() as peer, contextlib.suppress(OSError):
        peer.setblocking(False)
        if not reading:
            peer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        async with asyncio.timeout(seconds):
            await loop.sock_connect(peer, ("127.0.0.1", urlsplit(url).port))
            await loop.sock_sendall(peer, data)
            did["connections"] += 1
            if not reading:
                await asyncio.Event().wait()
            while answer := await loop.sock_recv(peer, 1 << 20):
                did["bytes_read"] += len(answer)


async def crowd(count, url, data, **how):
    """So many, each of whom comes back at once."""

    async def one():
        while True:
            await talk(url, data, **how)

    await asyncio.gather(*(one() for _ in range(count)))


async def quiet(url):
    ready()
    await asyncio.Event().wait()


async def flood(url, **message):
    """One racer sends this a thousand at a time."""
    rogue = Client(url, "Rogue")
    async with (
        rogue,
        await rogue.join((await rogue.create(Settings(size=1, countdown=0, hints=True))).code) as room,
    ):
        await room.ready()
    ready()
    await crowd(
        1, url, upgrade(f"/ws/rooms/{room.code}", rogue.token) + frame(t="join") + frame(**message) * 1000
    )


async def rosters(url):
    wide = b"name" + b",a" * 16000 + b"\n" + b"b\n" * 16000
    ready()
    await crowd(12, url, upgrade("/ws") + frame(t="read_roster", data=wide), seconds=0.5)


async def pauses(url):
    async with Client(url, "Organiser") as organiser:
        created = await organiser.create_tournament(TournamentSettings(), [f"Name {n}" for n in range(256)])
        cup = await organiser.follow(created.code)
        for n, claim in enumerate(await cup.claims()):
            async with Raw(url, tournament=created.code) as raw:
                await raw.ask("hello", name=f"Player {n}")
                assert (await raw.ask("enter", key=claim.key))["t"] == "ok"
        await cup.start()
    ready()
    requests = (frame(t="pause") + frame(t="pause", paused=False)) * 150
    await crowd(1, url, upgrade(f"/ws/tournaments/{created.code}", organiser.token) + requests)


async def bots(url):
    """Deal 11982 has no solution."""
    async with Client(url, "Rogue") as rogue:
        codes = [(await rogue.create(Settings(deal=11982))).code for _ in range(8)]
    ready()
    requests = frame(t="join") + frame(t="add_bot") * 4
    await asyncio.gather(
        *(crowd(1, url, upgrade(f"/ws/rooms/{code}", rogue.token) + requests, seconds=1) for code in codes)
    )


async def unread_analysis(url):
    ready()
    await crowd(100, url, get(f"/api/races/{_LONG_RACE}/analysis"), reading=False)


async def replays(url):
    ready()
    await asyncio.gather(
        *(crowd(10, url, get(f"/api/races/{_LONG_RACE}/{part}")) for part in ("replay", "moves.txt"))
    )


async def cold_swisses(url):
    ready()
    paths = [f"/api/tournaments/{code}{part}" for code in _SWISSES for part in ("", "/matches.csv")]
    await asyncio.gather(*(crowd(1, url, get(path)) for path in paths))


async def followers(url):
    """Two hundred come and go, and as many never read."""
    data = upgrade(f"/ws/tournaments/{_SWISSES[0]}") + frame(t="follow")
    ready()
    await asyncio.gather(crowd(200, url, data, seconds=5), crowd(200, url, data, reading=False))


async def room_list(url):
    """900 public rooms open while 190 people watch the list, half of whom ask for its changes."""

    async def open_rooms():
        async with Client(url, "Rogue") as rogue:
            for _ in range(900):
                await rogue.create(Settings(public=True))
                did["rooms"] += 1
                if did["rooms"] == 600:
                    ready()
                await asyncio.sleep(0.05 * (did["rooms"] >= 600))

    listers = (crowd(95, url, upgrade("/ws") + frame(t="list", changes=changes)) for changes in (True, False))
    await asyncio.gather(open_rooms(), *listers)


async def crowds(url, data):
    """The cheapest requests, from many connections at once."""
    ready()
    await crowd(500, url, data)


TROUBLES = {
    "quiet": quiet,
    "malformed": partial(flood, t="nonsense"),
    "hints": partial(flood, t="hint"),
    "moves": partial(flood, t="act", epoch=1, n=1, action=[0, 1, 1]),
    "snapshots": partial(flood, t="join"),
    "rooms": partial(flood, t="create"),
    **{
        each.__name__: each
        for each in (rosters, pauses, bots, unread_analysis, replays, cold_swisses, followers, room_list)
    },
    "pings": partial(crowds, data=upgrade("/ws") + frame(t="ping") * 1000),
    "pages": partial(crowds, data=get("/")),
}


async def main(trouble, url):
    os.nice(10)  # It stands for other machines, so it must not take a core from the node.
    making = asyncio.create_task(TROUBLES[trouble](url))
    stop = asyncio.create_task(asyncio.to_thread(os.read, 0, 1))
    await asyncio.wait([making, stop], timeout=_MOST_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    if making.done():
        sys.excepthook(type(making.exception()), making.exception(), None)
    print(json.dumps(did), flush=True)
    os._exit(not stop.done())


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
