"""The trials in which a player may have tries that are in no history yet."""

from freecell_server.features.trials.daily import DailyDeal
from freecell_server.node import Node

from .index import events_key


async def recent_trials(node: Node, player: str) -> list[str]:
    """Those that they have a note of, and today's and yesterday's daily deal."""
    own = await node.runtime.store.ranking(events_key(player), descending=True)
    latest, _ = await node.get(DailyDeal).latest()
    codes = [each.member.removeprefix("trial:") for each in own if each.member.startswith("trial:")]
    return [*codes, *filter(None, [latest.code, latest.day.previous] if latest else [])]
