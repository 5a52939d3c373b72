"""Stock Firefox, which Playwright cannot drive, through just enough of WebDriver BiDi to click and type."""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from tests.support.programs import require
from tests.support.racing import eventually

Spot = tuple[float, float]

_PREFERENCES = {
    # The tests use the loopback address, so this only keeps Firefox from calling its makers.
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
_CENTRE = """(selector, text) => {
    const el = [...document.querySelectorAll(selector)]
        .find(each => each.checkVisibility() && each.textContent.includes(text));
    el?.scrollIntoView({ block: "nearest" });
    const box = el?.getBoundingClientRect();
    return box ? [box.x + box.width / 2, box.y + box.height / 2] : null;
}"""


class Firefox:
    """One command at a time. `errors` collects what the pages' consoles complain of."""

    def __init__(self, socket: ClientConnection) -> None:
        self.errors: list[str] = []
        self._socket = socket
        self._ids = itertools.count(1)

    async def call(self, method: str, **params: Any) -> dict[str, Any]:
        number = next(self._ids)
        await self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(await self._socket.recv())).get("id") != number:
            if message["params"].get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def window(self, url: str, viewport: dict[str, int]) -> "Window":
        """With storage of its own, so it is another person."""
        profile = (await self.call("browser.createUserContext"))["userContext"]
        context = (await self.call("browsingContext.create", type="window", userContext=profile))["context"]
        await self.call("browsingContext.setViewport", context=context, viewport=viewport)
        await self.call("browsingContext.navigate", context=context, url=url, wait="interactive")
        return Window(self, context)


class Window:
    def __init__(self, browser: Firefox, context: str) -> None:
        self._browser = browser
        self._context = context

    async def evaluate(self, function: str, *arguments: Any) -> Any:
        """Call a function in the page. Its arguments and its result are JSON."""
        expression = f"JSON.stringify(({function})(...{json.dumps(arguments)}) ?? null)"
        target = {"context": self._context}
        answer = await self._browser.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    async def sees(self, text: str, selector: str = "body") -> Spot:
        """Wait for a visible element with this text, and give its centre."""
        return await eventually(lambda: self.evaluate(_CENTRE, selector, text))

    async def press(self, text: str, selector: str = "button") -> None:
        await self.click(await self.sees(text, selector))

    async def click(self, *spots: Spot) -> None:
        await self._point([action for spot in spots for action in (_move(spot), _DOWN, _UP)])

    async def drag(self, start: Spot, end: Spot) -> None:
        await self._point([_move(start), _DOWN, _move(end), _UP])

    async def type(self, text: str) -> None:
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        await self._perform({"type": "key", "id": "keys", "actions": keys})

    async def _point(self, actions: list[dict[str, Any]]) -> None:
        await self._perform({"type": "pointer", "id": "mouse", "actions": actions})

    async def _perform(self, source: dict[str, Any]) -> None:
        await self._browser.call("input.performActions", context=self._context, actions=[source])


_DOWN = {"type": "pointerDown", "button": 0}
_UP = {"type": "pointerUp", "button": 0}


def _move(spot: Spot) -> dict[str, Any]:
    return {"type": "pointerMove", "x": round(spot[0]), "y": round(spot[1])}


@asynccontextmanager
async def firefox(profile: Path) -> AsyncIterator[Firefox]:
    """`profile` is a folder to create."""
    program = require("firefox-esr")
    address = _new_profile(profile)
    flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    quiet = asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(program, *flags, stdout=quiet, stderr=quiet)
    try:
        port = json.loads(await eventually(lambda: address.exists() and address.read_text()))["ws_port"]
        async with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            browser = Firefox(socket)
            await browser.call("session.new", capabilities={})
            await browser.call("session.subscribe", events=["log.entryAdded"])
            yield browser
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


def _new_profile(folder: Path) -> Path:
    """Gives the file in which Firefox will say where it listens."""
    folder.mkdir()
    lines = [f'user_pref("{name}", {json.dumps(value)});\n' for name, value in _PREFERENCES.items()]
    (folder / "user.js").write_text("".join(lines))
    return folder / "WebDriverBiDiServer.json"
