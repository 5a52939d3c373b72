"""Answering the requests of a tournament's connections."""

from functools import partial
from typing import TypeAlias, get_args

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import tournament_link
from freecell_protocol.rooms import Player
from freecell_protocol.tournaments import Claim
from freecell_server.features.community.service import Community
from freecell_server.features.players.service import Players
from freecell_server.features.results.reader import ResultReader
from freecell_server.node import Node
from freecell_server.runtime.ref_counted import RefCounted
from freecell_server.runtime.writer import unavailable
from freecell_server.steps import Steps
from freecell_server.transport.qr import qr_rows
from freecell_server.transport.session import Session, SocketPath

from .followers import Followers
from .referee import Referee
from .rules import checks, entries
from .rules import commands as cmd
from .rules.amend import amend
from .rules.decide import require_organiser
from .rules.effects import effects
from .rules.state import Tournament
from .rules.views import dropped
from .service import TournamentLog, Tournaments

_AMENDING_PASSES = 3
"""An amendment is worked out, and the tournament is described before it and after it."""
_OwnRequest: TypeAlias = msg.Enter | msg.Withdraw | msg.Release | msg.CheckIn
_ORGANISERS_REQUESTS = (
    *(msg.Start, msg.Cancel, msg.Edit, msg.Reissue, msg.OpenCheckIn, msg.Reseed, msg.Pause, msg.Extend),
    *(msg.Drop, msg.Reinstate, msg.Amend, msg.Appoint, msg.GetClaims, msg.GetDropped, msg.Describe),
)


def register(node: Node, tournaments: Tournaments, referee: Referee) -> None:
    followers = RefCounted(tournaments.logs, partial(Followers, node.runtime, tournaments))

    async def enter(session: Session, code: str) -> TournamentHandler:
        return TournamentHandler(
            node, referee, session, followers, await tournaments.logs.acquire_by_code(code)
        )

    node.sockets.paths["tournaments"] = messages = SocketPath(enter)
    messages.on(msg.Follow, cost=2, is_large=True)(TournamentHandler.follow)
    messages.on(msg.AddEntrants, msg.Invite, cost=30)(TournamentHandler.handle)
    messages.on(msg.CheckKey, *get_args(_OwnRequest), *_ORGANISERS_REQUESTS)(TournamentHandler.handle)


class TournamentHandler:
    """One connection's stay at one tournament."""

    def __init__(
        self,
        node: Node,
        referee: Referee,
        session: Session,
        followers: RefCounted[TournamentLog, Followers],
        log: TournamentLog,
    ) -> None:
        self.log = log
        self._node, self._referee, self.session = node, referee, session
        self._followers, self._release = followers.acquire(log), followers.release

    def close(self) -> None:
        self._followers.remove(self.session.socket)
        self._release(self.log)

    async def follow(self, request: msg.Follow) -> None:
        session = self.session
        await self.log.ask(None)
        session.share.owe_for_sending(await self._followers.add(session.socket, compact=request.compact))
        if self.log.broken:
            self._followers.remove(session.socket)
            raise unavailable()

    async def handle(self, request: msg.Request) -> out.Answer | None:
        session, answer = self.session, None
        if isinstance(request, msg.CheckKey):
            entries.claimable(await self.log.ask(None), session.player, request.key)
        elif isinstance(request, _OwnRequest):
            await self._take_part(session.require_player(), request)
        else:
            answer = await self._organise(session.require_player(), request)
        session.share.owe_for_sending(await self._followers.catch_up(session.socket))
        return answer

    async def _take_part(self, by: Player, request: _OwnRequest) -> None:
        t = await self._ask(by, cmd.Asked(by, request))
        if isinstance(request, msg.CheckIn) and request.entrant is not None:
            await self._note_ratings([t.entrants[request.entrant].player])
        elif isinstance(request, msg.Enter | msg.CheckIn):
            await self._note_ratings([by.id])
        if isinstance(request, msg.Enter) and request.key is not None:
            # Due work would do this in a moment, but the claimant goes to their room straight away.
            own = entries.own_entry(t, by).id
            for race in [game.race for _, game in t.live_games() if own in game.players]:
                await self._referee.steer(t.code, race)

    async def _organise(self, by: Player, request: msg.Request) -> out.Answer | None:
        log, config = self.log, self._node.config
        require_organiser(t := await log.ask(None), by)
        if isinstance(request, msg.Describe | msg.AddEntrants) or (
            isinstance(request, msg.Invite) and request.invited
        ):
            await self._node.get(Players).require_voice(by.id)
        match request:
            case msg.GetClaims():
                await self._followers.pay()
                claims = _with_qr_codes(entries.claims(log.state), request.qr_site, t.code)
                return out.Claims(request.id, await self._node.runtime.slicer.run(claims))
            case msg.GetDropped():
                await self._followers.pay()
                return out.Dropped(request.id, dropped(log.state, log.names))
            case msg.Amend() | msg.Reinstate():
                return await self._amend(by, request)
            case msg.Appoint():
                await self._ask(by, cmd.Appoint(by, await self._appointee(t, request), request.organiser))
            case msg.Invite():
                await self._followers.pay()
                await log.learn_names({*(invited := await self._node.get(Players).invitees(request.names))})
                await self._ask(by, cmd.Invite(by, invited, request.invited))
            case msg.Edit():
                if request.changes.get("public", t.settings.public) and request.changes.keys() & {
                    "public",
                    "name",
                    "description",
                }:
                    await self._node.get(Community).require_may_list(by.id)
                await self._ask(by, cmd.Edit(by, request.changes, config.max_entrants, config.max_racers))
                await self._note_ratings([each.player for each in t.entrants.values()])
            case msg.Start():
                await self._note_ratings([each.player for each in t.entrants.values()])
                await self._ask(by, cmd.Asked(by, request))
            case msg.AddEntrants():
                await self._followers.pay()
                names = checks.clean_names(request.names, config.max_name_length)
                await self._ask(by, cmd.Asked(by, replace(request, names=names)))
            case _:
                await self._ask(by, cmd.Asked(by, request))
        return None

    async def _ask(self, by: Player, command: cmd.Command) -> Tournament:
        self.log.names[by.id] = by.name
        return await self.log.ask(command)

    async def _amend(self, by: Player, request: msg.Amend | msg.Reinstate) -> out.Voids:
        await self._followers.pay(_AMENDING_PASSES if request.confirm is None else 1)
        before = self.log.state
        if request.confirm is None:
            amendment = amend(before, request, before.at)
            seen = await self._node.runtime.slicer.run(effects(before, amendment, self.log.names))
            return out.Voids(request.id, amendment.voids, amendment.reopens, seen)
        after = await self._ask(by, cmd.Asked(by, request))
        return out.Voids(request.id, list(request.confirm), after.earlier_seeds != before.earlier_seeds)

    async def _appointee(self, t: Tournament, request: msg.Appoint) -> str:
        """A player's id. A roster's names are not the server's, so one name can mean two people."""
        if request.entrant is not None:
            if (player := entries.listed(t, request.entrant).player) is None:
                raise Refusal(ErrorCode.NOT_FOUND, "nobody has claimed that roster name yet")
            return player
        missing = "there is no player of that name on this server"
        named = await self._node.get(Players).by_name(request.name, missing)
        namesake = entries.going_by(t, named.name)
        if request.organiser and not request.outsider and namesake and namesake.player != named.id:
            raise Refusal(
                ErrorCode.NAME_TAKEN,
                f"the entrant {named.name} is not this server's player of that name: say which you mean",
            )
        self.log.names[named.id] = named.name
        return named.id

    async def _note_ratings(self, players: list[str | None]) -> None:
        """The rules cannot read ratings, so those that may decide the seeding go into the log first."""
        if self.log.state.settings.seeding == "rating" and self.log.state.is_signing_up:
            if len(known := [player for player in players if player is not None]) > 1:
                await self._followers.pay()
            ratings = [
                each.rating if each else None for each in await self._node.get(ResultReader).ratings_of(known)
            ]
            await self.log.ask(cmd.NoteRatings(dict(zip(known, ratings, strict=True))))


def _with_qr_codes(claims: list[Claim], site: str | None, code: str) -> Steps[list[Claim]]:
    for index, claim in enumerate(claims if site else ()):
        claims[index] = replace(claim, qr=qr_rows(tournament_link(site or "", code, claim.key)))
        yield
    return claims
