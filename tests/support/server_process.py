"""A real `freecell-server` process that a test can kill and start again."""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Self

from tests.support import forking

PATIENCE_S = 30


class ServerProcess:
    """Listens on a free loopback port, and on the same one after a restart. `args` are further flags."""

    def __init__(
        self,
        *args: str,
        data_dir: Path,
        redis_url: str | None = None,
        prefix: str = "freecell:",
        module: str = "freecell_server",
        released: dict[str, str] | None = None,
    ):
        self.released = released
        """Variables with which an earlier version is run."""
        self._module = module
        store = ["--data-dir", str(data_dir)] if redis_url is None else ["--redis-url", redis_url]
        self._args = [*args, *store, "--redis-prefix", prefix]
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self.process: subprocess.Popen[str] | forking.Fork | None = None
        self.port = 0

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self) -> str:
        """What it has written to standard error."""
        self._log.seek(0)
        return self._log.read()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        log = self.log
        self._log.close()
        assert "Traceback" not in log, log

    @property
    def command(self) -> list[str]:
        return [sys.executable, "-m", self._module, "--port", str(self.port), *self._args]

    @property
    def environment(self) -> dict[str, str]:
        """Tests win as fast as they can."""
        return {"FREECELL_FASTEST_PACE_MS": "0", **os.environ, **(self.released or {})}

    def start(self) -> None:
        if forking.is_on and self.released is None and self._module == "freecell_server":
            self.process = forking.Fork(self.command[3:], self.environment, self._log)
        else:
            self.process = subprocess.Popen(
                self.command, stdout=subprocess.PIPE, stderr=self._log, text=True, env=self.environment
            )
        announcement = self.process.stdout.readline()
        assert announcement, f"the server did not start:\n{self.log}"
        self.port = int(announcement.rpartition(":")[2])

    def stop(self) -> int | None:
        return self._end(signal.SIGTERM)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def children(self) -> list[int]:
        """The ids of its workers. Not of one that is only forked yet, since the server waits for that."""
        pid = self.process.pid
        forked = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return [int(each) for each in forked if b"worker_main" in Path(f"/proc/{each}/cmdline").read_bytes()]

    def memory_mib(self, *, peak: bool = False) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:" if peak else "VmRSS:")[1].split()[0]) / 1024

    def freeze(self) -> None:
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self.process.send_signal(signal.SIGCONT)

    def _end(self, how: signal.Signals) -> int | None:
        process, self.process = self.process, None
        if process is None:
            return None
        process.send_signal(how)
        process.stdout.close()
        return process.wait(PATIENCE_S)
