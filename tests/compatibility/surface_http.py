"""The HTTP part of the surface: the routes that a running server answers, and its metrics."""

import re
from pathlib import Path

import freecell_client
from freecell_server import Config, serve
from freecell_server.features.site.imports import page_modules
from tests.support.racing import Club
from tests.support.raw import http

_NUMBERS = ("offset", "limit", "past", "index")


def _kind_of_code(path):
    return path.partition("/{code}")[0].rpartition("/")[2].removesuffix("s").upper()


def api_routes(node):
    """By path, the charge of each route that is registered under /api."""
    return {
        path.format(code=_kind_of_code(path), name="NAME", deal="DEAL", player="PLAYER"): cost
        for path, (_, cost) in node.routes.handlers.items()
        if path.startswith("/api/") and ":path" not in path
    }


def _pages():
    """From the browser client's router."""
    router = (Path(freecell_client.__file__).parent / "web/app.js").read_text()
    return [re.sub(r":\w+", "*", route) for route in page_modules(router)]


async def http_surface(folder: Path) -> list[str]:
    lines = []
    async with (
        serve(Config(port=0, data_dir=folder, analysis_processes=0, backup_dir=folder / "backups")) as server,
        Club(server.url) as club,
    ):
        [room] = await club.race("Wren")
        await room.forfeit()
        tournament = await club.clients["Wren"].create_tournament()
        trial = await club.clients["Wren"].create_trial()
        examples = {"RACE": room.code, "TOURNAMENT": tournament.code, "TRIAL": trial.code}
        examples |= {"NAME": "Wren", "DEAL": "1"}

        # Some of these answer only a player or a moderator.
        lines += [f"{route} is a route" for route in api_routes(server._node)]
        for route in ("/healthz", "/readyz", "/metrics", *api_routes(server._node), *_pages()):
            path = "/".join(examples.get(word, word) for word in route.split("/"))
            if (await http(server.url, path))[0] == 200:
                lines.append(f"GET {route}")
            for name in _NUMBERS if route.startswith("/api/") else ():
                if (await http(server.url, f"{path}?{name}=x"))[0] == 400:
                    lines.append(f"GET {route} takes {name}")

        metrics = (await http(server.url, "/metrics"))[2].decode()
    # The library adds the times of creation, and an operator can turn them off.
    found = re.findall(r"^# TYPE (freecell_\w+)(?<!_created) (\w+)$", metrics, re.M)
    return [*lines, *(f"metric {name} is a {kind}" for name, kind in found)]
