"""The `freecell-server` command."""

import asyncio
import contextlib
import errno
import os
import signal
import sys
from collections.abc import Callable

import structlog

from .config import Config
from .options import read_config
from .server import serve
from .store import StoreError


def main() -> None:
    config = read_config(sys.argv[1:], os.environ)
    _configure_logging(config.log_level)
    _allow_many_connections()
    try:
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            runner.run(_run(config))
    except KeyboardInterrupt:
        pass
    except StoreError as error:
        sys.exit(f"freecell-server: {error}")
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        why = "the port is in use; choose another with --port" if in_use else error.strerror or error
        sys.exit(f"freecell-server: cannot listen on {config.host} port {config.port}: {why}")


async def _run(config: Config) -> None:
    stop = asyncio.Event()
    with contextlib.suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with serve(config) as server:
        addresses = server.gateway.addresses
        lines = [f"FreeCell Race is at {addresses.local}", f"Store: {server.node.host.store.description}"]
        if addresses.network:
            lines.append(f"Other devices on this network can open {addresses.network}")
        if addresses.public:
            lines.append(f"Links point to {addresses.public}")
        print("\n".join(lines), flush=True)
        await stop.wait()


def _configure_logging(level: str) -> None:
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            # A plain traceback, since one with local variables could show a token.
            structlog.dev.ConsoleRenderer(
                colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
            ),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )


def _allow_many_connections() -> None:
    """The usual soft limit of 1,024 open files is less than one full tournament with its spectators."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop
    return uvloop.new_event_loop
