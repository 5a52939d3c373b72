"""Bringing an event's qualifiers into line with the final places of its source."""

from freecell_server.features.players.service import Players
from freecell_server.features.results.batch import Batch
from freecell_server.node import Node

from . import index
from .finals import Finals, placings
from .kinds import Reading
from .rules import Cut, make_cut
from .service import Events


class Stages:
    def __init__(self, node: Node, events: Events, finals: Finals) -> None:
        self._store, self._events, self._finals = node.runtime.store, events, finals
        self._players = node.get(Players)
        events.handle(index.QUALIFY_JOB, lambda job: self._qualify(index.subject(job)))

    async def _qualify(self, reference: str) -> None:
        """Until what it has told is still so, since a later job may have passed this one."""
        (kind, code), told = self._events.event(reference), None
        while (wanted := await self._wanted(reference)) not in (None, told):
            assert wanted is not None
            await kind.qualify(code, *wanted)
            told = wanted

    async def _wanted(self, reference: str) -> tuple[Reading, Cut] | None:
        kind, code = self._events.event(reference)
        (_, [creator, *_], source, _), limits = await kind.read(code), await kind.cut(code)
        if source is None or limits is None:
            return None
        reading, [stored] = await self._events.read(source), await self._finals.of([source])
        placed = placings(stored)
        if reading.summary.phase == "finished" and not placed:  # Its own job may be yet to write them.
            placed = await self._events.source(source)[0].places(reading.summary.code)
        top, unable = limits
        while True:
            cut = make_cut(placed, top, unable)
            named = [each.player for each in (*cut.chosen, *cut.reserves)]
            unwelcome = {*(await Batch(self._store).unwelcome(named))[1]}
            if reading.whole is None:  # Whoever played in the groups has chosen to be in their knockout.
                found = await self._players.all_by_id(named)
                unwelcome |= {each.id for each in found if creator in each.stored.blocked}
            if not unwelcome:
                return reading, cut
            unable |= unwelcome
