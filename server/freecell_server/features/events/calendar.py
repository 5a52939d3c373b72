"""What is coming up, as a list and as an iCalendar file."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from datetime import UTC, datetime, timedelta

from freecell_protocol.events import EventSummary
from freecell_protocol.links import event_link
from freecell_server.features.community.service import Community
from freecell_server.node import Node
from freecell_server.shared_work import SharedWork

from . import index

_DAY_MS = 24 * 3600 * 1000
_PAST_DAYS, _MOST_PAST, _MOST_AHEAD = 31, 100, 200
_SHARED_MS = 1000
_USUAL_LENGTH = timedelta(hours=2)
"""Of a tournament, whose end is not known."""


class Calendar:
    def __init__(self, node: Node) -> None:
        self.planned: list[Callable[[], Awaitable[list[EventSummary]]]] = []
        """Each gives listed events that are yet to be opened."""
        self._node = node
        self._entries, self._writing = SharedWork[list[EventSummary]](), asyncio.Lock()

    async def entries(self) -> list[EventSummary]:
        """The listed events of the last month and those to come, by their start."""
        return await self._entries.get(self, lambda: self._node.runtime.clock.now() // _SHARED_MS, self._read)

    async def _read(self, _: object) -> list[EventSummary]:
        store, now = self._node.runtime.store, self._node.runtime.clock.wall()
        since = now - _PAST_DAYS * _DAY_MS
        past = await store.ranking(index.BY_START, low=since, high=now, descending=True, limit=_MOST_PAST)
        ahead = await store.ranking(index.BY_START, low=now + 1, limit=_MOST_AHEAD)
        found = await index.summaries(store, [each.member for each in past + ahead])
        for read in self.planned:
            found += await read()
        return sorted(found, key=lambda each: each.starts_at or 0)[: _MOST_PAST + _MOST_AHEAD]

    async def file(self, events: Sequence[EventSummary], site: str) -> bytes:
        name, now = self._node.get(Community).shown.name, self._node.runtime.clock.wall()
        async with self._writing:  # One thread at a time, so that the event loop keeps its share.
            return await asyncio.to_thread(_written, events, name, site, now)


def _written(events: Sequence[EventSummary], name: str, site: str, now: int) -> bytes:
    import icalendar  # It is slow to import, and many servers never need it.

    calendar = icalendar.Calendar()
    for field, value in {"prodid": "-//FreeCell Race//EN", "version": "2.0", "x-wr-calname": name}.items():
        calendar.add(field, value)
    for each in events:
        link, start = event_link(site, each.kind, each.code), _moment(each.starts_at or 0)
        fields = {
            # A schedule's date keeps its id when its event is opened, so a calendar shows it once.
            "uid": f"{each.schedule or each.kind}-{each.date or each.code}@freecell-race",
            "sequence": each.revision,
            "dtstamp": _moment(now),
            "dtstart": start,
            "dtend": start + _USUAL_LENGTH if each.ends_at is None else max(start, _moment(each.ends_at)),
            "summary": each.name,
            "description": f"{each.description}\n\n{link}".lstrip(),
            "url": link,
            "status": "CANCELLED" if each.phase == "cancelled" else "CONFIRMED",
        }
        calendar.add_component(entry := icalendar.Event())
        for field, content in fields.items():
            entry.add(field, content)
    return bytes(calendar.to_ical())


def _moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms // 1000, UTC)
