"""A season of 48 bots on two real nodes and Redis, one of which is killed in the middle of a race."""

import asyncio
import contextlib
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from random import Random

import pytest

from freecell_client import Refusal, Repeat, SeasonSettings, TournamentSettings, TrialSettings, solve
from freecell_client.bots import together
from freecell_client.rehearsal import persist
from freecell_protocol.engine import legal_moves
from freecell_protocol.to_server import ChangeDate, EditSeason
from tests.support.cluster import Cluster
from tests.support.racing import comes_to
from tests.support.receiver import Receiver

BOTS = 48
RULES = SeasonSettings(name="Winter", points=(25, 18, 15, 12, 10, 8, 6, 4, 2), other_points=1, best=3)
BRISK = {"countdown": 0, "grace": 0, "check_in": 0}


def in_seconds(seconds):
    return int((time.time() + seconds) * 1000)


@cache
def line(board, rules):
    """A win or, if the solver finds none, one move, since whoever makes none is a no-show."""
    return solve(board, rules).moves or [next(iter(legal_moves(board, rules.supermove)))]


async def race(bots, code, midway=None):
    """The first bot wins, and the others each get a few moves in before it does."""
    async with contextlib.AsyncExitStack() as stack:
        rooms = [await stack.enter_async_context(await persist(partial(bot.join, code))) for bot in bots]
        await together(room.ready() for room in rooms)
        await together(room.started() for room in rooms)
        winner, *others = rooms
        moves = await asyncio.to_thread(line, winner.game.board, winner.game.rules)
        for count, room in enumerate(others, 1):
            for move in moves[:count]:
                room.play(move)
        if midway is not None:
            await midway()
        await together(room.settled() for room in others)
        for move in moves:
            if winner.me.status == "racing":
                winner.play(move)
        await winner.settled()
        for room in [] if winner.game.board.is_won else rooms:
            with contextlib.suppress(Refusal):  # A forfeit can end the race for the rest.
                await persist(room.forfeit)
        await winner.finished()


class Field:
    """The bots, which learn of their rooms from the organiser's copy of a tournament."""

    def __init__(self, bots):
        self.bots, self._luck = {bot.player.id: bot for bot in bots}, Random(1)

    async def enter(self, code):
        for bot in self.bots.values():
            async with await bot.follow(code) as own:
                await own.enter()

    async def play(self, t, midway=None):
        """`midway` is awaited in its first race, with moves on their way to the server."""
        played = {None}

        def open_rooms():
            rooms = defaultdict(list)
            for each in t.info.standings:
                if each.race not in played:
                    rooms[each.race].append(self.bots[each.player])
            return rooms

        while True:
            await t.until(lambda: open_rooms() or t.is_over)
            if t.is_over:
                return t.info
            races = []
            for code, bots in open_rooms().items():
                played.add(code)
                races.append(race(self._luck.sample(bots, len(bots)), code, midway))
                midway = None
            await together(races)

    async def try_trial(self, code):
        """Twelve win, and the rest give up."""
        for number, bot in enumerate(self._luck.sample(list(self.bots.values()), BOTS)):
            async with await bot.trial(code).play() as room:
                await room.started()
                moves = await asyncio.to_thread(line, room.game.board, room.game.rules)
                for move in moves if number < 12 else moves[:1]:
                    room.play(move)
                await room.settled()
                if not room.game.board.is_won:
                    await room.forfeit()


def places(standings):
    return {each.player: each.place for each in standings}


def places_with_groups(groups, knockout):
    """The knockout's players come first, and then the rest by their place in their group."""
    ahead = places(knockout.standings)
    rest = {player: place for player, place in places(groups.standings).items() if player not in ahead}
    return ahead | {
        player: 1 + len(ahead) + sum(other < place for other in rest.values())
        for player, place in rest.items()
    }


def summed(events):
    """Each player's points, and their place in each event that they played."""
    table = {}
    for player in set().union(*events):
        own = [event[player] for event in events if player in event]
        points = [
            RULES.points[place - 1] if place <= len(RULES.points) else RULES.other_points for place in own
        ]
        table[player] = sum(sorted(points, reverse=True)[: RULES.best]), sorted(own)
    return table


async def hold_night(olga, field, schedule, date, midway):
    """Brought within the schedule's lead, the date opens. Brought nearer once all have entered, it starts."""

    async def opened():
        return [
            each.event.code
            for each in (await olga.events.schedule(schedule)).dates
            if each.date == date and each.event
        ]

    async def count():
        return len(await opened())

    await olga.events.edit(ChangeDate(schedule, date, starts_at=in_seconds(600)))
    await comes_to(count, 1)
    [code] = await opened()
    await field.enter(code)
    await olga.events.edit(ChangeDate(schedule, date, starts_at=in_seconds(3)))
    async with await olga.follow(code) as night:
        return await field.play(night, midway)


@pytest.mark.timeout(240)
async def test_a_seasons_table_is_the_sum_of_its_events_and_every_announcement_arrives(redis_server):
    async with Receiver() as receiver, Cluster(redis_server.url, 2, "--webhook-url", receiver.url) as cluster:
        olga = await cluster.player("Olga")

        async def create(**settings):
            return await olga.follow(
                (await olga.create_tournament(TournamentSettings(**BRISK, **settings))).code
            )

        async def kill_a_node():
            cluster.nodes[0].kill()

        # A trial is open for at least a minute, so the nights are held meanwhile.
        trial = olga.trial((await olga.create_trial(TrialSettings(deals=1, window=60, countdown=0))).code)
        field = Field([await cluster.player(f"Bot {n}", n % 2, bot=True) for n in range(BOTS)])
        await field.try_trial(trial.code)
        groups = await create(
            name="Cup", groups=2, qualify_from=f"trial:{trial.code}", qualify_top=6, starts_after=0
        )
        knockout = await groups.last_stage()
        model = await create(name="Race night", format="heats", heat_size=12)
        first = datetime.now(UTC) + timedelta(days=30)
        repeat = Repeat(first=f"{first:%Y-%m-%d}T19:30")
        schedule = (await olga.events.create_schedule(f"tournament:{model.code}", repeat)).code
        await model.cancel()
        counted = f"schedule:{schedule}", f"trial:{trial.code}", f"tournament:{groups.code}"
        season = (await olga.events.create_season(RULES, counted)).code
        final = await create(name="Final", qualify_from=f"season:{season}", qualify_top=2)

        dates = [each.date for each in (await olga.events.schedule(schedule)).dates]
        nights = [await hold_night(olga, field, schedule, dates[0], None)]
        nights.append(await hold_night(olga, field, schedule, dates[1], kill_a_node))
        await asyncio.to_thread(cluster.nodes[0].start)
        nights.append(await hold_night(olga, field, schedule, dates[2], None))
        cup = await field.play(groups), await field.play(knockout)

        tried = [row async for row in trial.standings()]
        events = [*(places(night.standings) for night in nights), places(tried), places_with_groups(*cup)]
        assert [len(each) for each in events] == [BOTS, BOTS, BOTS, BOTS, 6]
        assert sorted(events[3][player] for player in events[4]) == [row.place for row in tried[:6]]

        async def table():
            rows = (await olga.events.season(season)).table
            return {row.player.id: (row.points, sorted(each.place for each in row.results)) for row in rows}

        await comes_to(table, summed(events))
        rows = (await olga.events.season(season)).table
        assert [row.points for row in rows] == sorted((row.points for row in rows), reverse=True)

        await final.until(lambda: list(places(final.info.standings)) == [row.player.id for row in rows[:2]])
        await final.start()
        await field.play(final)
        await olga.events.edit(EditSeason(season, finished=True))
        assert await table() == summed(events)

        held = [*nights, groups.info, knockout.info, final.info]
        assert {match.how for t in held for match in t.matches} <= {"played", "seed"}
        expected = Counter(
            [
                (f"tournament.{what}", t.tournament)
                for t in held
                for what in ("created", "started", "finished")
            ]
            + [(f"trial.{what}", trial.code) for what in ("created", "started", "closed")]
            + [(f"tournament.{what}", model.code) for what in ("created", "cancelled")]
        )
        del expected["tournament.created", knockout.code]  # Its group stage speaks for both.

        async def announced():
            """Once for each id. A daily deal closes if the test runs over midnight."""
            found = ((each["type"], each["data"]["code"]) for each in receiver.taken)
            return Counter(each for each in found if not each[1].startswith("DAILY"))

        await comes_to(announced, expected)
        champions = {each["data"]["code"]: each["data"]["champion"] for each in receiver.taken}
        assert [champions[t.tournament] for t in held] == [t.champion for t in held]
