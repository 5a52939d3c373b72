import re

import pytest

from freecell_protocol.codec import decode_to_server
from freecell_server import Config, serve
from freecell_server.transport.limits import PLAIN_COST
from tests.compatibility.surface_http import api_routes
from tests.generated_docs import PARTS, ROOT, pages, refreshed


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_generated_parts_are_current(page):
    assert page.read_text() == refreshed(page), "run `make docs`"


def test_every_generated_part_is_on_a_page():
    text = "".join(page.read_text() for page in pages())
    assert [name for name in PARTS if f"<!-- generated: {name} -->" not in text] == []


@pytest.mark.parametrize("page", pages(), ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


def _documented_charges():
    rows = [
        line.split("|") for line in (ROOT / "docs/limits.md").read_text().splitlines() if line[:3] == "| `"
    ]
    return {name: float(row[2].strip() or 0) for row in rows for name in re.findall("`(.+?)`", row[1])}


async def test_the_page_of_limits_gives_each_message_and_route_its_charge(tmp_path):
    async with serve(Config(port=0, data_dir=tmp_path)) as server:
        sockets, routes = server._node.sockets, api_routes(server._node)
    charges = {"hello": PLAIN_COST, "ping": 0, "act": 0}
    for messages in sockets, *sockets.paths.values():
        charges |= {kind.__struct_config__.tag: each.cost for kind, each in messages.registered.items()}
    assert charges.keys() == decode_to_server.types.keys()
    for path, cost in routes.items():
        charges[re.sub("RACE|TOURNAMENT|TRIAL|SCHEDULE|SEASON|PLAYER", "ID", path).replace("DEAL", "N")] = (
            cost
        )
    assert _documented_charges() == charges | {"/healthz": 0.5, "/readyz": 0.5, "/metrics": 3}
