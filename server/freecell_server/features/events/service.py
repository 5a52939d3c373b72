"""Finding an event by its reference, and making one."""

from collections.abc import Awaitable, Callable, Sequence

from msgspec.structs import replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import plain_lines
from freecell_protocol.to_client import Created
from freecell_server.features.community.service import Community
from freecell_server.features.players.service import Players
from freecell_server.node import Node
from freecell_server.runtime.due import Guard
from freecell_server.store import Commit

from . import index
from .kinds import Blueprint, EventKind, Reading, Source, split

_MOST_FOLLOWERS = 16
"""Each change of an event's places is a job for every one of them."""


class Events:
    def __init__(self, node: Node, kinds: Sequence[EventKind]) -> None:
        self.kinds = {each.kind: each for each in kinds}
        self.sources: dict[str, Source] = dict(self.kinds)
        """Schedules and seasons add themselves."""
        self.on_copy: list[Callable[[Commit, str, str, str], None]] = []
        """Each is given the commit, the references of the original and of its copy, and who asked."""
        self._runtime, self._community = node.runtime, node.get(Community)
        self._players = node.get(Players)

    def handle(self, job: str, work: Callable[[str], Awaitable[None]]) -> None:
        """Register a due job, which has nothing left to do once its subject is gone."""

        async def handler(argument: str) -> Guard:
            try:
                await work(argument)
            except Refusal as refusal:
                if refusal.code != ErrorCode.NOT_FOUND:
                    raise
            return {}

        self._runtime.due.handle(job, handler)

    def source(self, reference: str) -> tuple[Source, str]:
        """With its code. Raises Refusal."""
        kind, code = split(reference)
        if kind not in self.sources:
            raise Refusal(ErrorCode.MALFORMED, f"a reference begins with one of {', '.join(self.sources)}")
        return self.sources[kind], code

    def event(self, reference: str) -> tuple[EventKind, str]:
        """Likewise, for a tournament or a trial."""
        kind, code = split(reference)
        if kind not in self.kinds:
            raise Refusal(ErrorCode.MALFORMED, f"an event's reference begins with {' or '.join(self.kinds)}")
        return self.kinds[kind], code

    async def read(self, reference: str) -> Reading:
        source, code = self.source(reference)
        return await source.read(code)

    async def own(self, by: str, reference: str) -> Reading:
        """Raises a Refusal unless `by` organises it. A moderator may use any, such as a daily deal."""
        reading = await self.read(reference)
        if by not in reading.organisers and not (await self._community.read()).moderates(by):
            raise Refusal(
                ErrorCode.NOT_ORGANISER, f"only an organiser of that {reading.summary.kind} can use it so"
            )
        return reading

    async def copy_of(self, by: str, reference: str) -> Blueprint:
        """Raises Refusal."""
        kind, code = self.event(reference)
        if by not in (await kind.read(code)).organisers:
            raise Refusal(ErrorCode.NOT_ORGANISER, f"only an organiser of that {kind.kind} can run it again")
        return (await kind.blueprint(code)).led_by(by)

    async def permitted(self, blueprint: Blueprint) -> tuple[Blueprint, str | None]:
        """As its creator may have it, with a warning if that is unlisted. Raises Refusal."""
        by, settings = blueprint.organisers[0], blueprint.settings
        warning = await self._community.why_unlisted(by) if settings.public else None
        blueprint = blueprint.changed(
            public=settings.public and not warning, description=plain_lines(settings.description)
        )
        if settings.qualify_from is not None:
            source = await self.own(by, settings.qualify_from)
            if source.summary.kind == "schedule" or source.summary.phase == "cancelled":
                raise Refusal(
                    ErrorCode.NOT_ALLOWED, f"that {source.summary.kind} has no places to qualify by"
                )
            await self._players.require_voice(by)
            await self.require_room_to_follow(reference := source.whole or source.summary.reference)
            blueprint = blueprint.changed(qualify_from=reference, open=False)
        return blueprint, warning

    async def require_room_to_follow(self, reference: str) -> None:
        if len(await index.followers(self._runtime.store, reference)) >= _MOST_FOLLOWERS:
            raise Refusal(
                ErrorCode.LIMIT,
                f"at most {_MOST_FOLLOWERS} seasons and later stages can follow one {split(reference)[0]}",
            )

    async def create(self, wanted: Blueprint, *, original: str | None = None) -> Created:
        """Raises Refusal, and has then created nothing."""
        blueprint, warning = await self.permitted(wanted)
        while True:
            created = self.kinds[blueprint.kind].add(commit := Commit(), blueprint)
            if original is not None:
                self.copied(commit, original, f"{blueprint.kind}:{created.code}", blueprint.organisers[0])
            if await self._runtime.writer.commit(commit):
                return replace(created, warning=warning)

    def copied(self, commit: Commit, original: str, copy: str, by: str) -> None:
        for tell in self.on_copy:
            tell(commit, original, copy, by)
