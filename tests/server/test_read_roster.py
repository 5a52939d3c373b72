import pytest

from freecell_client import Refusal
from freecell_client.sdk.address import Address
from freecell_client.sdk.wire import Wire
from freecell_protocol import to_server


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
