"""A whole time trial played by bots, over the wire, through any restarts of the server."""

import asyncio
import contextlib
import math
from collections import defaultdict, deque
from functools import partial

from freecell_protocol.errors import ErrorCode, Refusal

from . import bots
from .rehearsal import CONNECTING_AT_ONCE, WENT_ON_WITHOUT_IT, persist
from .sdk.client import Client
from .sdk.errors import Cancelled
from .sdk.trial import Trial

USUAL_PACE = 0.05
"""Seconds for each move, where the window has room for that."""

_PLAYING_AT_ONCE = 500
"""Each try holds a socket. A process may usually open 1,024, and an address 2,000."""
_SHARE_FOR_MOVES = 0.5
"""Of the time that is left. The rest is for connecting, solving and outages."""
_POLL_SECONDS = 0.5
"""A trial sends no updates, so it is asked."""


class TrialRehearsal:
    """The bots play their deals side by side. With no `pace`, they speed up as the window runs short."""

    def __init__(self, trial: Trial, players: list[Client], pace: float | None) -> None:
        self._trial, self._players, self._pace = trial, players, pace
        self._waiting: deque[tuple[Client, int]] = deque()
        self._closes_at = math.inf
        """By the event loop's clock."""
        self._thinking: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._connecting = asyncio.Semaphore(CONNECTING_AT_ONCE)

    async def run(self) -> None:
        """Play, and wait until the trial is closed or cancelled. Raises Refusal or Unreachable."""
        read = partial(self._trial.read, limit=1)
        t = await persist(read)
        self._closes_at = asyncio.get_running_loop().time() + (t.closes_at - t.now) / 1000
        self._waiting += [(bot, index) for index in range(1, t.settings.deals + 1) for bot in self._players]
        await bots.together(persist(partial(self._sign_in, bot)) for bot in self._players)
        await bots.together(self._play_waiting() for _ in range(_PLAYING_AT_ONCE))
        while (await persist(read)).phase not in ("closed", "cancelled"):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)

    async def _sign_in(self, bot: Client) -> None:
        async with self._connecting:
            await bot.connect()

    async def _play_waiting(self) -> None:
        while self._waiting:
            bot, index = self._waiting.popleft()
            while not await persist(partial(self._play, bot, index)):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)

    async def _play(self, bot: Client, index: int) -> bool:
        """Start a try or go back to it. False if it never began, as after an outage, so is not used."""
        try:
            async with self._connecting:
                if (code := await self._attempt(bot, index)) is None:
                    return True
                room = await bot.join(code)
            async with room:
                with contextlib.suppress(Cancelled):
                    await bots.race(room, self._pace_now(), self._thinking[index])
                return room.phase == "finished"
        except Refusal as refusal:
            if refusal.code not in WENT_ON_WITHOUT_IT:
                raise
            return False

    async def _attempt(self, bot: Client, index: int) -> str | None:
        """The room of its try, or None if there is nothing more for it to play at that deal."""
        trial = bot.trial(self._trial.code)
        try:
            return await trial.attempt(index)
        except Refusal as refusal:
            if refusal.code == ErrorCode.WRONG_PHASE:  # The window has ended, for all the others too.
                self._waiting.clear()
                return None
            # A try may have ended while the bot was cut off. A limit of the address has the same code.
            own = (await trial.read(limit=1)).own
            if own is None or (own.barred is None and own.deals[index - 1].tries_left):
                raise
            return None

    def _pace_now(self) -> float:
        if self._pace is not None:
            return self._pace
        left = max(0, self._closes_at - asyncio.get_running_loop().time())
        turns = 1 + math.ceil(len(self._waiting) / _PLAYING_AT_ONCE)
        return min(USUAL_PACE, left * _SHARE_FOR_MOVES / (turns * bots.LONGEST_LINE))
