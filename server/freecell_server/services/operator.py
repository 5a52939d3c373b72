"""What an operator can do to a player, and how every node comes to hear of it."""

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.rooms import Player

from .players import Players, new_secret
from .results import Fold


class Operator:
    """Each act raises Refusal, or returns a line to show."""

    def __init__(self, players: Players, results: Fold, store: str) -> None:
        self._store = store
        self._players = players
        self._results = results

    async def ban(self, name: str) -> str:
        player = await self._find(name)
        await self._players.change(player.id, banned=True)
        await self._results.relist(player.id, listed=False)
        return f"{player.name} is banned"

    async def unban(self, name: str) -> str:
        player = await self._find(name)
        await self._players.change(player.id, banned=False)
        await self._results.relist(player.id, listed=True)
        return f"{player.name} can sign in again"

    async def rename(self, name: str, new_name: str) -> str:
        player = await self._find(name)
        await self._players.change(player.id, name=new_name)
        return f"{player.name} is now {new_name}"

    async def new_token(self, name: str) -> str:
        token = new_secret()
        await self._players.change((await self._find(name)).id, token=token)
        return token

    async def erase(self, name: str) -> str:
        player = await self._find(name)
        # The name goes last but one, so that an erasure which fails halfway can be run again.
        await self._results.forget(player.id)
        await self._players.change(player.id, erased=True)
        await self._results.forget(player.id)
        return f"{player.name} is erased"

    async def rebuild(self) -> str:
        count = await self._results.rebuild()
        return f"Rebuilt ratings, histories and best times from the results log ({count} entries)."

    async def _find(self, name: str) -> Player:
        if (player := await self._players.by_name(name)) is None:
            raise Refusal(ErrorCode.NOT_FOUND, f"there is no player named {name!r} in {self._store}")
        return player
