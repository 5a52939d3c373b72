"""Each player's preferences, which follow them from device to device."""

import msgspec
from msgspec.structs import replace

from freecell_protocol.online import Preferences
from freecell_protocol.to_server import Prefer
from freecell_server.runtime.core import Runtime
from freecell_server.store import Commit, Put


def topic(player: str) -> str:
    """Woken when something changes that a player's open pages must hear of."""
    return f"online:{player}"


def preferences_key(player: str) -> str:
    return f"preferences:{player}"


class PreferenceStore:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    async def of(self, player: str) -> Preferences:
        return (await self._read(player))[0]

    async def change(self, player: str, request: Prefer) -> None:
        changes = {name: getattr(request, name) for name in Preferences.__struct_fields__}
        while True:
            old, version = await self._read(player)
            new = replace(old, **{name: value for name, value in changes.items() if value is not None})
            key = preferences_key(player)
            commit = Commit([Put(key, msgspec.msgpack.encode(new))], versions={key: version})
            commit.wakes.append(topic(player))
            if await self._runtime.writer.commit(commit):
                return

    async def _read(self, player: str) -> tuple[Preferences, bytes | None]:
        [found] = await self._runtime.store.get([preferences_key(player)])
        if found is None:
            return Preferences(), None
        return msgspec.msgpack.decode(found.value, type=Preferences), found.version
