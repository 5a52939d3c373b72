"""The previews of a trial's link and of the daily deal's. They say nothing of deals, tries or standings."""

from freecell_protocol.links import trial_link
from freecell_server.node import Node
from freecell_server.transport.http import Request
from freecell_server.transport.previews import Preview

from .daily import DailyDeal
from .service import Trials

_PHASES = {
    "upcoming": "It has not opened yet.",
    "open": "Play whenever you like before it closes.",
    "closed": "It has closed.",
    "cancelled": "It was called off.",
}


def register(node: Node, trials: Trials, daily: DailyDeal) -> None:
    async def trial(request: Request, code: str) -> Preview:
        async with trials.logs.open_by_code(code) as log:
            t = await log.latest()
        deals = "one deal" if t.settings.deals == 1 else f"{t.settings.deals} deals"
        description = f"A FreeCell time trial of {deals}, the same for everyone. {_PHASES[t.phase]}"
        return Preview(t.settings.name, description, trial_link(request.site, t.code))

    async def today(request: Request) -> Preview:
        """It has no date, because chat apps keep a preview for longer than a day."""
        description = "One FreeCell deal a day, the same for everyone. How fast can you solve today's?"
        return Preview("The daily deal", description, f"{request.site}/daily")

    node.routes.previews.add("/trials/new", None)
    node.routes.previews.add("/trials/{code}", trial)
    node.routes.previews.add("/daily", today if daily.is_on else None)
