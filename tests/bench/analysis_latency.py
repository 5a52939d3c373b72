"""Racers' acknowledgement latency with analysis and without: python -m tests.bench.analysis_latency

Run it alone. One node serves the same race over and over to one spectator, who asks for analysis in every
other round. Each pair of rounds has a deal of its own, so the solver finds nothing in its cache.
"""

import asyncio
import json
import random
import statistics
import tempfile
import time
import uuid
from contextlib import AsyncExitStack
from pathlib import Path

import typer

from freecell_client import Client, Game, Settings
from freecell_protocol.engine import legal_moves
from tests.support.raw import http
from tests.support.server_process import ServerProcess

_PAUSE_SECONDS = 0.25


def _wandering(deal, seat, count):
    """Random play, which gives the solver far more to do than a solution would."""
    chance, game, actions = random.Random(f"{deal} {seat}"), Game.new(deal), []
    for _ in range(count):
        choices = list(legal_moves(game.board))
        undoes = game.can_undo and (not choices or chance.random() < 0.3)
        actions.append("undo" if undoes else chance.choice(choices))
        game = game.play(actions[-1])
    return actions


async def _race(room, actions):
    chance, waits = random.Random(room.seat), []
    await room.started()
    for action in actions:
        await asyncio.sleep(_PAUSE_SECONDS * chance.uniform(0.5, 1.5))
        began = time.perf_counter()
        room.play(action)
        await room.settled()
        waits.append((time.perf_counter() - began) * 1000)
    return waits


async def _round(players, deal, moves, analysed):
    host, *racers = players
    code = (await host.create(Settings(deal=deal, countdown=0, size=len(racers), start="host"))).code
    lines = [_wandering(deal, seat, moves) for seat in range(len(racers))]
    async with AsyncExitStack() as stack:
        spectator = await stack.enter_async_context(await host.watch(code))
        rooms = [await stack.enter_async_context(await racer.join(code)) for racer in racers]
        if analysed:
            await spectator.analyse()
        await spectator.start()
        waits = await asyncio.gather(*map(_race, rooms, lines))
    return [wait for each in waits for wait in each]


async def _searches(url):
    _, _, metrics = await http(url, "/metrics")
    return int(float(metrics.partition(b"\nfreecell_analysis_searches_total ")[2].split()[0]))


async def measure(url, racers, moves, pairs):
    waits = {False: [], True: []}
    async with AsyncExitStack() as stack:
        clients = [Client(url, f"Player {n}", token=uuid.uuid4().hex) for n in range(racers + 1)]
        players = [await stack.enter_async_context(client) for client in clients]
        for deal in range(1, pairs + 1):
            for analysed in waits:
                waits[analysed] += await _round(players, deal, moves, analysed)
                await asyncio.sleep(3 * analysed)  # For a deep search to end.
    figures = {"moves_each_way": len(waits[True]), "searches": await _searches(url)}
    for percentile in (50, 99):
        plain, watched = (statistics.quantiles(each, n=100)[percentile - 1] for each in waits.values())
        figures[f"p{percentile}"] = {
            "plain_ms": round(plain, 2),
            "analysed_ms": round(watched, 2),
            "ratio": round(watched / plain, 2),
        }
    return figures


def main(racers: int = 16, moves: int = 40, pairs: int = 4):
    """Each racer makes so many moves in each round, and the rounds come in pairs."""
    with tempfile.TemporaryDirectory() as folder, ServerProcess(data_dir=Path(folder)) as node:
        print(json.dumps(asyncio.run(measure(node.url, racers=racers, moves=moves, pairs=pairs))))


if __name__ == "__main__":
    typer.run(main)
