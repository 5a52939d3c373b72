"""Carrying a void, or its undoing, to each of its races. It can stop and begin again at any point."""

from collections.abc import AsyncIterator

from freecell_protocol.community import Notice
from freecell_server.features.me.trials import recent_trials
from freecell_server.features.notices import service as notices
from freecell_server.features.results import ratings, records
from freecell_server.features.results.entries import WHOLE_RACE
from freecell_server.features.results.folds import Folds
from freecell_server.features.results.voids import Voids
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.trials.scorebook import Scorebook
from freecell_server.node import Node
from freecell_server.runtime.due import NoSuchLog
from freecell_server.store import Commit, Put, Rank, Unrank

from .log import ActLog, act_key
from .places import path_of
from .rules.acts import Act

_AT_A_TIME = 20
_LATEST = "voiding"
"""A record that every void rewrites, since one can move a race from a history to the voided ones while
another reads both."""


async def carry_out(node: Node, act: Act) -> None:
    """Until it finds nothing to write, and no other void has written meanwhile. It stops if it is undone."""
    before = None
    while before != (latest := await node.runtime.store.get([_LATEST])):
        before = latest
        await _go_through(node, act)


async def _go_through(node: Node, act: Act) -> None:
    voided = f"voided-by:{act.id}"
    culprit = None if act.undone else act.player or WHOLE_RACE
    async for races in _ranked(node, voided) if act.undone else _races_of(node, act):
        while True:
            latest, version = await node.get(ActLog).get(act.id)
            if latest.undone != act.undone:
                return
            commit = Commit(versions={act_key(act.id): version})
            rivals = await node.get(Voids).add(commit, races, act.id, culprit) - {act.player}
            if not commit.writes and not act.undone:
                break
            commit.writes.append(Put(_LATEST, b""))
            commit.writes += [Unrank(voided, race) if act.undone else Rank(voided, race, 0) for race in races]
            for rival in sorted(rivals if act.player else ()):
                notices.add(commit, rival, _notice(act, node.runtime.clock.wall()))
            if await node.runtime.writer.commit(commit):
                break


def _notice(act: Act, now: int) -> Notice:
    """It names nobody, since a notice outlives a renaming or an erasure."""
    if act.undone:
        text = (
            "A moderator has restored the results of someone you raced, so your races with them count again."
        )
    else:
        text = (
            "A moderator has voided the results of someone you raced. Your rating is worked out again "
            f"as if they had not been there, so you have back what you lost to them. The reason: {act.reason}"
        )
    return Notice(id=act.id, at=now, text=text, path=path_of(act.place))


async def _races_of(node: Node, act: Act) -> AsyncIterator[list[str]]:
    if (player := act.player) is None:
        yield [act.place[1]] if act.place else []
        return
    for trial in await recent_trials(node, player):
        [entry] = await node.get(Scorebook).entries(trial, [player])
        if entry is not None:
            yield [
                each.race for each in entry.attempts if each.ending or await _has_finished(node, each.race)
            ]
    await node.get(Folds).catch_up()
    # An erased player has no history, but still has the races that were rated.
    for key in records.voided_key, records.history_key, ratings.chain_key:
        low, seen = None, set[str]()
        while page := await node.runtime.store.ranking(key(player), low=low, limit=len(seen) + _AT_A_TIME):
            if not (races := [each.member for each in page if each.member not in seen]):
                break
            yield races
            low = page[-1].score
            seen = {each.member for each in page if each.score == low}


async def _has_finished(node: Node, race: str) -> bool:
    """A try is counted a moment after its room ends, or later if a node fails just then."""
    try:
        async with node.get(Rooms).logs.open(race) as room:
            return (await room.ask(None)).phase == "finished"
    except NoSuchLog:
        return False


async def _ranked(node: Node, key: str) -> AsyncIterator[list[str]]:
    """Its first members, for as long as the caller takes them out."""
    while page := await node.runtime.store.ranking(key, limit=_AT_A_TIME):
        yield [each.member for each in page]
