"""A bot that plays the daily deal: python daily.py URL NAME"""

import asyncio
import sys

from freecell_client import Client, solve


async def main(url: str, name: str) -> None:
    async with Client(url, name, bot=True) as client:
        trial = client.trial((await client.daily()).trial)
        room = await trial.play()
        await room.started()
        for move in solve(room.game.board, room.game.rules).moves:
            room.play(move)
        await room.finished()
        if own := (await trial.read()).own:
            print(own.share)


asyncio.run(main(*sys.argv[1:]))
