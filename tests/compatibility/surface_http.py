"""The HTTP part of the surface: the routes that a running server answers, and its metrics."""

import ast
import inspect
import itertools
import re
from pathlib import Path

import freecell_client
from freecell_server import Config, serve
from freecell_server.gateway import api
from tests.support.racing import Club
from tests.support.raw import http

_AFTER = {
    "races": "RACE",
    "tournaments": "TOURNAMENT",
    "players": "NAME",
    "deals": "DEAL",
}
"""What a route of the API takes after each of these words."""
_NUMBERS = ("offset", "limit", "past")


def _words(pattern, before):
    match pattern:
        case ast.MatchValue():
            return [pattern.value.value]
        case ast.MatchOr():
            return [word for each in pattern.patterns for word in _words(each, before)]
        case ast.MatchAs(pattern=None):
            return [_AFTER[before.value.value]]
    return _words(pattern.pattern, before)


def api_routes():
    """From the cases that the API matches a path against."""
    for node in ast.walk(ast.parse(inspect.getsource(api))):
        if isinstance(node, ast.MatchSequence):
            choices = map(_words, node.patterns, [None, *node.patterns])
            yield from ("/".join(("/api", *words)) for words in itertools.product(*choices))


def _pages():
    """From the browser client's router."""
    router = (Path(freecell_client.__file__).parent / "web/app.js").read_text()
    return [re.sub(r":\w+", "*", route) for route in re.findall(r'^ +"(/[^"]*)": \w+,$', router, re.M)]


async def http_surface(folder: Path) -> list[str]:
    lines = []
    async with (
        serve(Config(port=0, data_dir=folder, analysis_processes=0)) as server,
        Club(server.url) as club,
    ):
        [room] = await club.race("Wren")
        await room.forfeit()
        tournament = await club.clients["Wren"].create_tournament()
        examples = {"RACE": room.code, "TOURNAMENT": tournament.code, "NAME": "Wren", "DEAL": "1"}

        for route in ("/healthz", "/readyz", "/metrics", *api_routes(), *_pages()):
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
