"""A racing bot: python racer.py URL CODE NAME"""

import asyncio
import sys

from freecell_client import Client, solve


async def main(url: str, code: str, name: str) -> None:
    async with Client(url, name, bot=True) as client:
        room = await client.join(code)
        await room.ready()
        await room.started()
        for move in solve(room.game.board, room.game.rules).moves:
            room.play(move)
        for racer in await room.finished():
            print(racer.place, racer.name, racer.time_ms)


asyncio.run(main(*sys.argv[1:]))
