"""Running the server, or an operator's command, as a process."""

import asyncio
import contextlib
import errno
import gc
import io
import signal
import sys
from collections.abc import Callable
from functools import partial

import structlog

from freecell_protocol.errors import Refusal
from freecell_server.config import Config
from freecell_server.logging_setup import configure_logging
from freecell_server.runtime.tasks import CoreTaskFailed
from freecell_server.server import serve
from freecell_server.store import StoreError

from .commands import run_command, run_on
from .control import taking_commands
from .options import read_options


def main() -> None:
    gc.freeze()  # What is imported stays to the end, and each full pass, as at the exit, would walk it.
    config, words = read_options(sys.argv[1:])
    configure_logging(config)
    _allow_many_connections()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A path need not be UTF-8.
    try:
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            if words:
                print(runner.run(run_command(config, *words)))
            else:
                runner.run(_run(config))
    except KeyboardInterrupt:
        if words:
            advice = "It may be unfinished; run it again to be sure."
            print(f"freecell-server: {words[0]} was interrupted. {advice}", file=sys.stderr)
            sys.exit(128 + signal.SIGINT)
    except (StoreError, Refusal, OSError, CoreTaskFailed) as error:
        sys.exit(f"freecell-server: {error}")


async def _run(config: Config) -> None:
    stop = asyncio.Event()
    with contextlib.suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with contextlib.AsyncExitStack() as stack:
        try:
            server = await stack.enter_async_context(serve(config))
        except OSError as error:
            in_use = error.errno == errno.EADDRINUSE
            why = "the port is in use; choose another with --port" if in_use else error.strerror or error
            raise OSError(f"cannot listen on {config.host} port {config.port}: {why}") from None
        if config.redis_url is None:
            run = partial(run_on, server._node)
            await stack.enter_async_context(taking_commands(config.data_dir, run))
        addresses = server._node.gateway.addresses
        lines = [f"FreeCell Race is at {addresses.local}", f"Store: {server._node.runtime.store.description}"]
        if addresses.network:
            lines.append(f"Other devices on this network can open {addresses.network}")
        if addresses.is_private:
            lines.append("Only this machine can open it. To let other devices in, add --host 0.0.0.0")
        if addresses.public:
            lines.append(f"Links point to {addresses.public}")
        print("\n".join(lines), flush=True)
        with contextlib.suppress(StoreError):
            for warning in await server._node.runtime.store.warnings():
                structlog.get_logger().warning(warning)
        _calm_the_collector()
        await stop.wait()


def _allow_many_connections() -> None:
    """The usual soft limit of 1,024 open files is less than one full tournament with its spectators."""
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def _calm_the_collector() -> None:
    """A move makes no cycles, and looking for them pauses racers. Keep passes short, and full ones rare."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 1, 60)


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    try:
        import uvloop
    except ImportError:
        return asyncio.new_event_loop
    return uvloop.new_event_loop
