"""Reading a trial and its standings, a page at a time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from freecell_protocol.draw import seed_hash
from freecell_protocol.rooms import Player
from freecell_protocol.trials import OwnTrial, Streak, TrialInfo, TrialListing, TrialPage, TrialStanding
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.steps import Steps
from freecell_server.store import Ranked, Record

from . import keys
from .daily import DailyDeal
from .rules import attempts, entries, streaks, views
from .rules.entries import Entry
from .rules.state import Trial
from .scorebook import Scorebook, decode_entry
from .service import TrialLog

_decode_listing = msgspec.msgpack.Decoder(TrialListing).decode


class Wanted(NamedTuple):
    """Which rows of the standings."""

    offset: int
    limit: int
    deal: int | None = None
    """The index of a deal, to order and place them by that one alone."""
    player: str | None = None
    """Only the row of the player with this id."""


class TrialReader:
    def __init__(self, node: Node, scorebook: Scorebook, daily: DailyDeal) -> None:
        self._runtime, self._store = node.runtime, node.runtime.store
        self._names = node.get(Players).names
        self._scorebook, self._daily = scorebook, daily

    async def listings(self, offset: int, limit: int, *, past: bool) -> TrialPage:
        """Those to come or open, the soonest to close first; or those that closed, the latest first."""
        key = keys.PAST if past else keys.CURRENT
        page = await self._store.ranking(key, descending=past, offset=offset, limit=limit)
        records = await self._store.get([keys.listing(code) for code, _ in page])
        stored = [_decode_listing(record.value) for record in records if record]
        names = await self._names({each.creator.id for each in stored if each.creator})
        listings = [
            replace(
                each,
                creator=each.creator and replace(each.creator, name=names.get(each.creator.id, "")),
                players=await self._store.count(keys.standings(each.trial)),
            )
            for each in stored
        ]
        return TrialPage(total=await self._store.count(key), trials=listings)

    async def info(self, log: TrialLog, wanted: Wanted, reader: str | None, site: str) -> TrialInfo:
        t = await log.latest()
        if t.stage == "closed" and self._runtime.is_stalled:
            # The store may have lost the close, and standings that are read from it would not be final.
            t = await log.ask(None)
        if wanted.deal is not None:
            attempts.checked_index(t, wanted.deal)
        own = None if reader is None else await self._own(log, t, reader, site)
        players = await self._store.count(keys.standings(t.code))
        total = (
            players if wanted.deal is None else await self._store.count(keys.standings(t.code, wanted.deal))
        )
        seed, deals = views.draw(t)
        return TrialInfo(
            **asdict(views.listing(t, log.names, players)),
            now=log.now(),
            organisers=[Player(each, log.names.get(each, "")) for each in t.organisers],
            previous=None if t.day is None else t.day.previous,
            seed_hash=seed_hash(t.seed),
            seed=seed,
            deals=deals,
            playing=await self._store.count(keys.running(t.code)),
            total=0 if t.is_blind else total,
            standings=await self.standings(t, wanted),
            disqualified=sorted(log.names.get(each, "") for each in t.disqualified),
            audit=list(views.audit(t, log.names)),
            own=own,
        )

    async def standings(self, t: Trial, wanted: Wanted) -> list[TrialStanding]:
        if t.is_blind:
            return []
        if wanted.player is not None:
            [entry] = await self._scorebook.entries(t.code, [wanted.player])
            row = None if entry is None else await self._row(t, wanted.player, entry, wanted.deal)
            return [row] if row is not None and row.place is not None else []
        key = keys.standings(t.code, wanted.deal)
        # The row before the page says whether its first is in a tie, whose place must then be counted.
        before = min(1, wanted.offset)
        page = await self._store.ranking(key, offset=wanted.offset - before, limit=wanted.limit + before)
        places: dict[float, int] = {}
        if before and len(page) > 1 and page[0].score == page[1].score:
            places[page[0].score] = await self._store.count(key, below=page[0].score) + 1
        page = page[before:]
        for position, (_, score) in enumerate(page, wanted.offset + 1):
            places.setdefault(score, position)
        records = await self._store.get([keys.entry(t.code, player) for player, _ in page])
        names = await self._names([player for player, _ in page])
        return await self._runtime.slicer.run(_rows(t, page, records, names, places))

    async def _row(
        self, t: Trial, player: str, entry: Entry, deal: int | None = None
    ) -> TrialStanding | None:
        if not entry.ended:
            return None
        place, score = None, dict(entries.scores(t, entry)).get(deal)
        if score is not None and not t.is_blind and player not in t.disqualified:
            place = await self._store.count(keys.standings(t.code, deal), below=score) + 1
        return views.standing(t, player, (await self._names([player])).get(player, ""), entry, place)

    async def _own(self, log: TrialLog, t: Trial, player: str, site: str) -> OwnTrial:
        [entry] = await self._scorebook.entries(t.code, [player])
        running = [each.race for each in entry.attempts if each.ending is None] if entry else []
        # They may have finished a moment ago, and come straight here.
        if (
            running
            and not self._runtime.is_stalled
            and await self._scorebook.collect(log, player, running[-1])
        ):
            [entry] = await self._scorebook.entries(t.code, [player])
        entry = entry or Entry(bot=False)
        row, streak = await self._row(t, player, entry), await self._streak(t, player)
        invited = await self._names(t.invited if t.is_organiser(player) else ())
        return views.own(t, sorted(invited.values()), player, entry, row, streak, site)

    async def _streak(self, t: Trial, player: str) -> Streak | None:
        if t.day is None or (latest := (await self._daily.latest())[0]) is None:
            return None
        return streaks.streak((await self._scorebook.solved(player))[0], latest.day.number)


def _rows(
    t: Trial,
    page: Sequence[Ranked],
    records: Sequence[Record | None],
    names: Mapping[str, str],
    places: Mapping[float, int],
) -> Steps[list[TrialStanding]]:
    rows = []
    for (player, score), record in zip(page, records, strict=True):
        if record is not None:
            rows.append(
                views.standing(t, player, names.get(player, ""), decode_entry(record.value), places[score])
            )
            yield
    return rows
