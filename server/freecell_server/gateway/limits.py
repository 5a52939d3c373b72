"""How fast a connection, and how much an address, may ask."""

import asyncio
from collections import Counter

from freecell_protocol.errors import ErrorCode, Refusal

from ..config import Config

_MOST_ADDRESSES = 50_000


class Bucket:
    """A token bucket: `rate` a second, and up to `burst` at once."""

    __slots__ = ("_at", "_burst", "_rate", "_tokens")

    def __init__(self, rate: float, burst: float, now: float) -> None:
        self._rate, self._burst, self._tokens, self._at = rate, burst, burst, now

    def borrow(self, now: float) -> float:
        """Take a token even if there is none, and say how many seconds it takes to pay it back."""
        self._tokens = min(self._burst, self._tokens + (now - self._at) * self._rate) - 1
        self._at = now
        return -self._tokens / self._rate if self._tokens < 0 else 0

    def take(self, now: float) -> bool:
        """Take a token if there is one."""
        if self.borrow(now):
            self._tokens += 1
            return False
        return True


class HourlyLimit:
    """So many of something an hour from each address."""

    def __init__(self, what: str, most: int) -> None:
        self._what = what
        self._most = most
        self._buckets: dict[str, Bucket] = {}

    def spend(self, address: str) -> None:
        """Raises a Refusal that names the limit."""
        now = asyncio.get_running_loop().time()
        bucket = self._buckets.pop(address, None) or Bucket(self._most / 3600, self._most, now)
        self._buckets[address] = bucket
        if len(self._buckets) > _MOST_ADDRESSES:
            del self._buckets[next(iter(self._buckets))]
        if not bucket.take(now):
            raise Refusal(ErrorCode.LIMIT, f"one address can make {self._most} {self._what} an hour")


class AddressLimits:
    def __init__(self, config: Config) -> None:
        self.players = HourlyLimit("new players", config.address_players)
        self.rooms = HourlyLimit("new rooms", config.address_rooms)
        self.most_connections = config.address_connections
        self._connections: Counter[str] = Counter()

    def connect(self, address: str) -> bool:
        """Count a connection, and say whether it is within the limit."""
        self._connections[address] += 1
        return self._connections[address] <= self.most_connections

    def disconnect(self, address: str) -> None:
        self._connections[address] -= 1
        if not self._connections[address]:
            del self._connections[address]
