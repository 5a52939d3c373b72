"""Records the fixtures: `python -m tests.compatibility.record NUMBER`. It replaces no file."""

import asyncio
import json
import socket
import sys
import tempfile
from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path

import msgpack
from websockets.asyncio.client import ClientConnection, connect

from freecell_client import TournamentSettings
from freecell_server import Config, serve
from freecell_server.backup import backup
from tests.compatibility.community import build_community
from tests.compatibility.surface import surface
from tests.support.evening import TOKENS, hold_evening, play_game
from tests.support.racing import PATIENCE_S, Club, solution

FIXTURES = Path(__file__).parents[1] / "fixtures"


def open_socket(url: str, path: str) -> connect:
    # With a bounded queue, frames that nobody reads would hold up the closing handshake.
    return connect(
        url.replace("http", "ws", 1) + path, subprotocols=["freecell.v1"], proxy=None, max_queue=None
    )


class Recorder(AsyncExitStack):
    """Each step names a connection, and a path that it opened, a frame that it sent or one that it got."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.steps: list[dict] = []
        self._url = url
        self._sockets: dict[str, ClientConnection] = {}
        self._unclaimed: dict[str, list[tuple[dict, dict]]] = {}

    async def open(self, on: str, path: str, name: str | None) -> None:
        self._sockets[on] = await self.enter_async_context(open_socket(self._url, path))
        self._unclaimed[on] = []
        self.steps.append({"on": on, "opened": path})
        await self.ask(on, "hello", **({"name": name, "token": TOKENS[name]} if name else {}))

    async def send(self, on: str, t: str, **fields) -> None:
        frame = msgpack.packb({"t": t, **fields})
        self.steps.append({"on": on, "sent": frame.hex()})
        await self._sockets[on].send(frame)

    async def ask(self, on: str, t: str, **fields) -> dict:
        request = len(self.steps)
        await self.send(on, t, id=request, **fields)
        return await self.expect(on, lambda message: message.get("id") == request)

    async def expect(self, on: str, is_it) -> dict:
        unclaimed = self._unclaimed[on]
        while not (found := [pair for pair in unclaimed if is_it(pair[0])]):
            frame = await asyncio.wait_for(self._sockets[on].recv(), PATIENCE_S)
            self.steps.append({"on": on, "got": frame.hex()})
            unclaimed.append((msgpack.unpackb(frame), self.steps[-1]))
        unclaimed.remove(found[0])
        message, step = found[0]
        step["awaited"] = True
        return message


def a(t: str, **fields):
    return lambda message: message["t"] == t and fields.items() <= message.items()


async def race(talk: Recorder) -> str:
    await talk.open("lobby", "/ws", "Wren")
    await talk.ask("lobby", "ping")
    code = (await talk.ask("lobby", "create", settings={"deal": 1, "countdown": 0, "rivals": "boards"}))[
        "code"
    ]
    for name in ("Wren", "Rook"):
        await talk.open(name, f"/ws/rooms/{code}", name)
        await talk.ask(name, "join", client=name)
    await talk.expect("Wren", lambda message: len(message.get("online", ())) == 2)
    await talk.ask("lobby", "list")
    await talk.expect("lobby", lambda message: message.get("rooms"))
    await talk.ask("Rook", "say", text="good luck")
    await talk.expect("Wren", lambda message: message.get("lines"))
    await talk.ask("Rook", "start")
    await talk.ask("Rook", "ready")
    await talk.ask("Wren", "start")
    epochs = {name: (await talk.expect(name, a("seat")))["epoch"] for name in ("Wren", "Rook")}

    await talk.send("Rook", "act", epoch=epochs["Rook"], n=1, action="undo")
    epoch = (await talk.expect("Rook", a("refused")))["epoch"]
    for n, action in enumerate([solution()[0], "undo", solution()[0], "restart"], 1):
        await talk.send("Rook", "act", epoch=epoch, n=n, action=action)
        await talk.expect("Rook", a("m", s=1, n=n))
    await talk.send("Rook", "act", epoch=epoch, n=4, action="restart")
    await talk.expect("Rook", a("ack"))
    await talk.open("Rook again", f"/ws/rooms/{code}", "Rook")
    await talk.ask("Rook again", "join", client="elsewhere")
    await talk.ask("Rook again", "forfeit")
    for n, move in enumerate(solution(), 1):
        await talk.send("Wren", "act", epoch=epochs["Wren"], n=n, action=move)
        await talk.expect("Wren", a("m", s=0, n=n))
    await talk.expect("Wren", lambda message: message.get("room", {}).get("phase") == "finished")
    await talk.open("spectator", f"/ws/rooms/{code}", None)
    await talk.ask("spectator", "watch")
    return code


async def tournament(talk: Recorder) -> None:
    code = (await talk.ask("lobby", "create_tournament", settings={"name": "Club night"}))["code"]
    for name in ("Wren", "Rook"):
        await talk.open(f"{name} entering", f"/ws/tournaments/{code}", name)
        await talk.ask(f"{name} entering", "enter")
    await talk.ask("Wren entering", "follow")
    await talk.expect("Wren entering", a("tournament"))


async def sport(talk: Recorder, code: str) -> None:
    await talk.ask("spectator", "analyse", seats=[0])
    await talk.expect("spectator", lambda message: message.get("splits"))
    ghost = (await talk.ask("lobby", "race_ghost", race=code, seat=0))["code"]
    await talk.open("challenger", f"/ws/rooms/{ghost}", "Rook")
    await talk.ask("challenger", "join", client="challenger")
    await talk.ask("lobby", "quick")
    await talk.expect("lobby", a("queue"))
    await talk.ask("challenger", "quick")
    await talk.expect("lobby", a("matched"))


async def community(talk: Recorder) -> None:
    await talk.open("account", "/ws", "Lark")
    await talk.ask("account", "set_password", password=TOKENS["Lark"])
    await talk.ask("account", "prefer", invitations="anyone")
    await talk.ask("account", "online")
    await talk.open("other device", "/ws", None)
    await talk.ask("other device", "sign_in", name="Lark", password="not the password")
    await talk.ask("account", "report", about="player", reason="nobody", player="0" * 16)
    await talk.ask("account", "mute", player="0" * 16, reason="no moderator asks this")
    trial = (await talk.ask("account", "create_trial", settings={"name": "Sprint", "deals": 1}))["code"]
    await talk.open("trial", f"/ws/trials/{trial}", "Lark")
    await talk.ask("trial", "describe", text="One deal.")
    await talk.ask("trial", "invite", names=["Wren"])
    await talk.ask("trial", "grant_try", name="Wren")
    season = await talk.ask(
        "account", "create_season", settings={"name": "Spring"}, events=[f"trial:{trial}"]
    )
    await talk.ask("account", "edit_season", code=season["code"], remove=[f"trial:{trial}"])
    await talk.ask("account", "run_again", event=f"trial:{trial}")


async def more_kinds_of_race(club: Club) -> None:
    """Between two others: a tournament's game that is corrected, a quick race, and one against a ghost."""
    swift, tern = await club.player("Swift"), await club.player("Tern")
    settings = TournamentSettings(name="Cup", countdown=0, seeding="rating")
    desk = await swift.follow((await swift.create_tournament(settings)).code)
    await desk.enter()
    await (await tern.follow(desk.code)).enter()
    await desk.start()
    game = await play_game(club, desk.code, "Swift", "Tern")
    await desk.finished()
    await desk.correct(desk.info.matches[0].id, [desk.info.standings[1].entrant], confirm=[])
    await game.until(lambda: game.ratings and game.ratings.ruling)

    for room in await asyncio.gather(swift.quick_race(), tern.quick_race()):
        await room.started()
        await room.forfeit()
    await room.rated()

    room = await tern.join((await tern.race_ghost(game.code, game.seat)).code)
    await room.ready()
    await room.until(lambda: room.racers[0].status == "finished")
    await room.forfeit()


async def record(number: str, folder: Path) -> None:
    lines = await surface(folder / "surface")
    with (FIXTURES / f"surface-{number}.txt").open("x") as file:
        file.write("\n".join(lines) + "\n")

    config = Config(port=0, data_dir=folder / "talk", fastest_pace_ms=0)
    async with serve(config) as server, Recorder(server.url) as talk:
        code = await race(talk)
        await tournament(talk)
        await sport(talk, code)
        await community(talk)
    with (FIXTURES / f"conversation-{number}.json").open("x") as file:
        file.write("[\n" + ",\n".join(map(json.dumps, talk.steps)) + "\n]\n")

    config = replace(config, data_dir=folder / "evening", private_webhooks="on")
    async with serve(config) as server, Club(server.url) as club:
        async with Club(server.url) as others:
            await more_kinds_of_race(others)  # These are packed by the time of the backup.
            (unheard := club.enter_context(socket.socket())).bind(("127.0.0.1", 0))
            await build_community(server._node, others, unheard.getsockname()[1])
        evening = await hold_evening(club, time_limit=5)
        # So that nobody becomes a no-show in the years before it is restored.
        await (await club.clients["Wren"].follow(evening.tournament)).pause()
        await backup(server._node.runtime.store, FIXTURES / f"format-{number}.backup")
        assert (await club.clients["Wren"].race(evening.running)).phase == "running", "too slow; record again"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(record(sys.argv[1], Path(scratch)))
