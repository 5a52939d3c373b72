"""A link that one part of the product writes opens in the others."""

import pytest
from playwright.async_api import expect

from freecell_client import Client
from freecell_client.links import read_link, read_pairing
from freecell_protocol.links import private_link
from tests.support.commands import freecell_server

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_an_identity_goes_from_the_operator_to_a_browser_and_on_to_a_terminal(
    visit, club, process, tmp_path
):
    club.url = process.url
    wren = await club.player("Wren")
    link = (await freecell_server("link", "Wren", "--data-dir", tmp_path / "process")).out.strip()
    assert link == private_link(process.url, read_link(link).token)

    visitor = await visit(link.removeprefix(process.url), "Heron")
    await visitor.press("Switch player")
    await expect(visitor.page.get_by_role("link", name="Your profile, Wren")).to_be_visible()
    await visitor.open("/me")
    await visitor.press("Add a device")
    shown = await visitor.page.get_by_label("Pairing link", exact=True).input_value()
    terminal = Client(process.url)
    await terminal.pair(read_pairing(shown)[0])
    async with terminal:
        assert terminal.player == wren.player
    await visitor.page.close()
