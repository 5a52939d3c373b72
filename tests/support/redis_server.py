"""A real redis-server that belongs to one test or one test session."""

import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Self

import redis

from tests.support.programs import require

PATIENCE_S = 30


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class RedisServer:
    """Runs on a free loopback port, with an append-only file in a temporary folder.

    As a context manager it starts on entry, and leaves no process or file on exit. In between it can be
    stopped or killed and started again on the same port and data. `args` go to redis-server as they are.
    With `tls`, a folder from `make_certificates`, it speaks only TLS.
    """

    _READY = "Ready to accept connections"

    def __init__(self, *args: str, program: str = "redis-server", tls: Path | None = None) -> None:
        self._program = require(program)
        self._tls = tls
        self._args = args
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog: subprocess.Popen[bytes] | None = None
        self._port_is_fixed = False
        self.port = free_port()
        self.directory = Path(tempfile.mkdtemp(prefix="freecell-redis-"))

    @property
    def url(self) -> str:
        if self._tls:
            return f"rediss://127.0.0.1:{self.port}/0?ssl_ca_certs={self._tls / 'authority.pem'}"
        return f"redis://127.0.0.1:{self.port}/0"

    @property
    def pid(self) -> int:
        assert self._process is not None
        return self._process.pid

    def client(self, password: str | None = None) -> redis.Redis:
        return redis.Redis.from_url(self.url, password=password, protocol=2)

    def tell(self, *command: object, password: str | None = None) -> Any:
        """Give Redis a command behind the store's back."""
        with self.client(password) as client:
            return client.execute_command(*command)

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Return once Redis has loaded its data and accepts connections."""
        assert self._process is None, "Redis is already running"
        deadline = time.monotonic() + PATIENCE_S
        log = self.directory / "redis.log"
        process = self._spawn(log)
        while True:
            ended = process.poll() is not None
            output = log.read_text()
            if self._READY in output:
                break
            if time.monotonic() > deadline or (ended and "Address already in use" not in output):
                self.kill()
                raise RuntimeError(f"redis-server did not start:\n{output}")
            if ended:
                self.kill()
                if not self._port_is_fixed:
                    self.port = free_port()
                process = self._spawn(log)
            time.sleep(0.005)
        self._port_is_fixed = True

    def stop(self) -> None:
        self._end(signal.SIGTERM)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def restart(self) -> None:
        self.stop()
        self.start()

    def freeze(self) -> None:
        """Keep every connection open and answer nothing, until `thaw`."""
        assert self._process is not None
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        assert self._process is not None
        self._process.send_signal(signal.SIGCONT)

    def close(self) -> None:
        self.kill()
        shutil.rmtree(self.directory, ignore_errors=True)

    def _settings(self) -> list[str]:
        """With `everysec`, Redis holds writes back while the disk is slow, and a kill would lose them."""
        return ["--appendonly", "yes", "--appendfsync", "no", "--save", ""]

    def _spawn(self, log: Path) -> subprocess.Popen[bytes]:
        command = [self._program, *self._settings(), "--bind", "127.0.0.1", "--dir", str(self.directory)]
        if self._tls:
            command += ["--port", "0", "--tls-port", str(self.port), "--tls-replication", "yes"]
            command += ["--tls-ca-cert-file", str(self._tls / "authority.pem"), "--tls-auth-clients", "no"]
            for option in ("--tls-cert-file", "--tls-key-file"):
                command += [option, str(self._tls / "server.pem")]
        else:
            command += ["--port", str(self.port)]
        command += self._args
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.STDOUT
            )
        # If the tests are killed outright, this pipe closes and the shell clears up after them.
        clear_up = 'read _; kill -9 "$1"; rm -rf "$2"'
        self._watchdog = subprocess.Popen(
            ["sh", "-c", clear_up, "sh", str(self._process.pid), str(self.directory)],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        return self._process

    def _end(self, how: signal.Signals) -> None:
        if self._process is not None:
            self._process.send_signal(how)
            self._process.send_signal(signal.SIGCONT)
            self._process.wait(PATIENCE_S)
            self._process = None
        if self._watchdog is not None:
            self._watchdog.kill()
            self._watchdog.communicate()
            self._watchdog = None


class Sentinel(RedisServer):
    """A Redis Sentinel. `lines` are its configuration file."""

    _READY = "+monitor"

    def __init__(self, *lines: str, **options: Any) -> None:
        super().__init__(**options)
        (self.directory / "sentinel.conf").write_text("\n".join([*lines, ""]))

    def _settings(self) -> list[str]:
        return [str(self.directory / "sentinel.conf"), "--sentinel"]
