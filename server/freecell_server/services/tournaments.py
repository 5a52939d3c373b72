"""Creating, describing and listing tournaments."""

import asyncio
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias
from weakref import WeakKeyDictionary

import msgspec

from freecell_protocol.reports import TournamentPage
from freecell_protocol.rooms import Player
from freecell_protocol.tournaments import TournamentListing, TournamentSettings

from ..config import Config
from ..runtime.hosted import Host, HostedLog
from ..runtime.logs import Logs
from ..tournament import checks, entries, evolve
from ..tournament.commands import Command
from ..tournament.events import EDITION, Created, Event
from ..tournament.state import Tournament
from ..tournament.views import Described, describe
from .codes import ByCode, new_code
from .players import hash_secret, new_secret
from .rooms import NewRoom
from .tournament_machine import CURRENT, PAST, TournamentMachine, listing_key

TournamentLog: TypeAlias = HostedLog[Tournament, Command, Event]

_decode_listing = msgspec.msgpack.Decoder(TournamentListing).decode


@dataclass
class _Description:
    latest: Described | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


class Tournaments(ByCode[Tournament, Command, Event]):
    def __init__(self, host: Host, config: Config) -> None:
        super().__init__(Logs(host, TournamentMachine()), "tournament")
        self._host = host
        self._config = config
        self._descriptions: WeakKeyDictionary[TournamentLog, _Description] = WeakKeyDictionary()

    async def describe(self, log: TournamentLog) -> Described:
        """At least as it is now. All who ask share one description."""
        wanted, kept = log.state.seq, self._descriptions.setdefault(log, _Description())
        async with kept.lock:
            if kept.latest is None or kept.latest[0].seq < wanted:
                state = log.state
                kept.latest = state, await self._host.slicer.run(describe(state, log.names, kept.latest))
            return kept.latest

    async def create(self, by: Player, settings: TournamentSettings, roster: Sequence[str]) -> NewRoom:
        now, names = self._host.clock.wall(), checks.clean_names(roster, self._config.max_name_length)
        checks.check_settings(settings, now, self._config.max_racers)
        caster_key = new_secret() if settings.caster else None
        while True:
            created = Created(
                at=now,
                code=new_code(),
                creator=by.id,
                settings=checks.titled(settings),
                capacity=checks.capacity(settings, self._config.max_entrants),
                seed=secrets.token_hex(16),
                claim_secret=secrets.token_hex(16),
                caster_hash=None if caster_key is None else hash_secret(caster_key),
                action_limit=self._config.max_actions,
                stepped=self._host.clock.stepped,
                edition=EDITION,
            )
            if await self.logs.create(
                created.code, created, *entries.add_roster(evolve.begin(created), names, now)
            ):
                return NewRoom(created.code, caster_key)

    async def listings(self, *, past: bool, offset: int, limit: int) -> TournamentPage:
        """Public tournaments, newest first: those to come or under way, or those that finished."""
        store, listed = self._host.store, PAST if past else CURRENT
        page = await store.ranking(listed, descending=True, offset=offset, limit=limit)
        records = await store.get([listing_key(ranked.member) for ranked in page])
        listings = [_decode_listing(record.value) for record in records if record]
        return TournamentPage(total=await store.count(listed), tournaments=listings)
