"""Taking each webhook through the announcements in order, each at least once."""

import secrets
from datetime import UTC, datetime

import msgspec
import structlog
from msgspec.structs import asdict, replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import Announcement, AnnouncementData, FinalPlace
from freecell_protocol.links import event_link
from freecell_server.features.events import index
from freecell_server.features.events.kinds import split
from freecell_server.features.events.service import Events
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.store import EMPTY, Commit, Entry, Head, Schedule

from . import discord, outbox
from .sending import PATIENCE_SECONDS, Failure, Sender
from .webhooks import JOB, Hook, Webhooks

log = structlog.get_logger()

_LEASE_MS = (PATIENCE_SECONDS + 1) * 1000
_FIRST_WAIT_MS, _LONGEST_WAIT_MS = 1000, 300_000
_TRIES_AT_A_BAD_MESSAGE = 5
_FAILURES_KEPT = 10
_PLACES = 64
_AFTER_A_LOST_TAIL = 10
"""How many announcements are sent again, since some may have taken the places of those that were lost."""


class Delivery:
    def __init__(self, node: Node, webhooks: Webhooks) -> None:
        self.failures = 0
        self._node, self._runtime, self._webhooks, self._sender = node, node.runtime, webhooks, Sender()
        node.runtime.due.handle(outbox.JOB, self._wake_all)
        node.runtime.due.handle(JOB, self._deliver_next)
        node.metrics.counter("webhook_failures", "Requests to webhooks that failed.", lambda: self.failures)

    async def test(self, name: str) -> str | None:
        """Gives why it failed, if it did."""
        hook, now = await self._webhooks.find(name), self._runtime.clock.wall()
        data = AnnouncementData(
            kind="tournament",
            phase="upcoming",
            public=True,
            code="",
            name="A test",
            description="",
            url=self._site,
        )
        test = Announcement(type="test", timestamp=_moment(now), data=data)
        failure = await self._send(hook, f"msg_{secrets.token_hex(12)}", test)
        return None if failure is None else failure.cause

    async def _wake_all(self, _: str) -> None:
        """This job is removed first, so that an announcement which comes meanwhile makes it due again."""
        now = self._runtime.clock.now()
        wakes = [Schedule(f"{JOB}:{each}", now) for each in await self._webhooks.ids()]
        await self._runtime.writer.commit(Commit([Schedule(outbox.JOB, None), *wakes]))

    async def _deliver_next(self, name: str) -> None:
        """Whatever it writes makes its job due again, when there may be more to do."""
        (hook, commit), now = await self._webhooks.begin(name), self._runtime.clock.now()
        if hook is None or now < hook.busy_until:
            commit.writes.append(Schedule(f"{JOB}:{name}", None if hook is None else hook.busy_until))
            await self._runtime.writer.commit(commit)
            return
        if (entry := await self._next(hook, commit)) is None:
            commit.writes.append(Schedule(f"{JOB}:{name}", None))
            await self._runtime.writer.commit(commit)
            return
        pending = msgspec.msgpack.decode(entry.data, type=outbox.Pending)
        announcement, failure = await self._announcement(pending, hook), None
        if announcement is not None:
            if not await self._webhooks.write(
                commit, replace(hook, busy_until=self._runtime.clock.now() + _LEASE_MS)
            ):
                return
            commit = Commit(versions=dict.fromkeys(commit.versions, commit.token))
            failure = await self._send(hook, pending.id, announcement)
        await self._webhooks.write(
            commit, self._after(hook, entry, failure, was_sent=announcement is not None)
        )

    async def _next(self, hook: Hook, commit: Commit) -> Entry | None:
        """If there is none, it guards the commit by that."""
        read, position = self._runtime.store.read_log, hook.cursor.position
        entries = await read(outbox.LOG, max(1, position), 2)
        if entries and entries[0].position > position:
            return entries[0]
        if (Head(*entries[0][:2]) if entries else EMPTY) != hook.cursor:
            position = min(position, (await self._webhooks.end()).position)
            entries = await read(outbox.LOG, max(1, position - _AFTER_A_LOST_TAIL), 1)
            if entries:
                return entries[0]
        if len(entries) < 2:
            commit.heads[outbox.LOG] = hook.cursor if entries else EMPTY
        return entries[1] if len(entries) > 1 else None

    def _after(self, hook: Hook, entry: Entry, failure: Failure | None, *, was_sent: bool) -> Hook:
        clock = self._runtime.clock
        if failure is not None:
            failures = ((clock.wall(), failure.cause), *hook.failures)[:_FAILURES_KEPT]
            refusals = hook.refusals + failure.is_about_the_message
            hook = replace(hook, tries=hook.tries + 1, refusals=refusals, failures=failures)
            if refusals < _TRIES_AT_A_BAD_MESSAGE:
                wait = min(_LONGEST_WAIT_MS, _FIRST_WAIT_MS * 2 ** min(20, hook.tries - 1))
                return replace(hook, busy_until=clock.now() + max(wait, int(failure.wait * 1000)))
        dropped = hook.dropped + max(0, entry.position - hook.cursor.position - 1) + (failure is not None)
        delivered_at = clock.wall() if was_sent and failure is None else hook.delivered_at
        done = Head(entry.position, entry.token)
        return replace(
            hook, cursor=done, busy_until=0, tries=0, refusals=0, dropped=dropped, delivered_at=delivered_at
        )

    async def _announcement(self, pending: outbox.Pending, hook: Hook) -> Announcement | None:
        """None if its event has since been unlisted or deleted."""
        kind, code = self._node.get(Events).event(pending.reference)
        try:
            summary, _, _, whole = await kind.read(code)
        except Refusal as refusal:
            if refusal.code != ErrorCode.NOT_FOUND:
                raise
            return None
        opened_at_once = pending.type == "trial.created" and summary.starts_at == pending.at
        if not summary.public or (opened_at_once and discord.is_discord(hook.url)):
            return None
        has_places = pending.type.endswith(("finished", "corrected", "closed")) and whole is None
        placings = (await kind.places(code))[:_PLACES] if has_places else ()
        players = {
            each.id: each.player
            for each in await self._node.get(Players).all_by_id([it.player for it in placings])
        }
        standings = [
            FinalPlace(place=it.place, player=players[it.player]) for it in placings if it.player in players
        ]
        first = [each.player.name for each in standings if each.place == 1]
        store = self._runtime.store
        followers = await index.summaries(store, await index.followers(store, whole or summary.reference))
        data = AnnouncementData(
            **asdict(summary),
            url=event_link(self._site, kind.kind, code),
            tournament=code if kind.kind == "tournament" else None,
            trial=code if kind.kind == "trial" else None,
            champion=first[0] if len(first) == 1 else None,
            standings=standings,
            knockout=whole and split(whole)[1],
            seasons=[each.code for each in followers if each.kind == "season" and each.public],
        )
        return Announcement(type=pending.type, timestamp=_moment(pending.at), data=data)

    async def _send(self, hook: Hook, message_id: str, announcement: Announcement) -> Failure | None:
        """An owner may reach only the public internet, unless the server is on their own machine alone."""
        config = self._node.config
        if config.webhooks == "off":
            return Failure("the operator has set --webhooks off")
        is_alone = self._node.gateway.addresses.is_private and not config.trusted_proxies
        is_allowed = config.private_webhooks == "on" or is_alone
        now = self._runtime.clock.wall()
        failure = await self._sender.send(
            hook, message_id, announcement, now, may_be_private=hook.from_option or is_allowed
        )
        if failure is not None:
            self.failures += 1
            log.warning("a webhook failed", webhook=hook.id, cause=failure.cause)
        return failure

    @property
    def _site(self) -> str:
        return self._node.gateway.addresses.for_links(None)


def _moment(ms: int) -> str:
    return datetime.fromtimestamp(ms / 1000, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
