"""A spectator: python spectator.py URL CODE"""

import asyncio
import sys

from freecell_client import Client


async def main(url: str, code: str) -> None:
    async with Client(url) as client:
        room = await client.watch(code)
        async for _ in room.updates():
            print(room.phase, [(racer.name, racer.cards_home) for racer in room.standings], flush=True)
        for seat, board in room.boards.items():
            print(room.racers[seat].name, board)


asyncio.run(main(*sys.argv[1:]))
