"""A real HAProxy, with the configuration that docker-compose.yml gives it."""

import csv
import os
import socket
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from tests.support.programs import require
from tests.support.racing import eventually

CONFIGURATION = Path(__file__).parents[2] / "server/haproxy.cfg"


class HAProxy:
    """In front of the nodes at three loopback ports. `variables` are further FREECELL_PROXY_* settings."""

    def __init__(self, ports: Sequence[int], host: str = "127.0.0.1", **variables: str) -> None:
        self._program = require("haproxy")
        self._variables = {f"FREECELL_NODE{n}": f"{host}:{port}" for n, port in enumerate(ports, 1)}
        self._variables |= {f"FREECELL_PROXY_{name.upper()}": value for name, value in variables.items()}

    async def __aenter__(self) -> Self:
        self._start()
        try:
            await eventually(self._is_listening)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()

    def _start(self) -> None:
        self._folder = tempfile.TemporaryDirectory()
        folder = Path(self._folder.name)
        # All that is added to the configuration is a way to see what HAProxy thinks.
        (folder / "watch.cfg").write_text(f"global\n  stats socket {folder}/stats\n")
        with socket.create_server(("127.0.0.1", 0)) as listener, (folder / "log").open("w") as log:
            self.port = listener.getsockname()[1]
            self.url = f"http://127.0.0.1:{self.port}"
            own = {"FREECELL_PROXY_BIND": f"fd@{listener.fileno()}", "FREECELL_PROXY_CONNECTIONS": "200"}
            self._process = subprocess.Popen(
                [self._program, "-db", "-f", CONFIGURATION, "-f", folder / "watch.cfg"],
                env={**os.environ, **own, **self._variables},
                pass_fds=[listener.fileno()],
                stdout=log,
                stderr=log,
            )

    def _is_listening(self) -> bool:
        assert self._process.poll() is None, (Path(self._folder.name) / "log").read_text()
        try:
            return bool(self._nodes())
        except OSError:
            return False

    def ask(self, command: str) -> str:
        with socket.socket(socket.AF_UNIX) as stats:
            stats.connect(f"{self._folder.name}/stats")
            stats.sendall(f"{command}\n".encode())
            with stats.makefile() as lines:
                return lines.read()

    def _nodes(self, backend: str = "ready") -> list[dict[str, str]]:
        rows = csv.DictReader(self.ask("show stat").splitlines())
        return [row for row in rows if row["# pxname"] == backend and row["svname"] != "BACKEND"]

    def ready(self) -> list[bool]:
        """For each node, whether it is given new connections."""
        return [row["status"].startswith("UP") for row in self._nodes()]

    def connections(self) -> list[int]:
        """For each node, how many are open."""
        return [int(row["scur"]) for row in self._nodes()]
