"""Creating, describing and listing tournaments."""

import secrets
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol.reports import TournamentPage
from freecell_protocol.tournaments import TournamentListing, TournamentSettings
from freecell_server.features.players.codes import new_secret
from freecell_server.features.players.named_logs import NamedLog, NamedLogs, new_code
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import hash_secret
from freecell_server.node import Node
from freecell_server.shared_work import SharedWork
from freecell_server.store import Commit

from .machine import CURRENT, MACHINE, PAST, listing_key, people
from .rules import checks, entries, evolve, groups, qualifying
from .rules.commands import Command
from .rules.events import EDITION, Appointed, Created, Event
from .rules.state import Tournament
from .rules.views import Described, describe

TournamentLog: TypeAlias = NamedLog[Tournament, Command, Event]

_decode_listing = msgspec.msgpack.Decoder(TournamentListing).decode


class Tournaments:
    def __init__(self, node: Node) -> None:
        self.logs = NamedLogs(node, "tournament", MACHINE, people)
        self._runtime = node.runtime
        self._config = node.config
        self._players = node.get(Players)
        self._descriptions = SharedWork[Described]()

    async def describe(self, log: TournamentLog) -> Described:
        """At least as it is now."""

        async def work(earlier: Described | None) -> Described:
            state = log.state
            return state, await self._runtime.slicer.run(describe(state, log.names, earlier))

        return await self._descriptions.get(log, lambda: log.state.seq, work)

    def add(
        self,
        commit: Commit,
        settings: TournamentSettings,
        organisers: Sequence[str],
        roster: Sequence[str],
        invited: Sequence[str],
        series: tuple[str, str] | None,
    ) -> out.Created:
        """Add what creates one, or with groups before a knockout two. Raises Refusal."""
        now, names = self._runtime.clock.wall(), checks.clean_names(roster, self._config.max_name_length)
        checks.check_settings(settings := checks.titled(settings), now, self._config.max_racers)
        caster_key, code = new_secret() if settings.caster else None, new_code()
        appointed = [Appointed(now, each, True) for each in organisers[1:]]

        def creation(code: str, settings: TournamentSettings) -> Created:
            return Created(
                at=now,
                code=code,
                creator=organisers[0],
                settings=settings,
                capacity=checks.capacity(settings, self._config.max_entrants),
                seed=secrets.token_hex(16),
                claim_secret=secrets.token_hex(16),
                caster_hash=None if caster_key is None else hash_secret(caster_key),
                action_limit=self._config.max_actions,
                stepped=self._runtime.clock.stepped,
                edition=EDITION,
            )

        knockout = None
        if settings.groups is not None and settings.format != "round-robin":
            settings, later = groups.stages(settings, code)
            knockout = replace(creation(new_code(), later), group_stage=code)
        created = replace(creation(code, settings), series=series, next_stage=knockout and knockout.code)
        t = evolve.begin(created)
        people = [
            *entries.add_roster(t, names, now),
            *qualifying.invite(t, organisers[0], invited, now, invited=True),
        ]
        self.logs.begin(commit, code, created, *appointed, *people)
        if knockout is not None:
            self.logs.begin(commit, knockout.code, knockout, *appointed)
        return out.Created(0, code, caster_key)

    async def listings(self, *, past: bool, offset: int, limit: int) -> TournamentPage:
        """Public tournaments, newest first: those to come or under way, or those that finished."""
        store, listed = self._runtime.store, PAST if past else CURRENT
        page = await store.ranking(listed, descending=True, offset=offset, limit=limit)
        records = await store.get([listing_key(ranked.member) for ranked in page])
        listings = [_decode_listing(record.value) for record in records if record]
        names = await self._players.names({each.organiser.id for each in listings if each.organiser})
        named = [_with_name(each, names) for each in listings]
        return TournamentPage(total=await store.count(listed), tournaments=named)


def _with_name(listing: TournamentListing, names: Mapping[str, str]) -> TournamentListing:
    if (organiser := listing.organiser) is None:
        return listing
    return replace(listing, organiser=replace(organiser, name=names.get(organiser.id, "")))
