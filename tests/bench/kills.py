"""Races, tournaments and trials are played over and over, while nodes are killed."""

import asyncio
import contextlib
import random
from collections import Counter, defaultdict
from functools import cache, partial

from freecell_client import Refusal, Settings, TournamentSettings, TrialSettings, Unreachable, solve
from tests.support.cluster import UNLIMITED, Cluster, Witness

_TRIAL = TrialSettings(deals=3, window=60, countdown=0)


@cache
def _line_for(board):
    return solve(board).moves


async def _again(request):
    """For a request that a kill may cut off. Asking twice leaves at worst something unused."""
    while True:
        try:
            return await request()
        except (Unreachable, Refusal) as error:
            if isinstance(error, Refusal) and error.code != "unavailable":
                raise
            await asyncio.sleep(0.1)


class _Play:
    """What the bots play, with their own record of it."""

    def __init__(self, scale):
        self.scale, self.goes_on = scale, True
        self.witnesses = defaultdict(list)
        """By race."""
        self.counts = Counter()

    async def repeat(self, game, players):
        while self.goes_on and players:
            await game(players)

    async def race(self, client, code, pace):
        """Gives their winning time, if they won."""
        async with await _again(partial(client.join, code)) as room:
            self.witnesses[code].append(witness := Witness(room))
            await room.ready()
            await room.started()
            line = await asyncio.to_thread(_line_for, room.game.board)
            await witness.play(line, pace * self.scale * random.uniform(0.7, 1.3))
            await room.finished()
            return room.me.time_ms

    async def room(self, four):
        settings = Settings(deal=random.randint(1, 20), countdown=0, size=4, min_racers=4)
        code = (await _again(partial(four[0].create, settings))).code
        await asyncio.gather(*(self.race(each, code, 0.5) for each in four))

    async def tournament(self, players):
        async def games(client, entry):
            async with entry:
                async for code in entry.games():
                    await self.race(client, code, 0.3)

        settings = TournamentSettings(format="double", countdown=0)
        code = (await _again(partial(players[0].create_tournament, settings))).code
        entries = [await _again(partial(client.follow, code)) for client in players]
        for entry in entries:
            await _again(entry.enter)
        with contextlib.suppress(Refusal):  # The first request may have been carried out.
            await _again(entries[0].start)
        await asyncio.gather(*map(games, players, entries))
        matches = (await _again(partial(players[0].tournament, code))).matches
        expected = 2 * len(players) - 2 + any(match.stage == "reset" for match in matches)
        self.counts["tournaments"] += 1
        self.counts["tournaments_wrong"] += sum(bool(match.races) for match in matches) != expected

    async def trial(self, players):
        async def tries(client):
            times = {}
            for index in range(1, _TRIAL.deals + 1):
                race = await _again(partial(client.trial(code).attempt, index))
                times[race] = await self.race(client, race, 0.1)
            won = [time_ms for time_ms in times.values() if time_ms is not None]
            return client.player.id, (list(times), len(won), sum(won))

        code = (await _again(partial(players[0].create_trial, _TRIAL))).code
        played = dict(await asyncio.gather(*map(tries, players)))
        while (info := await _again(players[0].trial(code).read)).phase != "closed":  # noqa: ASYNC110
            await asyncio.sleep(1)
        shown = {each.player: (each.races, each.solved, each.time_ms) for each in info.standings}
        self.counts["trials"] += 1
        self.counts["tries"] += len(players) * _TRIAL.deals
        self.counts["trials_wrong"] += shown != played


async def kills(redis, scale, count):
    bots = max(8, round(200 * scale))
    entrants, trialists = max(4, bots // 25 * 4), bots // 50 * 4
    async with Cluster(redis.url, 3, *UNLIMITED) as cluster:
        players, play = [await cluster.player(f"Bot {n}", n % 3, bot=True) for n in range(bots)], _Play(scale)
        async with asyncio.TaskGroup() as group:
            group.create_task(play.repeat(play.tournament, players[:entrants]))
            group.create_task(play.repeat(play.trial, players[entrants : entrants + trialists]))
            for first in range(entrants + trialists, bots - 3, 4):
                group.create_task(play.repeat(play.room, players[first : first + 4]))
            for _ in range(count):
                await asyncio.sleep(random.uniform(0.1, 0.7))
                node = random.choice(cluster.nodes)
                node.kill()
                await asyncio.to_thread(node.start)
            play.goes_on = False

        faults = Counter()
        for code, witnesses in play.witnesses.items():
            replay = await _again(partial(players[0].replay, code))
            faults.update(fault for witness in witnesses for fault in witness.faults_in(replay))
        stored = Counter(await cluster.results())
    wrong = {
        "racers_with_moves_lost": faults["lost"],
        "racers_with_moves_doubled": faults["doubled or changed"],
        "results_doubled": sum(times > 1 for times in stored.values()),
        "results_missing": len(play.witnesses.keys() - stored.keys()),
    } | {key: play.counts.pop(key, 0) for key in ("tournaments_wrong", "trials_wrong")}
    moves = sum(each.acknowledged for witnesses in play.witnesses.values() for each in witnesses)
    figures = {"bots": bots, "kills": count, "races": len(stored), "acknowledged_moves": moves}
    return figures | play.counts | wrong | {"ok": not any(wrong.values())}
