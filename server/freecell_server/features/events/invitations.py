"""Telling players that they are invited to an event, as far as they take invitations from its creator."""

from freecell_protocol.community import Notice
from freecell_protocol.links import event_link
from freecell_server.features.community.service import Community
from freecell_server.features.notices import service as notices
from freecell_server.features.online.preferences import PreferenceStore
from freecell_server.features.players.service import Found, Players
from freecell_server.features.results.records import meetings_key
from freecell_server.node import Node
from freecell_server.store import Commit, Expire, Rank

from . import index
from .service import Events

_MOST_TOLD = 4096
_TOLD_MS = 400 * 24 * 3600 * 1000
_AT_A_TIME = 20


def register(node: Node, events: Events) -> None:
    store, players = node.runtime.store, node.get(Players)

    async def takes(found: Found, by: str) -> bool:
        if by in found.stored.blocked or found.stored.erased or found.id == by:
            return False
        wanted = (await node.get(PreferenceStore).of(found.id)).invitations
        return wanted == "anyone" or (
            wanted == "rivals" and all(await store.get([meetings_key(by, found.id)]))
        )

    async def tell(job: str) -> None:
        """Each hears of an event once, so that nobody is pestered."""
        (kind, code), key = events.event(index.subject(job)), f"told:{index.subject(job)}"
        summary, [by, *_], _, _ = await kind.read(code)
        if await node.get(Community).why_unlisted(by):
            return
        told = {each.member for each in await store.ranking(key, limit=_MOST_TOLD)}
        new, now = [each for each in await kind.invited(code) if each not in told], node.runtime.clock.wall()
        text = f'You are invited to the {kind.kind} "{summary.name}".'
        notice = Notice(id=f"invited-{by}", at=now, text=text, path=event_link("", kind.kind, code))
        for first in range(0, len(new), _AT_A_TIME):
            commit = Commit()
            for found in await players.all_by_id(new[first : first + _AT_A_TIME]):
                commit.writes += [Rank(key, found.id, 0), Expire(key, _TOLD_MS)]
                if await takes(found, by):
                    await notices.add_in_turn(store, commit, found.id, notice)
            await node.runtime.writer.commit(commit)

    events.handle(index.INVITE_JOB, tell)
