"""The QR codes on claim slips."""

import re

import pytest
import segno
from playwright.async_api import expect

from freecell_protocol.codec import decode_to_server
from tests.web.organising import BIRDS, organised

pytestmark = pytest.mark.asyncio(loop_scope="session")

# As the real one does, but with no dialog.
_PRINT = "() => { window.print = () => { dispatchEvent(new Event('beforeprint')) } }"


def codes_of(link):
    """The dark squares of each code that holds this link. An encoder may choose any of eight masks."""
    matrices = (segno.make_qr(link, mask=mask).matrix for mask in range(8))
    return [{(x, y) for y, row in enumerate(rows) for x, dark in enumerate(row) if dark} for rows in matrices]


@pytest.mark.parametrize("by_key", [False, True])
async def test_a_slip_has_the_code_of_its_link_which_is_fetched_only_to_print(visit, club, by_key):
    tournament = await organised(club, BIRDS[:3])
    swift, sent = await visit(None, "Swift"), []
    swift.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    await swift.open(f"/t/{tournament.code}")
    await swift.page.evaluate(_PRINT)
    await swift.press("Claim links")
    await swift.sees("Give each player their own link")
    assert [each.qr_site for each in map(decode_to_server, sent) if hasattr(each, "qr_site")] == [None]

    await (swift.page.keyboard.press("Control+p") if by_key else swift.press("Print"))
    await expect(swift.page.locator(".slips svg")).to_have_count(3)
    slips = await swift.page.locator(".slips > div").all()
    for slip, claim in zip(slips, await tournament.claims(), strict=True):
        link = f"{swift.url}/t/{tournament.code}#claim={claim.key}"
        assert await slip.locator("small").text_content() == link
        path = await slip.locator("path").get_attribute("d")
        assert {(int(x), int(y)) for x, y in re.findall(r"M(\d+) (\d+)", path)} in codes_of(link)
    await swift.press("Close")
    await expect(swift.page.locator(".slips")).to_have_count(0)
