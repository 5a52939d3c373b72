"""The messages that create an event, and its chat."""

from msgspec.structs import replace

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.codec import unknown_settings
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.chat.event_chats import EventChats
from freecell_server.features.players.service import Players
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.tournaments.socket import TournamentHandler
from freecell_server.features.trials.socket import TrialHandler
from freecell_server.node import Node
from freecell_server.transport.session import Session

from .kinds import Blueprint, split
from .service import Events


def register(node: Node, events: Events) -> None:
    allowance, chats = node.get(Rooms).allowance, node.get(EventChats)

    @node.sockets.on(msg.CreateTournament, msg.CreateTrial, cost=30)
    async def create(session: Session, request: msg.CreateTournament | msg.CreateTrial) -> out.Created:
        blueprint = Blueprint(organisers=(session.require_player().id,))
        allowance.spend(session.socket.address)
        blueprint = replace(blueprint, invited=await node.get(Players).invitees(request.invited))
        if isinstance(request, msg.CreateTournament):
            blueprint = replace(blueprint, tournament=request.settings, roster=request.roster)
        else:
            blueprint = replace(blueprint, trial=request.settings)
        with session.guessing():
            created = await events.create(blueprint)
        return replace(
            created, id=request.id, ignored=unknown_settings(session.request_bytes, request.settings)
        )

    @node.sockets.on(msg.RunAgain, cost=30)
    async def run_again(session: Session, request: msg.RunAgain) -> out.Created:
        with session.guessing():
            blueprint = await events.copy_of(session.require_player().id, request.event)
        allowance.spend(session.socket.address)
        original = ":".join(split(request.event))
        return replace(
            await events.create(blueprint.starting(request.starts_at), original=original), id=request.id
        )

    @node.sockets.paths["tournaments"].on(msg.JoinChat, msg.Say)
    async def tournament_chat(handler: TournamentHandler, request: msg.JoinChat | msg.Say) -> None:
        t = handler.log.state
        await chats.take(handler.session, "tournament", t.code, request, barred=t.barred)

    @node.sockets.paths["trials"].on(msg.JoinChat, msg.Say)
    async def trial_chat(handler: TrialHandler, request: msg.JoinChat | msg.Say) -> None:
        if (t := handler.log.state).day is not None:
            raise Refusal(ErrorCode.NOT_ALLOWED, "the daily deal has no chat, which could give its deal away")
        await chats.take(handler.session, "trial", t.code, request, barred=t.disqualified)
