"""`freecell-race rooms`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import cast

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from freecell_protocol.rooms import Listing
from freecell_protocol.text import plain

from ..sdk.address import DEFAULT_URL
from ..sdk.client import Client
from .online import AsJson, Url, run
from .output import print_json


def rooms(url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """List the public rooms that are open or racing."""
    listings = run(_listings(url))
    if as_json:
        for listing in listings:
            print_json(msgspec.to_builtins(listing))
    elif listings:
        Console(highlight=False).print(_table(listings))
    else:
        print("No public rooms. Open one with `freecell-race play`.")


async def _listings(url: str) -> list[Listing]:
    updates = cast(AsyncGenerator[list[Listing], None], Client(url, patience=0).rooms())
    async with aclosing(updates):
        return await anext(updates)


def _table(listings: list[Listing]) -> Table:
    table = Table("Code", "State", "Seats", "Deal", "Host", box=None, pad_edge=False)
    for listing in listings:
        table.add_row(
            Text(plain(listing.code)),
            listing.phase,
            f"{listing.racers}/{listing.settings.size}",
            str(listing.settings.deal or "random"),
            Text(plain(listing.host or "")),
        )
    return table
