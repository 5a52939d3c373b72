"""Telling the parts of a node that something they follow has changed. A wake is only a hint to read."""

from collections.abc import Callable, Iterable

from freecell_server.store import Store

Listener = Callable[[], None]


class Wakes:
    def __init__(self) -> None:
        self._listeners: dict[str, list[Listener]] = {}

    def listen(self, topic: str, listener: Listener) -> None:
        self._listeners.setdefault(topic, []).append(listener)

    def forget(self, topic: str, listener: Listener) -> None:
        listeners = self._listeners[topic]
        listeners.remove(listener)
        if not listeners:
            del self._listeners[topic]

    def wake(self, topics: Iterable[str]) -> None:
        for topic in topics:
            for listener in tuple(self._listeners.get(topic, ())):
                listener()

    async def follow(self, store: Store, node_id: str) -> None:
        """Pass on what other nodes wake, and wake everything when some of that may have been lost."""
        async for topics in store.wakeups(node_id):
            self.wake(list(self._listeners) if topics is None else topics)
