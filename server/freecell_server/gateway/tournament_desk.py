"""Answering the requests of a tournament's connections."""

import segno
from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import tournament_link
from freecell_protocol.rooms import Player
from freecell_protocol.tournaments import Claim

from ..node import Node
from ..runtime.writer import unavailable
from ..services.tournaments import TournamentLog
from ..steps import Steps
from ..tournament import checks, entries
from ..tournament import commands as cmd
from ..tournament.amend import amend
from ..tournament.decide import require_organiser
from ..tournament.effects import effects
from ..tournament.state import Tournament
from ..tournament.views import dropped
from . import costs
from .connection import Connection
from .followers import Followers
from .limits import Share
from .visit import require_player

_AMENDING_PASSES = 3
"""An amendment is worked out, and the tournament is described before it and after it."""


class TournamentDesk:
    """One tournament on one node."""

    def __init__(self, node: Node, log: TournamentLog) -> None:
        self.log = log
        self._node = node
        self._followers = Followers(node, log)

    def close(self) -> None:
        self._followers.close()

    def forget(self, connection: Connection) -> None:
        self._followers.remove(connection)

    async def handle(
        self, connection: Connection, share: Share, player: Player | None, request: msg.Request
    ) -> out.Answer | None:
        """Raises Refusal."""
        answer: out.Answer | None = None
        if isinstance(request, msg.Follow):
            await self.log.ask(None)
            share.owe(costs.of_sent(await self._followers.add(connection, compact=request.compact)))
            if self.log.broken:
                self.forget(connection)
                raise unavailable()
            return None
        if isinstance(request, msg.CheckKey):
            entries.claimable(await self.log.ask(None), player, request.key)
        elif isinstance(request, msg.Enter | msg.Withdraw | msg.Release | msg.CheckIn):
            await self._take_part(require_player(player), request)
        else:
            answer = await self._organise(require_player(player), request)
        share.owe(costs.of_sent(await self._followers.catch_up(connection)))
        return answer

    async def _take_part(
        self, by: Player, request: msg.Enter | msg.Withdraw | msg.Release | msg.CheckIn
    ) -> None:
        t = await self._ask(by, cmd.Asked(by, request))
        if isinstance(request, msg.CheckIn) and request.entrant is not None:
            await self._note_ratings([t.entrants[request.entrant].player])
        elif isinstance(request, msg.Enter | msg.CheckIn):
            await self._note_ratings([by.id])
        if isinstance(request, msg.Enter) and request.key is not None:
            # Due work would do this in a moment, but the claimant goes to their room straight away.
            own = entries.own_entry(t, by).id
            for race in [game.race for _, game in t.live_games() if own in game.players]:
                await self._node.referee.steer(t.code, race)

    async def _organise(self, by: Player, request: msg.Request) -> out.Answer | None:
        log, config = self.log, self._node.config
        require_organiser(t := await log.ask(None), by)
        match request:
            case msg.GetClaims():
                await self._followers.pay()
                claims = _with_qr_codes(entries.claims(log.state), request.qr_site, t.code)
                return out.Claims(request.id, await self._node.host.slicer.run(claims))
            case msg.GetDropped():
                await self._followers.pay()
                return out.Dropped(request.id, dropped(log.state, log.names))
            case msg.Amend() | msg.Reinstate():
                return await self._amend(by, request)
            case msg.Appoint():
                await self._ask(by, cmd.Appoint(by, await self._appointee(t, request), request.organiser))
            case msg.Edit():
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
            seen = await self._node.host.slicer.run(effects(before, amendment, self.log.names))
            return out.Voids(request.id, amendment.voids, amendment.reopens, seen)
        after = await self._ask(by, cmd.Asked(by, request))
        return out.Voids(request.id, list(request.confirm), after.earlier_seeds != before.earlier_seeds)

    async def _appointee(self, t: Tournament, request: msg.Appoint) -> str:
        """A player's id. A roster's names are not the server's, so one name can mean two people."""
        if request.entrant is not None:
            if (player := entries.listed(t, request.entrant).player) is None:
                raise Refusal(ErrorCode.NOT_FOUND, "nobody has claimed that roster name yet")
            return player
        if (named := await self._node.players.by_name(request.name)) is None:
            raise Refusal(ErrorCode.NOT_FOUND, "there is no player of that name on this server")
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
            ratings = [each.rating if each else None for each in await self._node.results.ratings_of(known)]
            await self.log.ask(cmd.NoteRatings(dict(zip(known, ratings, strict=True))))


def _with_qr_codes(claims: list[Claim], site: str | None, code: str) -> Steps[list[Claim]]:
    for index, claim in enumerate(claims if site else ()):
        # Choosing the best of the eight masks would take ten times as long.
        matrix = segno.make_qr(tournament_link(site or "", code, claim.key), mask=2).matrix
        claims[index] = replace(claim, qr=["".join(map(str, row)) for row in matrix])
        yield
    return claims
