"""How fast a connection, and how much an address, may ask."""

import asyncio
import heapq
import itertools
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, nullcontext
from functools import lru_cache

from cachetools import TTLCache

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.config import Config

PLAIN_COST = 0.5
"""What a request is charged unless it says otherwise. A charge is about the most milliseconds that it takes
without a pause."""
API_COST = 3

_MOST_ADDRESSES = 50_000
_OWN_MISSES = 5
_FLOOD_REMEMBERED = 30.0
_MOST_SHARES = 10_000
_MS_A_SECOND, _MS_AT_ONCE = 300, 10
_FRAMES_A_SECOND, _FRAMES_AT_ONCE = 3000, 100
_NEGLIGIBLE_SECONDS = 0.001
_LONG_ANSWERS = 4
_SENT_A_MS = 128 * 1024
_DEFAULTS = Config()


class Bucket:
    """A token bucket: `rate` a second, and up to `burst` at once."""

    __slots__ = ("_at", "_burst", "_rate", "_tokens")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate, self._burst, self._tokens, self._at = rate, burst, burst, now

    def borrow(self, now: float, cost: float = 1) -> float:
        """Take a token even if there is none, and say how many seconds it takes to pay it back."""
        tokens = self._tokens + (now - self._at) * self._rate
        self._tokens = tokens = (tokens if tokens < self._burst else self._burst) - cost
        self._at = now
        return -tokens / self._rate if tokens < 0 else 0

    def take(self, now: float, cost: float = 1) -> bool:
        """Take a token if there is one."""
        cost = min(cost, self._burst)
        if self.borrow(now, cost):
            self._tokens += cost
            return False
        return True


class Allowance:
    """So many of something from each address in a period, all of which may come at once."""

    def __init__(self, what: str, most: int, seconds: int = 3600, *, verb: str = "make") -> None:
        self._refusal = f"one address can {verb} {most} {what}"
        self._time = asyncio.get_running_loop().time
        self._bucket = lru_cache(_MOST_ADDRESSES)(lambda address: Bucket(most / seconds, most, self._time()))

    def spend(self, address: str, cost: float = 1) -> None:
        """Raises a Refusal that names the limit. With a cost of 0, that is while the address is in debt."""
        if not self._bucket(address).take(self._time(), cost):
            raise Refusal(ErrorCode.LIMIT, self._refusal)

    def owe(self, address: str, cost: float) -> None:
        """For work whose cost is known only afterwards."""
        self._bucket(address).borrow(self._time(), cost)


class Share:
    """One address's part of the node's time. Past it the address is slowed down, and never refused."""

    def __init__(self, config: Config) -> None:
        self._time = asyncio.get_running_loop().time
        # An operator who allows an address more messages than the defaults do gives it more time too.
        scale = max(1, _most_messages(config) / _most_messages(_DEFAULTS))
        self.actions = Bucket(_FRAMES_A_SECOND * scale, _FRAMES_AT_ONCE * scale, self._time())
        self.frames = Bucket(_FRAMES_A_SECOND * scale, _FRAMES_AT_ONCE * scale, self._time())
        """All others. They are counted apart, so that a flood of them holds up no neighbour's moves."""
        self.short_answers = asyncio.Semaphore(1)
        self.long_answers = asyncio.Semaphore(_LONG_ANSWERS)
        """Turns at being sent an answer that is made as it is read."""
        self._ms = Bucket(_MS_A_SECOND * scale, _MS_AT_ONCE * scale, self._time())
        self._line: list[tuple[float, int, float, asyncio.Future[None]]] = []
        self._served, self._arrivals = 0.0, itertools.count()
        self._timer: asyncio.TimerHandle | None = None

    async def spend(self, ms: float) -> None:
        """Wait for a turn. Cheap requests pass dear ones, so that all who wait get equal time."""
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._line, (self._served + ms, next(self._arrivals), ms, turn))
        if self._timer is None:
            self._serve()
        await turn

    def _serve(self) -> None:
        """A request is charged only when its turn comes, so a leaver runs up no debt."""
        while self._line and (wait := self._ms.borrow(self._time(), 0)) < _NEGLIGIBLE_SECONDS:
            self._served, _, ms, turn = heapq.heappop(self._line)
            if not turn.cancelled():
                self._ms.borrow(self._time(), ms)
                turn.set_result(None)
        self._timer = asyncio.get_running_loop().call_later(wait, self._serve) if self._line else None

    def owe_for_sending(self, size: int) -> None:
        self._ms.borrow(self._time(), size / _SENT_A_MS)


def _most_messages(config: Config) -> int:
    return config.message_rate * config.address_connections


class AddressLimits:
    def __init__(self, config: Config) -> None:
        self.reads = Allowance("API requests a minute", config.address_reads, 60)
        self._misses = Allowance("wrong guesses at a code an hour", config.address_misses)
        self._own_misses = Allowance("more wrong guesses at a code an hour for each player", _OWN_MISSES)
        self.flooders = TTLCache[str, bool](
            _MOST_ADDRESSES, _FLOOD_REMEMBERED, asyncio.get_running_loop().time
        )
        self.share = lru_cache(_MOST_SHARES)(lambda address: Share(config))

    @asynccontextmanager
    async def charging(
        self, address: str, ms: float, *, is_read: bool, is_guess: bool
    ) -> AsyncIterator[None]:
        """Around the work for an HTTP request. It waits for the address's turn, and may raise a Refusal."""
        if ms > 0:
            await self.share(address).spend(ms)
        if is_read:
            self.reads.spend(address)
        with self.guessing(address) if is_guess else nullcontext():
            yield

    @contextmanager
    def guessing(self, address: str, player: str | None = None) -> Iterator[None]:
        """Around a look-up by code. Past the limit a right code is refused too, or guessing would go on.

        A player then has a few tries of their own, so that a guesser shuts out no racer on the same router.
        """
        allowance, key = self._misses, address
        try:
            allowance.spend(key)
        except Refusal:
            if player is None:
                raise
            allowance, key = self._own_misses, player
            allowance.spend(key)
        missed = False
        try:
            yield
        except Refusal as refusal:
            missed = refusal.code == ErrorCode.NOT_FOUND
            raise
        finally:
            if not missed:
                allowance.owe(key, -1)
