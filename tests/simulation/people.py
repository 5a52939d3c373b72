"""Racers, hosts and spectators, who use the SDK.

Each acts on what their room shows now and not on a script, since a lost tail can take a room backwards.
"""

import asyncio
import contextlib
from functools import cache, partial
from typing import NamedTuple

from freecell_client import Client
from freecell_client.sdk.errors import Unreachable
from freecell_protocol import to_client
from freecell_protocol.codec import TOKEN_HEADER
from freecell_protocol.engine import Game, Move, legal_moves, solve
from freecell_protocol.errors import ErrorCode, Refusal
from tests.simulation.loop import current_process
from tests.simulation.network import URL

_ILLEGAL = Move(8, 9, 2)
_STYLES = {"win": 4, "give up": 5, "walk away": 1, "idle": 0.5}
_MATCH_STYLES = _STYLES | {"idle": 5}
_PAGE_SECONDS = 10
solve_once = cache(solve)


@cache
def _winning_line(opening, rules):
    game, line = Game(rules, opening, opening), {}
    for move in solve_once(game.board, rules).moves:
        line[game.board] = move
        game = game.play(move)
    return line


class Page(NamedTuple):
    """A successful answer over HTTP, with the true times of its request and its arrival."""

    person: str
    path: str
    asked_at: float
    at: float
    body: bytes


class View:
    """A device's copy of a room, and each board that it was ever shown live."""

    def __init__(self, room):
        self.device = current_process().name
        self.room = room
        self.shown = {}
        self.orders = {}
        """By `seq`, the seats from first to last and the seat that had won as the last left."""
        self.left = False
        room.listen(self._look)

    def _look(self, update):
        room = self.room
        if isinstance(update, to_client.Diff | to_client.Snapshot):
            if room.phase == "running" and hasattr(update, "seq"):
                self.orders[update.seq] = [racer.seat for racer in room.standings], room.info.last_left
            for seat, board in room.boards.items():
                if room.sight == "live" or (seat == room.seat and room.sight == "none"):
                    self.shown[seat, room.racers[seat].moves, board] = None


class Person:
    def __init__(self, world, name, *, bot=False):
        self.name = name
        self.bot = bot
        self.token = name.ljust(32, "-")
        self.random = world.dice(name)
        self._world = world

    def on_new_device(self, activity, *args):
        client = Client(URL, self.name, token=self.token, bot=self.bot, patience=None)
        return self._world.process(self.name).spawn(activity(client, *args))

    async def register(self, client):
        await client.connect()

    async def race(self, client, code, after=0):
        await asyncio.sleep(after)
        if (view := await self._enter(lambda: client.join(code))) is not None:
            await self._play(view, _MATCH_STYLES if view.room.info.fixture else _STYLES)

    async def _play(self, view, styles):
        room, random = view.room, self.random
        [style] = random.choices(list(styles), styles.values())
        stamina = {"win": 200, "idle": 0}.get(style, random.randint(1, 14))
        while room.failure is None:
            with contextlib.suppress(Unreachable, Refusal):
                await room.until(lambda: _is_racing(room) or _is_unready(room))
                if _is_unready(room):
                    await room.ready()
                elif room.me.moves + room.pending < stamina and not room.game.board.is_won:
                    for _ in range(random.choice([4, 12, 20] if style == "win" else [1, 1, 2, 4])):
                        self._move(room, strays=style != "win")
                elif style == "walk away":
                    view.left = True
                    await room.close()
                elif room.pending or style == "idle":
                    await room.until(lambda: not _is_racing(room) or (style != "idle" and not room.pending))
                else:
                    await room.forfeit()
            await asyncio.sleep(random.uniform(0.02, 1))

    def _move(self, room, *, strays):
        game, roll = room.game, self.random.random()
        if game.board.is_won:
            return
        if roll < (0.08 if strays else 0.01):
            # The SDK sends no illegal move, so this plays a client whose rules are wrong.
            room._own_actions.actions.append(_ILLEGAL)
            room._own_actions._games.append(game)
            room._send_actions()
        elif not strays:
            room.play(_winning_line(room._seen.opening, game.rules).get(game.board, "restart"))
        elif roll < 0.25 and game.can_undo:
            room.undo()
        else:
            moves = list(legal_moves(game.board, game.rules.supermove))
            room.play(self.random.choice(moves) if moves and roll < 0.95 else "restart")

    async def watch(self, client, code, caster_key=None, after=0):
        await asyncio.sleep(after)
        await self._enter(lambda: client.watch(code, caster_key=caster_key))

    async def host(self, client, code, racers, grudge):
        """Hosts without a seat, starts the race if nobody else does, and now and then interferes."""
        if (view := await self._enter(lambda: client.watch(code))) is None:
            return
        room, random = view.room, self.random
        if random.random() < 0.3:
            await insist(lambda: room.add_bot("hard"))
        whim = random.choices(
            [None, room.cancel, lambda: room.disqualify(0), lambda: room.say("hi")], [6, 1, 1, 2]
        )
        if whim[0] is not None:
            current_process().spawn(insist(whim[0], after=random.uniform(0, 6)))
        if grudge:
            current_process().spawn(self._misbehave(room))
        while room.failure is None:
            await room.until(lambda: room.phase == "open")
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(room.until(lambda: len(room.racers) >= racers), 4)
            await asyncio.sleep(0.3)
            await insist(room.start if room.racers else room.cancel)

    async def _misbehave(self, room):
        """Removes a racer in the countdown, or goes for whoever leads once someone is done."""
        with contextlib.suppress(Unreachable, Refusal):
            if self.random.random() < 0.6:
                await room.until(lambda: room.phase == "countdown" and room.racers)
                await room.remove(room.standings[0].seat)
            await room.until(lambda: any(each.status in ("finished", "forfeited") for each in room.standings))
            await self.random.choice([room.cancel, partial(room.disqualify, room.standings[0].seat)])()

    async def read_replay(self, _, code, after):
        await asyncio.sleep(after)
        await self.get(f"/api/races/{code}/replay", signed=False)

    async def get(self, path, *, signed=True):
        """A page's body, or None. The SDK reads through httpx, which is too slow to set up so often."""
        asked_at, signature = self._world.loop.now, f"{TOKEN_HEADER}: {self.token}\r\n" * signed
        with contextlib.suppress(OSError):
            reader, writer = await asyncio.open_connection("127.0.0.1", 8765)
            with contextlib.closing(writer):
                writer.write(f"GET {path} HTTP/1.0\r\nHost: 127.0.0.1\r\n{signature}\r\n".encode())
                answer = await asyncio.wait_for(reader.read(), _PAGE_SECONDS)
            head, _, body = answer.partition(b"\r\n\r\n")
            if head.startswith(b"HTTP/1.1 200") and body:
                self._world.pages.append(Page(self.name, path, asked_at, self._world.loop.now, body))
                return body
        return None

    async def compete(self, client, code):
        if (tournament := await self.follow(client, code)) is None:
            return
        absent = self.random.random() < 0.1
        if self.random.random() < 0.1:
            current_process().spawn(insist(tournament.withdraw, after=self.random.uniform(0, 6)))
        async for race in tournament.games():
            if not absent:
                current_process().spawn(self.race(client, race))

    async def enter(self, client, code):
        async with await client.follow(code) as tournament:
            await tournament.enter()

    async def organise(self, client, code):
        tournament = await self.follow(client, code)
        while True:
            await tournament.until(lambda: tournament.phase == "registration")
            await insist(tournament.start if len(tournament.info.standings) > 1 else tournament.cancel)
            await asyncio.sleep(0.3)

    async def slip(self, client, code, random):
        """Pauses and resumes, or disqualifies someone and then reinstates them."""
        tournament = await self.follow(client, code)
        await tournament.until(lambda: tournament.phase != "registration")
        entrant = random.choice(tournament.info.standings).entrant
        await asyncio.sleep(random.uniform(0, 3))
        pausing = random.random() < 0.4
        await insist(tournament.pause if pausing else partial(tournament.drop, entrant))
        await asyncio.sleep(random.uniform(0, 2))
        if pausing:
            current_process().spawn(self._keep_resuming(tournament))
        elif (voids := await insist(partial(tournament.reinstate, entrant))) is not None:
            await insist(partial(tournament.reinstate, entrant, confirm=voids))

    async def _keep_resuming(self, tournament):
        """The store can lose a resume, or the end of a tournament that was paused."""
        while not tournament.failure:
            await insist(tournament.resume)
            await asyncio.sleep(1)
            await tournament.until(lambda: tournament.info.paused)

    async def overrule(self, client, code):
        """Corrects a match or has it replayed, early on or when later games have been rated after it."""
        tournament, random = await self.follow(client, code), self.random

        def decided():
            return [match for match in tournament.info.matches if match.status == "done" and match.races]

        for _ in range(random.choice([1, 1, 2])):
            early = random.random() < 0.4
            await tournament.until(lambda early=early: tournament.is_over or (early and decided()))
            await asyncio.sleep(random.uniform(0, 1))
            if decided():
                match = random.choice(decided()[:2])
                order = [slot.entrant for slot in match.slots if slot.entrant is not None]
                amend = partial(tournament.correct, match.id, random.sample(order, len(order)))
                if random.random() < 0.3:
                    amend = partial(tournament.replay, match.id)
                if (voids := await insist(amend)) is not None:
                    await insist(partial(amend, confirm=voids))

    async def follow(self, client, code):
        if (tournament := await insist(lambda: client.follow(code))) is not None:
            self._world.followed.append(tournament)
        return tournament

    async def _enter(self, how):
        return None if (room := await insist(how)) is None else self._view(room)

    def _view(self, room):
        self._world.views.append(View(room))
        return self._world.views[-1]


async def insist(request, after=0):
    """Ask until there is an answer. A refusal gives None."""
    await asyncio.sleep(after)
    while True:
        try:
            return await request()
        except (Unreachable, Refusal) as error:
            if isinstance(error, Refusal) and error.code != ErrorCode.UNAVAILABLE:
                return None
        await asyncio.sleep(0.5)


def _is_racing(room):
    return room.me is not None and room.me.status == "racing"


def _is_unready(room):
    return room.phase == "open" and room.me is not None and not room.me.ready
