"""Creating and listing tournaments."""

import secrets
from collections.abc import Sequence
from typing import TypeAlias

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
from .codes import ByCode, new_code
from .players import hash_secret, new_secret
from .rooms import NewRoom
from .tournament_machine import CURRENT, PAST, TournamentMachine, listing_key

TournamentLog: TypeAlias = HostedLog[Tournament, Command, Event]

_decode_listing = msgspec.msgpack.Decoder(TournamentListing).decode


class Tournaments(ByCode[Tournament, Command, Event]):
    def __init__(self, host: Host, config: Config) -> None:
        super().__init__(Logs(host, TournamentMachine()), "tournament")
        self._host = host
        self._config = config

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
