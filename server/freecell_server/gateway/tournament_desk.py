"""Serving a tournament's connections: their requests, and the changes that they follow."""

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol import tournaments as view
from freecell_protocol.errors import CloseCode, ErrorCode, Refusal
from freecell_protocol.rooms import Player
from freecell_protocol.tournament_diffs import tournament_update

from ..node import Node
from ..runtime.tasks import Refresher
from ..runtime.writer import unavailable
from ..services.tournaments import TournamentLog
from ..tournament import checks, entries
from ..tournament import commands as cmd
from ..tournament.amend import amend
from ..tournament.decide import require_organiser
from ..tournament.events import Event
from ..tournament.state import Tournament
from ..tournament.views import describe
from .connection import Connection
from .frames import frame
from .visit import require_player

_PAUSE = 0.1


class TournamentDesk:
    """One tournament on one node. Changes are gathered, so that a burst of results makes one message."""

    def __init__(self, node: Node, log: TournamentLog) -> None:
        self.log = log
        self._node = node
        self._followers: dict[Connection, None] = {}
        self._shown: view.TournamentInfo | None = None
        self._shown_seq = 0
        self._whole: bytes | None = None
        self._refresher = Refresher(node.host.tasks, self._refresh, pause=_PAUSE)
        log.observers.append(self)

    def close(self) -> None:
        self.log.observers.remove(self)
        self._refresher.stop()

    def forget(self, connection: Connection) -> None:
        self._followers.pop(connection, None)

    def changed(self, event: Event, state: Tournament) -> None:
        self._refresher.poke()

    def broke(self) -> None:
        for connection in self._followers:
            connection.close(CloseCode.RECONNECT, "the tournament must be read again")

    async def handle(
        self, connection: Connection, player: Player | None, request: msg.Request
    ) -> out.Answer | None:
        """Raises Refusal."""
        if isinstance(request, msg.Follow):
            await self._follow(connection)
            return None
        if isinstance(request, msg.CheckKey):
            entries.claimable(await self.log.ask(None), player, request.key)
            self._show()
            return None
        by, log = require_player(player), self.log
        answer: out.Answer | None = None
        if isinstance(request, msg.Start):
            await self._note_ratings([each.player for each in (await log.ask(None)).entrants.values()])
        match request:
            case msg.GetClaims():
                require_organiser(t := await log.ask(None), by)
                return out.Claims(request.id, entries.claims(t))
            case msg.Amend(confirm=None):
                require_organiser(t := await log.ask(None), by)
                amendment = amend(t, request, t.at)
                return out.Voids(request.id, amendment.voids, amendment.reopens)
            case msg.Amend():
                log.names[by.id] = by.name
                seeds = (await log.ask(None)).earlier_seeds
                t = await log.ask(cmd.Asked(by, request))
                answer = out.Voids(request.id, list(request.confirm or ()), t.earlier_seeds != seeds)
            case msg.Appoint():
                require_organiser(await log.ask(None), by)
                if (named := await self._node.players.by_name(request.name)) is None:
                    raise Refusal(ErrorCode.NOT_FOUND, "there is no player of that name on this server")
                log.names[named.id] = named.name
                await log.ask(cmd.Appoint(by, named.id, request.organiser))
            case msg.Enter(key=str()):
                log.names[by.id] = by.name
                t = await log.ask(cmd.Asked(by, request))
                # Due work would do this in a moment, but the claimant goes to their room straight away.
                for _, game in t.live_games():
                    if entries.own_entry(t, by).id in game.players:
                        await self._node.referee.steer(t.code, game.race)
            case msg.AddEntrants():
                names = checks.clean_names(request.names, self._node.config.max_name_length)
                await log.ask(cmd.Asked(by, replace(request, names=names)))
            case _:
                log.names[by.id] = by.name
                await log.ask(cmd.Asked(by, request))
        if isinstance(request, msg.Enter | msg.CheckIn):
            named_entrant = request.entrant if isinstance(request, msg.CheckIn) else None
            await self._note_ratings(
                [by.id if named_entrant is None else log.state.entrants[named_entrant].player]
            )
        self._show()  # So that the asker sees the change before the answer.
        return answer

    async def _note_ratings(self, players: list[str | None]) -> None:
        """The rules cannot read ratings, so those that may decide the seeding go into the log first."""
        if self.log.state.settings.seeding == "rating" and self.log.state.is_signing_up:
            known = [player for player in players if player is not None]
            ratings = [each.rating if each else None for each in await self._node.results.ratings_of(known)]
            await self.log.ask(cmd.NoteRatings(dict(zip(known, ratings, strict=True))))

    async def _follow(self, connection: Connection) -> None:
        await self.log.ask(None)
        if self.log.broken:
            raise unavailable()
        shown = self._show()
        self._whole = self._whole or frame(tournament_update(None, shown))
        self._followers[connection] = None
        connection.send(self._whole)

    async def _refresh(self) -> None:
        if self._followers:
            self._show()

    def _show(self) -> view.TournamentInfo:
        state = self.log.state
        if self._shown is None or state.seq != self._shown_seq:
            before, self._shown = self._shown, describe(state, self.log.names)
            self._shown_seq, self._whole = state.seq, None
            if self._followers and before != self._shown:
                data = frame(tournament_update(before, self._shown))
                for connection in self._followers:
                    connection.send(data)
        return self._shown
