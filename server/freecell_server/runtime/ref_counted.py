"""What a node keeps for a log while it has connections to it."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Generic, Protocol, TypeVar

from .logs import L, Logs


class _Closable(Protocol):
    def close(self) -> None: ...


T = TypeVar("T", bound=_Closable)


class RefCounted(Generic[L, T]):
    """Makes one T for a log's first user, and closes it after the last."""

    def __init__(self, logs: Logs[L], make: Callable[[L], T]) -> None:
        self._logs = logs
        self._make = make
        self._open: dict[L, T] = {}
        self._users: Counter[L] = Counter()

    def __iter__(self) -> Iterator[T]:
        return iter(list(self._open.values()))

    def acquire(self, log: L) -> T:
        """`log` has been acquired from its Logs, and `release` gives it back there too."""
        if log not in self._open:
            self._open[log] = self._make(log)
        self._users[log] += 1
        return self._open[log]

    def release(self, log: L) -> None:
        self._users[log] -= 1
        if not self._users[log]:
            del self._users[log]
            self._open.pop(log).close()
        self._logs.release(log)
