import pytest

from freecell_client import Refusal
from freecell_client.sdk.address import Address
from freecell_client.sdk.wire import Wire
from freecell_protocol import to_server
from tests.support.workbooks import workbook


@pytest.mark.config(max_name_length=4)
async def test_anyone_can_have_a_roster_read_under_the_servers_own_limit(server):
    wire = await Wire.open(Address.parse(server.url), "/ws", lambda _: None)
    try:
        await wire.request(to_server.Hello())
        answer = await wire.request(to_server.ReadRoster("Seed;Name\n2;Zoë\n1;Wren".encode("utf-16")))
        assert answer.names == ["Wren", "Zoë"]
        with pytest.raises(Refusal, match=r"row 2: .* at most 4") as refusal:
            await wire.request(to_server.ReadRoster(b"Wren\nHeron"))
        assert refusal.value.code == "bad_roster"
    finally:
        await wire.close()


async def test_a_client_that_asks_is_given_the_columns_to_choose_from(server):
    data = workbook([["Who", "E-mail", "Order"], ["Rook", "rook@example.org", 2], ["Wren", "", 1]])
    wire = await Wire.open(Address.parse(server.url), "/ws", lambda _: None)
    try:
        await wire.request(to_server.Hello())
        with pytest.raises(Refusal, match="choose the name column from 'Who', 'Order'"):
            await wire.request(to_server.ReadRoster(data))
        asked = await wire.request(to_server.ReadRoster(data, ask=True))
        assert (asked.names, [each.title for each in asked.columns]) == ([], ["Who", "Order"])
        chosen = await wire.request(to_server.ReadRoster(data, name_column="Who", seed_column="Order"))
        assert (chosen.names, chosen.name_column, chosen.seed_column) == (["Wren", "Rook"], "Who", "Order")
    finally:
        await wire.close()
