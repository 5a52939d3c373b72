"""The webhooks: a record for each, with its address, its cursor and how it has fared."""

import base64
import hashlib
import secrets
from urllib.parse import urlsplit

import msgspec
import structlog
from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.events import Webhook
from freecell_server.config import is_web_address
from freecell_server.node import Node
from freecell_server.store import EMPTY, Commit, Delete, Head, Put, Rank, Schedule, Unrank

from . import discord, outbox

log = structlog.get_logger()

INDEX, JOB = "webhooks", "webhook"

_MOST = 5


class Hook(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    url: str
    secret: str
    from_option: bool
    cursor: Head
    """The last announcement that it is done with."""
    busy_until: int = 0
    """A node is sending to it, or it failed and waits to be tried again."""
    tries: int = 0
    """That have failed, of the next announcement."""
    refusals: int = 0
    """Those of them that said the announcement itself was bad."""
    dropped: int = 0
    delivered_at: int | None = None
    failures: tuple[tuple[int, str], ...] = ()

    def behind(self, end: Head) -> int:
        """How many announcements up to `end` it is not done with."""
        return max(0, end.position - self.cursor.position)


_decode = msgspec.msgpack.Decoder(Hook).decode


class Webhooks:
    def __init__(self, node: Node) -> None:
        self._runtime, self._store, self._config = node.runtime, node.runtime.store, node.config

    async def ids(self) -> list[str]:
        return [each.member for each in await self._store.ranking(INDEX)]

    async def begin(self, hook: str) -> tuple[Hook | None, Commit]:
        """With a commit that it guards."""
        [found] = await self._store.get([_key(hook)])
        return found and _decode(found.value), Commit(versions={_key(hook): found.version if found else None})

    async def write(self, commit: Commit, hook: Hook) -> bool:
        now = self._runtime.clock.now()
        commit.writes += [Put(_key(hook.id), msgspec.msgpack.encode(hook)), Rank(INDEX, hook.id, 0)]
        commit.writes.append(Schedule(f"{JOB}:{hook.id}", max(now, hook.busy_until)))
        return await self._runtime.writer.commit(commit)

    async def end(self) -> Head:
        """Of the log of announcements."""
        entries = await self._store.read_log(outbox.LOG, limit=outbox.BACKLOG)
        return Head(entries[-1].position, entries[-1].token) if entries else EMPTY

    async def start(self) -> None:
        """Make the option's webhook as this node has it, and have those that are failing tried at once."""
        url = self._config.webhook_url
        if url is not None:
            await self._put(url, from_option=True)
        for each in await self.ids():
            hook, commit = await self.begin(each)
            if hook is not None and hook.from_option and hook.url != url:
                await self._delete(each)
                log.warning(
                    "removed the operator's webhook, as this node has another --webhook-url or none",
                    webhook=each,
                    unsent=hook.behind(await self.end()),
                )
            elif hook is not None and hook.tries:
                await self.write(commit, replace(hook, busy_until=0))

    async def add(self, url: str) -> str:
        if not is_web_address(url):
            raise Refusal(ErrorCode.MALFORMED, "a webhook's address begins with https:// or http://")
        if len(await self.ids()) >= _MOST:
            raise Refusal(ErrorCode.LIMIT, f"a server has at most {_MOST} webhooks")
        return await self._put(url, from_option=False)

    async def _put(self, url: str, *, from_option: bool) -> str:
        name = hashlib.sha256(url.encode()).hexdigest()[:16]
        while True:
            old, commit = await self.begin(name)
            made = "whsec_" + base64.b64encode(secrets.token_bytes(24)).decode()
            new = old or Hook(id=name, url=url, secret=made, from_option=False, cursor=await self.end())
            if from_option:
                new = replace(new, from_option=True, secret=self._config.webhook_secret or new.secret)
            if new == old or await self.write(commit, new):
                return name

    async def remove(self, name: str) -> None:
        if (await self.find(name)).from_option:
            raise Refusal(ErrorCode.NOT_ALLOWED, "the operator set that one with --webhook-url")
        await self._delete(name)

    async def find(self, name: str) -> Hook:
        if (hook := (await self.begin(name))[0]) is None:
            raise Refusal(ErrorCode.NOT_FOUND, "there is no such webhook")
        return hook

    async def _delete(self, name: str) -> None:
        await self._runtime.writer.commit(Commit([Delete(_key(name)), Unrank(INDEX, name)]))

    async def shown(self) -> list[Webhook]:
        end, stepped = await self.end(), self._runtime.clock.stepped
        hooks = [
            _decode(each.value) for each in await self._store.get([*map(_key, await self.ids())]) if each
        ]
        return [
            Webhook(
                id=hook.id,
                host=urlsplit(hook.url).hostname or "",
                discord=discord.is_discord(hook.url),
                secret=None if discord.is_discord(hook.url) else hook.secret,
                from_option=hook.from_option,
                waiting=min(outbox.BACKLOG, behind := hook.behind(end)),
                dropped=hook.dropped + max(0, behind - outbox.BACKLOG),
                delivered_at=hook.delivered_at,
                failures=list(hook.failures),
                retry_at=hook.busy_until + stepped if hook.tries else None,
            )
            for hook in hooks
        ]


def _key(hook: str) -> str:
    return f"webhook:{hook}"
