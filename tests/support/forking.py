"""Starting `freecell-server` as a fork of a process that has imported it, which saves most of a second.

The fork runs the command's own `main`, with its own arguments, variables and output. It cannot show how
Python itself starts or ends, and all forks order a set of strings alike. Tests to which that matters use the
fixture `fresh_processes`. Benchmarks never fork.
"""

import multiprocessing
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from multiprocessing.connection import Connection, wait
from typing import IO

is_on = False

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.preloaded"])
_REAPING = threading.Lock()
"""To start a process reads the exit status of others, and a status can be read only once."""


class Fork:
    """What the tests use of a `subprocess.Popen`."""

    def __init__(self, arguments: Sequence[str], env: Mapping[str, str], stderr: IO[str]) -> None:
        reading, writing = os.pipe()
        self.stdout = open(reading)  # noqa: SIM115
        with Connection(writing) as out, Connection(os.dup(stderr.fileno())) as err:
            self._process = _FORKS.Process(target=_run, args=(arguments, dict(env), out, err), daemon=True)
            with _REAPING:
                self._process.start()
        self.pid = self._process.pid

    def poll(self) -> int | None:
        with _REAPING:
            return self._process.exitcode

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)

    def wait(self, timeout: float) -> int | None:
        if not wait([self._process.sentinel], timeout):
            raise subprocess.TimeoutExpired("freecell-server", timeout)
        return self.poll()


def _run(arguments: Sequence[str], env: dict[str, str], out: Connection, err: Connection) -> None:
    from freecell_server.cli import main

    for number, file in enumerate([out, err], start=1):
        os.dup2(file.fileno(), number)
        file.close()
    sys.stdout = open(1, "w", closefd=False)  # noqa: SIM115 - The old one does not know that it is a pipe.
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["freecell-server", *arguments]
    main()
