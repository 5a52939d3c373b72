"""The messages of `/ws/trials/CODE`, and a racer's request for the pace."""

from typing import TypeAlias, get_args

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import plain, plain_lines
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.connection import RoomConnection
from freecell_server.features.rooms.socket import RoomMessages
from freecell_server.node import Node
from freecell_server.transport.session import Session, SocketPath

from .pace import Pace
from .rules import attempts
from .rules import events as ev
from .rules.decide import require_organiser
from .scorebook import Scorebook
from .service import TrialLog, Trials

_OrganisersRequest: TypeAlias = (
    msg.Extend | msg.Cancel | msg.Describe | msg.Appoint | msg.DisqualifyPlayer | msg.GrantTry
)


def register(node: Node, trials: Trials, scorebook: Scorebook, pace: Pace) -> None:
    players = node.get(Players)

    async def enter(session: Session, code: str) -> TrialHandler:
        return TrialHandler(players, trials, scorebook, session, await trials.logs.acquire_by_code(code))

    node.sockets.paths["trials"] = messages = SocketPath(enter)
    messages.on(msg.Attempt, cost=2)(TrialHandler.attempt)
    messages.on(msg.Invite, cost=30)(TrialHandler.organise)
    messages.on(*get_args(_OrganisersRequest))(TrialHandler.organise)

    @node.get(RoomMessages).on(msg.AskPace, cost=2, is_slow=True)
    async def ask_pace(connection: RoomConnection, request: msg.AskPace) -> out.Pace:
        by, race = connection.player(), connection.log.state
        if (parent := race.policy.parent) is None or parent.kind != attempts.PARENT:
            raise Refusal(ErrorCode.NOT_ALLOWED, "only a try in a trial has a pace to chase")
        async with trials.logs.open(parent.id) as trial:
            return out.Pace(request.id, await pace.runs(trial.state, by, race, connection.session.asker))


class TrialHandler:
    """One connection's stay at one trial."""

    def __init__(
        self, players: Players, trials: Trials, scorebook: Scorebook, session: Session, log: TrialLog
    ) -> None:
        self.log = log
        self._players, self._trials, self._scorebook, self.session = players, trials, scorebook, session

    def close(self) -> None:
        self._trials.logs.release(self.log)

    async def attempt(self, request: msg.Attempt) -> out.Created:
        player, address = self.session.require_player(), self.session.socket.address
        return out.Created(request.id, await self._scorebook.start(self.log, player, request.index, address))

    async def organise(self, request: _OrganisersRequest | msg.Invite) -> None:
        by = self.session.require_player().id
        require_organiser(await self.log.ask(None), by)
        act = await self._act(by, request)
        await self.log.before_folding([act])
        await self.log.ask(act)
        if isinstance(act, ev.Disqualified):
            # Due work would do this in a moment, but the organiser looks at the standings straight away.
            await self._scorebook.rank(self.log, act.player)

    async def _act(self, by: str, request: _OrganisersRequest | msg.Invite) -> ev.Act:
        match request:
            case msg.Extend():
                return ev.Extended(0, by, request.seconds)
            case msg.Cancel():
                return ev.Cancelled(0, by)
            case msg.Describe():
                await self._players.require_voice(by)
                return ev.Described(0, by, plain_lines(request.text))
            case msg.Invite():
                if request.invited:
                    await self._players.require_voice(by)
                return ev.Invited(0, by, await self._players.invitees(request.names), request.invited)
            case msg.Appoint():
                return ev.Appointed(0, by, await self._id(request.name), request.organiser)
            case msg.DisqualifyPlayer():
                player = await self._id(request.name)
                return ev.Disqualified(0, by, player, request.disqualified, plain(request.reason))
            case msg.GrantTry():
                if request.name is None:
                    return ev.GrantedToAll(0, by)
                player = await self._id(request.name)
                [entry] = await self._scorebook.entries(self.log.state.code, [player])
                return attempts.grant(self.log.state, by, player, entry, request.index)

    async def _id(self, name: str) -> str:
        [player] = await self._players.all_by_name([name])
        return player.id
