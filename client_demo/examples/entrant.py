"""A bot that plays a whole tournament: python entrant.py URL CODE NAME"""

import asyncio
import contextlib
import sys

from freecell_client import Cancelled, Client, Refusal, solve


async def main(url: str, code: str, name: str) -> None:
    async with Client(url, name, bot=True) as client:
        tournament = await client.follow(code)
        await tournament.enter()
        await tournament.until(lambda: tournament.phase != "registration")
        if tournament.phase == "check_in":
            await tournament.check_in()
        async for race in tournament.games():
            with contextlib.suppress(Cancelled, Refusal):  # A walkover calls a room off.
                async with await client.join(race) as room:
                    await room.ready()
                    await room.started()
                    for move in solve(room.game.board, room.game.rules).moves:
                        room.play(move)
                    await room.finished()
        print((await tournament.last_stage()).info.champion)


asyncio.run(main(*sys.argv[1:]))
