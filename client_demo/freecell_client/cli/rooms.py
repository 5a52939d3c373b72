"""`freecell-race rooms`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import cast

from freecell_protocol.rooms import Listing

from ..sdk.address import DEFAULT_URL
from ..sdk.client import Client
from .online import AsJson, Url, run
from .output import print_records, print_table


def rooms(url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """List the public rooms that are open or racing."""
    listings = run(_listings(url))
    if as_json:
        print_records(listings)
    elif listings:
        rows = [
            (
                each.code,
                each.phase,
                f"{each.racers}/{each.settings.size}",
                each.settings.deal or "random",
                each.host or "",
            )
            for each in listings
        ]
        print_table(("Code", "State", "Seats", "Deal", "Host"), rows)
    else:
        print("No public rooms. Open one with `freecell-race play`.")


async def _listings(url: str) -> list[Listing]:
    updates = cast(AsyncGenerator[list[Listing], None], Client(url, patience=0).rooms())
    async with aclosing(updates):
        return await anext(updates)
