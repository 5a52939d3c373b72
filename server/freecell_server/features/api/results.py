"""Walking the results log for a reader who keeps a cursor, and showing only what is public."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.reports import FinishedRace, ResultPage
from freecell_server.features.events import index
from freecell_server.features.players.service import Players
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.entries import LOG, Outcome, Result, decode_entry, outcome_key
from freecell_server.features.results.folds import Folds
from freecell_server.features.trials.daily import CODES as DAILY_CODES
from freecell_server.node import Node

_AT_A_TIME, _MOST_READ, _MOST_RACERS = 25, 2000, 2000
_AFTER_A_LOST_TAIL = 200
"""How far a cursor goes back if the store has lost its entry, since others may have taken those places."""


async def results_after(node: Node, cursor: str, limit: int) -> ResultPage:
    """It goes only as far as the log is folded, since a race is shown as it counts."""
    store, end = node.runtime.store, await node.get(Folds).folded()
    position, found, racers = await _position(node, cursor, end), list[FinishedRace](), 0
    last = min(end, position + _MOST_READ)
    while position < last and len(found) < limit and racers < _MOST_RACERS:
        entries = await store.read_log(
            LOG, position + 1, min(_AT_A_TIME, limit - len(found), last - position)
        )
        if not entries:
            break
        keys = [outcome_key(decode_entry(entry.data).race) for entry in entries]
        outcomes = zip(entries, await Batch(store).get_all(keys, Outcome), strict=True)
        # A ruling that precedes its result is left out, since that result may still have been sealed.
        some = await _shown(
            node, [each for entry, each in outcomes if each and 0 < each.position <= entry.position]
        )
        found, racers = found + some, racers + sum(len(each.standings) for each in some)
        position, cursor = entries[-1].position, f"{entries[-1].position}-{entries[-1].token.hex()}"
    return ResultPage(results=found, cursor=cursor or "0", more=position < end)


async def _position(node: Node, cursor: str, end: int) -> int:
    if cursor in ("", "0"):
        return 0
    if (match := re.fullmatch(r"([1-9][0-9]{0,14})-([0-9a-f]{0,32})", cursor)) is None:
        raise Refusal(ErrorCode.MALFORMED, "after must be the cursor of an earlier answer")
    entries = await node.runtime.store.read_log(LOG, position := int(match[1]), 1)
    is_there = bool(entries) and entries[0].token.hex() == match[2]
    return position if is_there else max(0, min(position, end) - _AFTER_A_LOST_TAIL)


async def _shown(node: Node, outcomes: Sequence[Outcome]) -> list[FinishedRace]:
    results = [(each, each.result) for each in outcomes if each.result is not None]
    events = await index.summaries(node.runtime.store, [event for _, it in results if (event := _event(it))])
    listed = {each.reference for each in events if each.public}
    results = [
        (each, it) for each, it in results if it.settings.public or _event(it) in listed or _is_daily(it)
    ]
    names = await node.get(Players).names({player for _, it in results for player in it.players})
    return [
        FinishedRace(
            race=result.race,
            deal=result.deal,
            ended_at=result.ended_at,
            unrated=result.unrated,
            tournament=result.tournament,
            trial=result.trial,
            ruling=outcome.ruling,
            standings=[
                replace(racer, name=racer.name or names.get(racer.player, ""))
                for racer in sorted(outcome.standings, key=lambda racer: racer.place or 0)
            ],
        )
        for outcome, result in results
    ]


def _event(result: Result) -> str | None:
    return (
        f"tournament:{result.tournament}" if result.tournament else result.trial and f"trial:{result.trial}"
    )


def _is_daily(result: Result) -> bool:
    return result.trial is not None and result.trial.startswith(DAILY_CODES)
