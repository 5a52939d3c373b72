"""The commands that change a tournament's roster: `add` and `reseed`."""

from typing import Annotated

import typer

from freecell_protocol.files.contacts import given_name
from freecell_protocol.text import name_key

from ...sdk.address import DEFAULT_URL
from ...sdk.tournament import Tournament
from ..arguments import Name
from ..online import AsJson, Url, run
from ..output import fail
from .acting import act, attending, claim_links, pointing_to_links, print_links
from .arguments import Code, entrant_named
from .roster_file import Encoding, NameColumn, Roster, SeedColumn, read_roster_file

Names = Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Names, best seed first.")]


def _names(
    names: list[str] | None,
    roster: str | None,
    name_column: str | None,
    seed_column: str | None,
    encoding: str | None,
) -> list[str]:
    if bool(names) == (roster is not None):
        fail("give either names or --roster FILE", 2)
    return read_roster_file(roster, name_column, seed_column, encoding).names or names or []


def add(
    code: Code,
    names: Names = None,
    roster: Roster = None,
    name_column: NameColumn = None,
    seed_column: SeedColumn = None,
    encoding: Encoding = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Add names to the roster, and print their claim links."""
    added = _names(names, roster, name_column, seed_column, encoding)

    async def work() -> None:
        async with attending(code, url, name) as (client, t):
            site = await client.share_url()
            await t.add_entrants(added)
            keys = {name_key(given_name(each)) for each in added}
            with pointing_to_links(client.url, t.code, "the names were added"):
                claims = [each for each in await t.claims() if name_key(each.name) in keys]
            print_links(claim_links(site, t.code, claims), as_json)

    run(work())


def reseed(
    code: Code,
    names: Names = None,
    roster: Roster = None,
    name_column: NameColumn = None,
    seed_column: SeedColumn = None,
    encoding: Encoding = None,
    url: Url = DEFAULT_URL,
    name: Name = None,
    as_json: AsJson = False,
) -> None:
    """Make these the top seeds. The others follow in their present order."""
    top = _names(names, roster, name_column, seed_column, encoding)

    async def deed(t: Tournament) -> str:
        await t.reseed([entrant_named(t.info, each).entrant for each in top])
        return "Seeds: " + ", ".join(f"{each.seed} {each.name}" for each in t.info.standings)

    act(code, url, name, as_json, deed)
