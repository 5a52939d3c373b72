"""The floor: websockets on uvloop, sending each message to everyone on the same path.

It prints its port, and ends when its input does.
"""

import asyncio
import contextlib
import sys
from collections import defaultdict

import uvloop
from websockets.asyncio.server import broadcast, serve
from websockets.exceptions import ConnectionClosed

rooms = defaultdict(set)


async def relay(connection):
    room = rooms[connection.request.path]
    room.add(connection)
    with contextlib.suppress(ConnectionClosed):
        async for message in connection:
            broadcast(room, message)
    room.remove(connection)


async def main():
    server = await serve(relay, "127.0.0.1", 0, compression=None, ping_interval=None, backlog=2048)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    uvloop.run(main())
