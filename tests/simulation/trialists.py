"""The people of a time trial: its players, its organiser, and a stranger who wants to see too much."""

import asyncio
import contextlib
from functools import partial

import msgspec

from freecell_client.sdk.errors import Unreachable
from freecell_protocol.errors import Refusal
from freecell_protocol.trials import Daily, TrialInfo
from tests.simulation.loop import current_process
from tests.simulation.people import Person, insist

_STYLES = {"win": 5, "give up": 4, "walk away": 1, "idle": 0.5}
_AT_THE_CLOSE = {"win": 2, "walk away": 1, "idle": 2}
_PROMPT = {"win": 2, "give up": 1}
"""A try at a daily deal lasts for 15 minutes unless it is won or given up."""
_LONGEST_WAIT_SECONDS = 150
"""A step of the clock can put an opening off by an hour."""


class Stranger(Person):
    async def pry(self, client, code, names):
        """Tries the ways into tries, whoever's they are: early on, and around the close."""
        await self._pry_for_a_while(client, code, names)
        if await self._wait_for_close(code, early=self.random.uniform(0, 3)):
            await self._pry_for_a_while(client, code, names)

    async def _pry_for_a_while(self, client, code, names):
        random = self.random
        for _ in range(4):
            await asyncio.sleep(random.uniform(0, 3))
            paths = [f"/api/trials/{code}{rest}" for rest in ("", "?index=1", "/standings.csv")]
            name = random.choice(names)
            paths += [f"/api/trials/{code}?player={name}", "/api/trials", "/api/daily"]
            paths += [
                f"/api/players/{name}",
                f"/api/players/{name}/best",
                f"/api/deals/{random.randint(1, 4)}",
            ]
            await self.get(random.choice(paths), signed=random.random() < 0.7)
            # A room's code is no secret that the seal may rest on, so they are told all of them.
            if rooms := [key[5:] for key in self._world.store.logs if key.startswith("race:") and "-" in key]:
                race = random.choice(rooms)
                await self.get(
                    f"/api/races/{race}{random.choice(['', '/replay', '/moves.txt', '/analysis'])}"
                )
                with contextlib.suppress(Unreachable, Refusal, TimeoutError):
                    await asyncio.wait_for(self._intrude(client, race), 5)

    async def _intrude(self, client, race):
        ways = [client.watch, client.watch, None]
        if not isinstance(self, Trialist):  # A player who joined their own room would take its seat over.
            ways.append(client.join)
        if (enter := self.random.choice(ways)) is None:
            await client.race_ghost(race, 0)
        else:
            async with await enter(race) as room:
                await room.analyse()
                await asyncio.sleep(0.5)

    async def await_the_close(self, _, code):
        """Reads the standings as soon as they are called final."""
        if await self._wait_for_close(code, early=0):
            for _ in range(100):
                if (await self._read(code)).phase != "open":
                    return
                await asyncio.sleep(0.2)

    async def read_final_standings(self, _, code):
        await self._read(code)
        await self._insist_on("/api/daily", Daily)

    async def _wait_for_close(self, code, *, early):
        """Until so many seconds before it. Gives whether the trial was still to close."""
        while (info := await self._read(code)).phase in ("upcoming", "open"):
            if (left := _seconds_left(info) - early) > _LONGEST_WAIT_SECONDS:
                break
            await asyncio.sleep(left)
            if left < 1:
                return True
        return False

    async def _read(self, code):
        return await self._insist_on(f"/api/trials/{code}", TrialInfo)

    async def _insist_on(self, path, kind):
        while True:
            if (body := await self.get(path)) is not None:
                return msgspec.json.decode(body, type=kind)
            await asyncio.sleep(0.5)


class Trialist(Stranger):
    async def take_part(self, client, code):
        """Presses Start a few times, also with no try left, and perhaps again just before the close."""
        random, deals = self.random, (await self._read(code)).settings.deals
        for _ in range(random.randint(1, 5)):
            await asyncio.sleep(random.uniform(0, 2))
            await self._try(client, code, random.choice([None, 1, random.randint(1, deals)]), _STYLES)
        if random.random() < 0.7 and await self._wait_for_close(code, early=random.uniform(0, 6)):
            await self._try(client, code, None, _AT_THE_CLOSE)

    async def play_daily(self, client):
        """Today's, up to midnight, and then the next."""
        daily = await self._insist_on("/api/daily", Daily)
        await self._try(client, daily.trial, None, _PROMPT)
        if await self._wait_for_close(daily.trial, early=self.random.uniform(0, 8)):
            await self._try(client, daily.trial, None, _AT_THE_CLOSE)
        await self._wait_for_close(daily.trial, early=0)
        await self._try(client, (await self._insist_on("/api/daily", Daily)).trial, None, _PROMPT)

    async def _try(self, client, code, index, styles):
        press, roll = partial(client.trial(code).attempt, index), self.random.random()
        if roll < 0.15:
            self._world.errands.append(current_process().spawn(insist(press)))
        elif roll < 0.3:
            self._world.errands.append(self.on_new_device(self._start_and_play, code, index, styles))
        elif roll < 0.35:
            await insist(press)  # They never come to the room.
            return
        await self._start_and_play(client, code, index, styles)

    async def _start_and_play(self, client, code, index, styles):
        race = await insist(partial(client.trial(code).attempt, index))
        if race is None or (view := await self._enter(partial(client.join, race))) is None:
            return
        room = view.room
        with contextlib.suppress(Unreachable, Refusal, TimeoutError):
            if self.random.random() < 0.95:  # The rest never get ready.
                # They play on after the end, should the store lose it.
                current_process().spawn(self._play(view, styles))
            await asyncio.wait_for(self._see_out(room), 15)

    async def _see_out(self, room):
        await room.pace()
        await room.until(lambda: room.phase not in ("open", "countdown"))
        if self.random.random() < 0.3:
            with contextlib.suppress(Refusal):
                await self.random.choice([room.hint, room.analyse])()
        await room.until(lambda: room.is_over)


class Organiser(Stranger):
    async def preside(self, client, code, names):
        """Acts early on, and around the close. A lost tail can undo an act, and they leave it so."""
        trial, random = client.trial(code), self.random
        for _ in range(random.choice([0, 2, 4])):
            await asyncio.sleep(random.uniform(0, 5))
            await self._act(trial, random.choice(names))
        if await self._wait_for_close(code, early=random.uniform(0, 4)):
            for _ in range(random.choice([0, 1, 2])):
                await self._act(trial, random.choice(names))
                await asyncio.sleep(random.uniform(0, 3))
        while (info := await self._read(code)).phase in ("upcoming", "open"):
            if _seconds_left(info) > _LONGEST_WAIT_SECONDS:
                await insist(trial.cancel)
            await asyncio.sleep(5)

    async def _act(self, trial, name):
        acts = [
            (4, partial(trial.grant_try, name)),
            (2, trial.grant_try),
            (2, partial(trial.extend, self.random.randint(1, 10))),
            (3, partial(self._disqualify, trial, name)),
            (1, partial(trial.invite, name, invited=self.random.random() < 0.7)),
            (0.5, trial.cancel),
        ]
        [(_, act)] = self.random.choices(acts, [weight for weight, _ in acts])
        await insist(act)

    async def _disqualify(self, trial, name):
        await trial.disqualify(name, "seen copying")
        if self.random.random() < 0.6:
            await insist(partial(trial.reinstate, name), after=self.random.uniform(0, 3))


def _seconds_left(info):
    return (info.closes_at - info.now) / 1000
