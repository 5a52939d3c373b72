"""What a node keeps for a log while it has connections to it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Generic, Protocol, TypeVar

from ..runtime.hosted import HostedLog
from ..services.codes import ByCode


class Served(Protocol):
    @property
    def log(self) -> HostedLog[Any, Any, Any]: ...

    def close(self) -> None: ...


T = TypeVar("T", bound=Served)


class Shelf(Generic[T]):
    """Makes one T for a log's first connection, and closes it after the last."""

    def __init__(self, logs: ByCode[Any, Any, Any], make: Callable[[HostedLog[Any, Any, Any]], T]) -> None:
        self._logs = logs
        self._make = make
        self._open: dict[HostedLog[Any, Any, Any], T] = {}
        self._users: Counter[T] = Counter()

    def __iter__(self) -> Iterator[T]:
        return iter(list(self._open.values()))

    async def acquire(self, code: str) -> T:
        """Raises a Refusal if there is no such log."""
        log = await self._logs.acquire(code)
        if log not in self._open:
            self._open[log] = self._make(log)
        self._users[self._open[log]] += 1
        return self._open[log]

    def release(self, served: T) -> None:
        self._users[served] -= 1
        if not self._users[served]:
            del self._users[served]
            self._open.pop(served.log).close()
        self._logs.logs.release(served.log)
