"""The servers under test, each a fresh process on the server's core."""

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.programs import require, require_packages
from tests.support.redis_server import RedisServer
from tests.support.server_process import ServerProcess

from .dialects import DIALECTS, colyseus
from .dialects.ours import get
from .machine import cpu_seconds
from .profiling import server_module
from .wire import Shortfall, for_each

_ADDRESS_LIMITS = [f"address-{limit}" for limit in ("connections", "players", "rooms", "attempts", "reads")]
_LIMITS = ["message-rate", "message-burst", "max-actions", *_ADDRESS_LIMITS]
_RAISED = [word for limit in _LIMITS for word in (f"--{limit}", "100000000")]


class Contender(contextlib.ExitStack):
    """Leaves no process or file behind on exit."""

    def __init__(self, name):
        super().__init__()
        self.name, self.dialect = name, DIALECTS[name]
        self.ports, self.pids = [], []

    def cpu(self):
        """Seconds used so far, by part."""
        return {"server": cpu_seconds(*self.pids)}

    def signal(self, number):
        for pid in self.pids:
            os.kill(pid, number)

    async def check_stored(self, rooms):
        """Only ours stores anything."""


class Rival(Contender):
    def start(self, bench):
        if self.name == "relay":
            command = [sys.executable, "-P", Path(__file__).with_name("relay.py")]
        else:
            command = [require("node"), require_packages(colyseus.FOLDER) / "server.js"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
        with bench.cores.server():
            process = subprocess.Popen(command, env=os.environ | {"NODE_ENV": "production"}, **pipes)
        self.enter_context(process)
        self.callback(process.kill)
        if not (port := process.stdout.readline()):
            raise Shortfall(f"{self.name} did not start")
        self.ports, self.pids = [int(port)], [process.pid]


class Ours(Contender):
    def start(self, bench, nodes=1, *, embedded=False):
        self._cores = bench.cores
        self.redis = None if embedded else self.enter_context(RedisServer("--appendfsync", "everysec"))
        folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="freecell-bench-")))
        self.store = {"data_dir": folder, "redis_url": self.redis and self.redis.url}
        flags, module = [*_RAISED, *shlex.split(bench.server_args)], server_module(bench.profile)
        with self._cores.server():
            self._nodes = [
                self.enter_context(ServerProcess(*flags, **self.store, module=module)) for _ in range(nodes)
            ]
        self.ports = [node.port for node in self._nodes]
        self.pids = [node.process.pid for node in self._nodes]

    def cpu(self):
        return super().cpu() | ({"redis": cpu_seconds(self.redis.pid)} if self.redis else {})

    @contextlib.contextmanager
    def killed(self, *, anywhere=False):
        """Kill every node, and afterwards start one, on the server's core or `anywhere`."""
        for node in self._nodes:
            node.kill()
        yield
        with self._cores.every() if anywhere else self._cores.server():
            self._nodes[0].start()
        self.ports, self.pids = self.ports[:1], [self._nodes[0].process.pid]

    def restart(self):
        with self.killed():
            pass

    async def check_stored(self, rooms):
        self.restart()  # The new node has only the store to go by.

        async def check(room):
            standings = (await get(self.ports[0], f"/api/races/{room.code}"))["standings"]
            stored = [racer["moves"] for racer in sorted(standings, key=lambda racer: racer["seat"])]
            if stored != room.played:
                raise Shortfall(f"a room's racers played {room.played} moves, and the store has {stored}")

        await for_each(rooms, check, at_once=8)


@contextlib.contextmanager
def running(name, bench, **options):
    with (Ours if name == "ours" else Rival)(name) as contender:
        contender.start(bench, **options)
        yield contender
