"""What `freecell-server` can do besides serving."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.links import private_link

from .backup import BackupError, backup, restore
from .config import Config
from .control import ask_running_server
from .gateway.addresses import Addresses
from .node import Node
from .runtime.writer import Writer
from .store import Store, StoreError, open_store, sqlite_file

_PATIENCE_SECONDS = 1.0


class Command(NamedTuple):
    arguments: str
    about: str
    run: Callable[..., Awaitable[str]]
    """Takes a Config and the arguments, and returns what to print. Raises Refusal or StoreError."""


_ON_A_NODE: dict[str, Callable[..., Awaitable[str]]] = {
    "ban": lambda node, name: node.operator.ban(name),
    "unban": lambda node, name: node.operator.unban(name),
    "rename": lambda node, name, new_name: node.operator.rename(name, new_name),
    "erase": lambda node, name: node.operator.erase(name),
    "token": lambda node, name: node.operator.new_token(name),
    "rebuild": lambda node: node.operator.rebuild(),
}


async def run_on(node: Node, site: str, words: Sequence[str]) -> str:
    """`site` is the address for links. Raises Refusal or StoreError."""
    if words[0] == "site":
        return site
    if words[0] == "backup":  # It only reads, so it is of use on a full disk.
        return await _write_backup(node.host.store, words[1])
    work = asyncio.ensure_future(_ON_A_NODE[words[0]](node, *words[1:]))
    try:
        await _wait_while_the_store_works(work, node.host.writer)
        return work.result()
    except Refusal as refusal:
        if refusal.code == ErrorCode.UNAVAILABLE and node.host.writer.failing:
            raise _unfinished(node.host.writer.failing) from None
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
    node = Node(store, config)
    try:
        await node.start_writing()
        async with node.host.tasks.until_failure():
            return await run_on(node, _site(config), words)
    finally:
        await node.stop()
        await store.close()


def _acting(word: str) -> Callable[..., Awaitable[str]]:
    return lambda config, *arguments: _act(config, word, *arguments)


async def _link(config: Config, name: str) -> str:
    token = await _act(config, "token", name)
    site = config.public_url and _site(config)
    if site is None and config.redis_url is None:
        site = await ask_running_server(config.data_dir, ["site"])
    if site is None:
        print("This link has a guessed address; --public-url gives the right one.", file=sys.stderr)
    return private_link(site or _site(config), token)


def _site(config: Config) -> str:
    return Addresses(config, config.port).for_links(None)


async def _backup(config: Config, file: str) -> str:
    return await _act(config, "backup", str(Path.cwd() / file))


async def _write_backup(store: Store, file: str) -> str:
    try:
        return f"Backed up {store.description} to {file} ({await backup(store, Path(file))})."
    except BackupError as error:
        raise Refusal(ErrorCode.NOT_ALLOWED, str(error)) from None


async def _restore(config: Config, file: str) -> str:
    if config.redis_url is None and await ask_running_server(config.data_dir, ["site"]) is not None:
        raise Refusal(
            ErrorCode.NOT_ALLOWED,
            f"A server is running on {config.data_dir}, so nothing was restored. "
            "Stop it, restore to a new --data-dir, and start it on that.",
        )
    store = await _open(config, to_restore=True)
    try:
        return f"Restored {file} to {store.description} ({await restore(store, Path(file))})."
    except BackupError as error:
        raise Refusal(ErrorCode.NOT_ALLOWED, str(error)) from None
    finally:
        await store.close()


COMMANDS: dict[str, Command] = {
    "backup": Command(
        "FILE", "write all that the store holds to a new file, while servers run or not", _backup
    ),
    "restore": Command("FILE", "fill an empty store, of either kind, from a backup", _restore),
    "rebuild": Command("", "work out ratings, histories and best times anew", _acting("rebuild")),
    "ban": Command("NAME", "disconnect a player, and keep them from signing in", _acting("ban")),
    "unban": Command("NAME", "let a banned player back", _acting("unban")),
    "rename": Command("NAME NEW", "change a player's name, in past races too", _acting("rename")),
    "erase": Command(
        "NAME", "remove a player's name, rating and records for good; needs --yes", _acting("erase")
    ),
    "link": Command("NAME", "print a new private link for a player; the old one stops working", _link),
}
