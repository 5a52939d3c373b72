import re

import pytest

from freecell_protocol import to_server
from freecell_server.gateway import costs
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


def test_the_page_of_limits_gives_each_message_its_charge():
    free = {"act": 0, "ping": 0}
    charges = {
        kind.__struct_config__.tag: costs.MESSAGES.get(kind, costs.PLAIN)
        for kind in to_server.Request.__subclasses__()
    }
    assert {name: ms for name, ms in _documented_charges().items() if name[0] != "/"} == charges | free


def test_the_page_of_limits_gives_each_route_its_charge():
    routes = [re.sub("RACE|TOURNAMENT", "ID", route).replace("DEAL", "N") for route in api_routes()]
    charges = {route: costs.of_path(route.split("/")[1:]) for route in routes}
    assert {name: ms for name, ms in _documented_charges().items() if name.startswith("/api")} == charges
