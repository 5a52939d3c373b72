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
from .runtime.writer import unavailable
from .store import Store, StoreError, open_store, sqlite_file

_SECONDS = 60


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
}


async def run_on(node: Node, site: str, words: Sequence[str]) -> str:
    """`site` is the address for links. Raises Refusal or StoreError."""
    if words[0] == "site":
        return site
    # These two take as long as the store is large.
    if words[0] == "backup":
        return await _write_backup(node.host.store, words[1])
    if words[0] == "rebuild":
        return await node.operator.rebuild()
    try:
        async with asyncio.timeout(_SECONDS):
            return await _ON_A_NODE[words[0]](node, *words[1:])
    except (StoreError, TimeoutError):
        raise unavailable() from None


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
