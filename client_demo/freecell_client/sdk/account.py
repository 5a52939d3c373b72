"""Looking after your name: its password and devices, and whom you have blocked."""

from typing import TYPE_CHECKING, Any, cast

from freecell_protocol import community, to_client, to_server

from .arguments import checked_text

if TYPE_CHECKING:
    from .client import Client


class Account:
    """It is `Client.account`. Each method asks the server."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def read(self) -> community.Account:
        return await self._client._read("/api/me/account", community.Account, signed=True)

    async def export(self) -> dict[str, Any]:
        """All that the server keeps of you."""
        return await self._client._read("/api/me/export", dict[str, Any], signed=True)

    async def set_password(self, password: str | None, *, current: str = "") -> None:
        """None removes it."""
        await self._client._ask(
            to_server.SetPassword(password and checked_text(password), checked_text(current))
        )

    async def pairing(self) -> to_client.Pairing:
        """A code with which `Client.pair` signs in one more device, within ten minutes."""
        return cast(to_client.Pairing, await self._client._ask(to_server.AskPairing()))

    async def sign_out(self, device: str | None = None) -> None:
        """End the token of the device with this id, or with None this client's own."""
        await self._client._ask(to_server.SignOut(device))

    async def rename(self, name: str, *, password: str = "") -> None:
        await self._client._ask(to_server.ChangeName(checked_text(name), checked_text(password)))
        await self._client.connect()
        self._client._remember()

    async def delete(self, name: str, *, password: str = "") -> None:
        """Erase yourself for good. `name` is your own."""
        await self._client._ask(to_server.DeletePlayer(checked_text(name), checked_text(password)))

    async def block(self, player: str, *, blocked: bool = True) -> None:
        """`player` is an id."""
        await self._client._ask(to_server.Block(player, blocked))

    async def dismiss(self, notice: str) -> None:
        """`notice` is the id of one in `Client.me`."""
        await self._client._ask(to_server.Dismiss(notice))
