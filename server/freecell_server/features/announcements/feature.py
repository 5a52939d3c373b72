"""Announcing listed events to the owner's webhooks.

An announcement joins one capped log in the commit of its cause, so it is there exactly once. Each webhook has
a cursor in that log and a due job of its own, so one that is dead holds up nothing else.
"""

from freecell_protocol import to_client as out
from freecell_protocol import to_server as msg
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import WebhookPage
from freecell_server.features.community.service import Community
from freecell_server.features.players.service import Players
from freecell_server.features.tournaments.service import Tournaments
from freecell_server.features.trials.service import Trials
from freecell_server.node import Feature, Node
from freecell_server.transport.http import Request
from freecell_server.transport.limits import Allowance
from freecell_server.transport.routes import About
from freecell_server.transport.session import Session

from . import outbox
from .delivery import Delivery
from .webhooks import INDEX, Webhooks

_CHANGES = 120


def install(node: Node) -> None:
    node.get(Tournaments).logs.on_event.append(outbox.of_tournament)
    node.get(Trials).logs.on_event.append(outbox.of_trial)
    webhooks = Webhooks(node)
    delivery = Delivery(node, webhooks)
    node.on_start.append(webhooks.start)
    changes = Allowance("changes and tests of webhooks an hour", _CHANGES)

    @node.sockets.on(msg.AddWebhook, msg.RemoveWebhook, msg.TryWebhook, cost=5)
    async def manage(
        session: Session, request: msg.AddWebhook | msg.RemoveWebhook | msg.TryWebhook
    ) -> out.Created | None:
        by = session.require_player().id
        (await node.get(Community).read()).require_owner(by)
        changes.spend(by)
        if isinstance(request, msg.AddWebhook):
            return out.Created(request.id, await webhooks.add(request.url.strip()))
        if isinstance(request, msg.RemoveWebhook):
            await webhooks.remove(request.webhook)
        elif (failure := await delivery.test(request.webhook)) is not None:
            raise Refusal(ErrorCode.NOT_ALLOWED, f"the test was not delivered: {failure}")
        return None

    @node.routes.get(
        "/api/webhooks", About("The webhooks and their failures, for the owner.", WebhookPage, token="needed")
    )
    async def listed(request: Request) -> WebhookPage:
        (await node.get(Community).read()).require_owner((await node.get(Players).reader(request)).id)
        return WebhookPage(webhooks=await webhooks.shown())


FEATURE = Feature(install, idle_keys=(outbox.LOG, outbox.JOB, INDEX, "webhook:"))
