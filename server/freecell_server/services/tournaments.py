"""Creating and listing tournaments."""

import secrets
from collections.abc import Sequence
from typing import TypeAlias, get_args

import msgspec
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.reports import TournamentPage
from freecell_protocol.rooms import Player
from freecell_protocol.text import clean_name, plain
from freecell_protocol.tournaments import LARGEST_ROUND_ROBIN, Format, TournamentListing, TournamentSettings

from ..config import Config
from ..runtime.hosted import Host, HostedLog
from ..runtime.logs import Logs
from ..tournament import entries, evolve
from ..tournament.commands import Command
from ..tournament.events import Created, Event
from ..tournament.state import Tournament
from .codes import ByCode, new_code
from .players import hash_secret, new_secret
from .rooms import NewRoom
from .tournament_machine import CURRENT, PAST, TournamentMachine, listing_key

TournamentLog: TypeAlias = HostedLog[Tournament, Command, Event]

_FURTHEST_START_MS = 366 * 24 * 3600 * 1000
_decode_listing = msgspec.msgpack.Decoder(TournamentListing).decode


class Tournaments(ByCode[Tournament, Command, Event]):
    def __init__(self, host: Host, config: Config) -> None:
        super().__init__(Logs(host, TournamentMachine()), "tournament")
        self._host = host
        self._config = config

    def clean_names(self, names: Sequence[str]) -> tuple[str, ...]:
        cleaned = []
        for number, name in enumerate(names, 1):
            try:
                cleaned.append(clean_name(name, self._config.max_name_length))
            except Refusal as refusal:
                raise Refusal(ErrorCode.BAD_ROSTER, f"name {number} of the roster: {refusal}") from None
        return tuple(cleaned)

    async def create(self, by: Player, settings: TournamentSettings, roster: Sequence[str]) -> NewRoom:
        now, names = self._host.clock.now(), self.clean_names(roster)
        self._check(settings, now)
        caster_key = new_secret() if settings.caster else None
        while True:
            created = Created(
                at=now,
                code=new_code(),
                creator=by.id,
                settings=replace(settings, name=plain(settings.name) or TournamentSettings().name),
                capacity=self._capacity(settings),
                seed=secrets.token_hex(16),
                claim_secret=secrets.token_hex(16),
                caster_hash=None if caster_key is None else hash_secret(caster_key),
                action_limit=self._config.max_actions,
            )
            if await self.logs.create(
                created.code, created, *entries.add_roster(evolve.begin(created), names, now)
            ):
                return NewRoom(created.code, caster_key)

    def _capacity(self, settings: TournamentSettings) -> int:
        most = self._config.max_entrants
        if settings.format == "round-robin":
            most = min(most, LARGEST_ROUND_ROBIN)
        if settings.size is not None and settings.size > most:
            raise Refusal(ErrorCode.LIMIT, f"a tournament of this format has at most {most} entrants here")
        return settings.size or most

    def _check(self, settings: TournamentSettings, now: int) -> None:
        if settings.format not in (formats := get_args(Format)):
            raise Refusal(ErrorCode.MALFORMED, f"a tournament's format is one of {', '.join(formats)}")
        if settings.best_of % 2 == 0:
            raise Refusal(ErrorCode.MALFORMED, "a match is the best of an odd number of games")
        if settings.starts_at is not None and not now < settings.starts_at < now + _FURTHEST_START_MS:
            raise Refusal(ErrorCode.MALFORMED, "the start must be in the future, and within a year")
        if settings.format == "heats":
            if 2 * settings.advance > settings.heat_size:
                raise Refusal(ErrorCode.MALFORMED, "at most half of a heat can go on")
            if settings.heat_size > self._config.max_racers:
                raise Refusal(ErrorCode.LIMIT, f"a room here seats at most {self._config.max_racers} racers")

    async def listings(self, *, past: bool, offset: int, limit: int) -> TournamentPage:
        """Public tournaments, newest first: those to come or under way, or those that finished."""
        store, listed = self._host.store, PAST if past else CURRENT
        page = await store.ranking(listed, descending=True, offset=offset, limit=limit)
        records = await store.get([listing_key(ranked.member) for ranked in page]) if page else []
        listings = [_decode_listing(record.value) for record in records if record]
        return TournamentPage(total=await store.count(listed), tournaments=listings)
