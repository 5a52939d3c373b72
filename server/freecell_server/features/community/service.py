"""The one record that holds the owner's settings and everyone's roles."""

from collections.abc import Callable

import msgspec
from msgspec.structs import replace

from freecell_protocol.community import CommunitySettings, Role
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.features.players.service import Players
from freecell_server.features.players.stored import in_force
from freecell_server.runtime.core import Runtime
from freecell_server.runtime.tasks import Refresher
from freecell_server.store import Commit, Put

_KEY = "community"


class StoredCommunity(msgspec.Struct, frozen=True):
    settings: CommunitySettings = msgspec.field(default_factory=CommunitySettings)
    roles: dict[str, Role] = {}
    """By player."""

    def role(self, player: str | None) -> Role:
        return self.roles.get(player or "", "player")

    def moderates(self, player: str | None) -> bool:
        return self.role(player) in ("moderator", "owner")

    def require_moderator(self, player: str) -> None:
        if not self.moderates(player):
            raise Refusal(ErrorCode.NOT_MODERATOR, "only a moderator can do that")

    def require_owner(self, player: str) -> None:
        if self.role(player) != "owner":
            raise Refusal(ErrorCode.NOT_MODERATOR, "only the owner can do that")


class Community:
    def __init__(self, runtime: Runtime, players: Players) -> None:
        self.shown = CommunitySettings()
        """As this node last heard, for a page. Whatever decides something reads the store."""
        self._runtime, self._players = runtime, players

    async def follow(self) -> None:
        await self._refresh()
        self._runtime.wakes.listen(_KEY, Refresher(self._runtime.tasks, self._refresh, pause=0.1).poke)

    async def _refresh(self) -> None:
        self.shown = (await self.read()).settings

    async def read(self) -> StoredCommunity:
        return (await self._read())[0]

    async def change(self, edit: Callable[[StoredCommunity], StoredCommunity], along: Commit) -> None:
        """With the writes of `along`. Raises what `edit` does."""
        while True:
            old, version = await self._read()
            writes = [*along.writes, Put(_KEY, msgspec.msgpack.encode(new := edit(old)))]
            if await self._runtime.writer.commit(Commit(writes, {}, {_KEY: version}, [*along.wakes, _KEY])):
                self.shown = new.settings
                return

    async def forget(self, player: str) -> None:
        """Their role."""

        def edit(stored: StoredCommunity) -> StoredCommunity:
            return replace(stored, roles={each: it for each, it in stored.roles.items() if each != player})

        if player in (await self.read()).roles:
            await self.change(edit, Commit())

    async def is_serving(self, player: str) -> bool:
        """Whether they can moderate now. The links that they have made work only while they can."""
        stored = (await self._players.by_id(player)).stored
        is_gone = stored.erased or in_force(stored.ban, self._runtime.clock.wall())
        return not is_gone and (await self.read()).moderates(player)

    async def require_may_list(self, player: str) -> None:
        """Raises a Refusal unless they may put an event on the public lists."""
        stored = await self.read()
        if stored.settings.listed_by == "trusted" and stored.role(player) == "player":
            raise Refusal(ErrorCode.NOT_ALLOWED, "only players whom the owner trusts can list an event here")
        await self._players.require_voice(player)

    async def why_unlisted(self, player: str) -> str | None:
        """A warning for someone who may not."""
        try:
            await self.require_may_list(player)
        except Refusal as refusal:
            if refusal.code not in (ErrorCode.NOT_ALLOWED, ErrorCode.MUTED):
                raise
            return f"it is unlisted, so share its link: {refusal}"
        return None

    async def _read(self) -> tuple[StoredCommunity, bytes | None]:
        [found] = await self._runtime.store.get([_KEY])
        if found is None:
            return StoredCommunity(), None
        return msgspec.msgpack.decode(found.value, type=StoredCommunity), found.version
