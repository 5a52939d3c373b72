"""What a player can read of their own name."""

from collections.abc import AsyncGenerator
from typing import Any

from freecell_protocol.community import Account, Device
from freecell_server.features.players.service import Found, Players, token_of
from freecell_server.features.players.stored import hash_secret, in_force
from freecell_server.node import Node
from freecell_server.transport.http import JSON, Request, streamed
from freecell_server.transport.routes import About

from .export import PAGE_COST, Export


def register(node: Node, export: Export) -> None:
    players = node.get(Players)
    node.routes.pages |= {"pair", "sign-in"}

    async def account_of(found: Found, request: Request) -> Account:
        stored, own = found.stored, hash_secret(token_of(request))
        return Account(
            player=found.player,
            has_password=stored.password_hash is not None,
            devices=[
                Device(
                    id=it.id,
                    label=it.label,
                    added_at=it.added_at,
                    used_at=it.used_at,
                    current=it.token_hash == own,
                )
                for it in stored.devices
            ],
            blocked=[each.player for each in await players.all_by_id(stored.blocked)],
            muted=in_force(stored.mute, node.runtime.clock.wall()),
        )

    @node.routes.get("/api/me/account", About("Your devices and blocks.", Account, token="needed"))
    async def account(request: Request) -> Account:
        return await account_of(await players.reader(request), request)

    @node.routes.get(
        "/api/me/export", About("All that is kept of you.", dict[str, Any], token="needed"), cost=PAGE_COST
    )
    @streamed(JSON)
    async def everything(request: Request) -> AsyncGenerator[bytes]:
        found = await players.reader(request)
        async with request.share.long_answers:
            async for piece in export.pieces(found, await account_of(found, request), request.share):
                yield piece
