"""What `freecell-server` can do besides serving."""

import asyncio
import os
import sys
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_server.app import FEATURES
from freecell_server.backup import BackupError, backup, check, restore
from freecell_server.config import Config
from freecell_server.node import Node, OperatorCommand
from freecell_server.runtime.writer import Writer
from freecell_server.store import Store, StoreError, open_store, sqlite_file
from freecell_server.transport.addresses import Addresses

from .control import ask_running_server

_PATIENCE_SECONDS = 1.0


async def run_command(config: Config, name: str, *arguments: str) -> str:
    """What to print. Raises Refusal or StoreError."""
    if name == "restore":
        return await _restore(config, *arguments)
    if name == "backup":
        return await _back_up_to(config, Path.cwd() / arguments[0])
    said = await _act(config, name, *arguments)
    return await _site(config) + said if COMMANDS[name].gives_path else said


async def run_on(node: Node, words: Sequence[str]) -> str:
    """Raises Refusal or StoreError."""
    if words[0] == "site":
        return node.gateway.addresses.for_links(None)
    if words[0] == "backup":  # It only reads, so it is of use on a full disk.
        return await _backup(node, words[1])
    work = asyncio.ensure_future(COMMANDS[words[0]].run(node, *words[1:]))
    try:
        await _wait_while_the_store_works(work, node.runtime.writer)
        return work.result()
    except Refusal as refusal:
        if refusal.code == ErrorCode.UNAVAILABLE and node.runtime.writer.failing:
            raise _unfinished(node.runtime.writer.failing) from None
        raise
    finally:
        work.cancel()


async def _wait_while_the_store_works(work: asyncio.Future[str], writer: Writer) -> None:
    """The writer itself never gives up, as a racer's move should wait out any outage."""
    failed_before = False
    while not work.done():
        if writer.failing and failed_before:
            raise _unfinished(writer.failing)
        failed_before = writer.failing is not None
        await asyncio.wait([work], timeout=_PATIENCE_SECONDS)


def _unfinished(error: StoreError) -> StoreError:
    return StoreError(f"{error} The command may be unfinished; run it again once that is mended.")


async def _open(config: Config, *, to_restore: bool = False) -> Store:
    if config.redis_url is None and not to_restore and not sqlite_file.locate(config.data_dir).exists():
        raise StoreError(
            f"there is no store in {config.data_dir}; give the server's --data-dir or --redis-url"
        )
    return await open_store(
        redis_url=config.redis_url,
        data_dir=config.data_dir,
        prefix=config.redis_prefix,
        to_restore=to_restore,
        upgrade=False,
    )


async def _act(config: Config, *words: str) -> str:
    if config.redis_url is None and (said := await ask_running_server(config.data_dir, words)) is not None:
        return said
    store = await _open(config)
    if config.redis_url is None:  # It may be a store that the server has left for another.
        print(f"No server is running on the store in {config.data_dir}.", file=sys.stderr)
    node = Node(store, config, FEATURES)
    try:
        await node.runtime.start_writing()
        async with node.runtime.tasks.until_failure():
            return await run_on(node, words)
    finally:
        await node.stop()
        await store.close()


async def _site(config: Config) -> str:
    if not config.public_url:
        if config.redis_url is None and (site := await ask_running_server(config.data_dir, ["site"])):
            return site
        print("This link has a guessed address; --public-url gives the right one.", file=sys.stderr)
    return Addresses(config, config.port).for_links(None)


async def _back_up_to(config: Config, path: Path) -> str:
    """A server that has the embedded store open writes the file, with its own rights and view of the disk."""
    try:
        said = await _act(config, "backup", str(path))
    except BackupError:
        raise
    except Refusal as refusal:
        raise BackupError(f"{refusal} It is the running server that writes the file.") from None
    if not os.path.lexists(path):  # noqa: ASYNC240 - Nothing else runs on a command's loop.
        raise BackupError(
            f"{path} is not there. The running server wrote it where only it can see, such as a /tmp of its "
            "own under systemd. Choose another folder."
        )
    return said


async def _backup(node: Node, file: str) -> str:
    store = node.runtime.store
    return f"Backed up {store.description} to {file} ({await backup(store, Path(file))})."


async def _restore(config: Config, file: str) -> str:
    """It alone takes no node, since none can run on a store that is half filled."""
    if config.redis_url is None and await ask_running_server(config.data_dir, ["site"]) is not None:
        raise BackupError(
            f"A server is running on {config.data_dir}, so nothing was restored. "
            "Stop it, restore to a new --data-dir, and start it on that."
        )
    checked = check(Path(file))  # First, or an empty store would be left, on which a server would start.
    store = await _open(config, to_restore=True)
    try:
        await restore(store, checked)
        return f"Restored {file} to {store.description} ({checked.counts})."
    finally:
        await store.close()


_OF_THE_STORE = (
    OperatorCommand(
        "backup", "FILE", "write all that the store holds to a new file, even while serving", _backup
    ),
    OperatorCommand("restore", "FILE", "fill an empty store, of either kind, from a backup", _restore),
)
COMMANDS = {each.name: each for each in chain(_OF_THE_STORE, *(feature.commands for feature in FEATURES))}
