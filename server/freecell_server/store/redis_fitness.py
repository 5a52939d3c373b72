"""Whether a Redis can serve as the store: what kind it is, what its user may do, and what it could lose."""

import re
from collections.abc import Mapping
from contextlib import suppress

import msgpack

from .interface import StoreError
from .redis_pool import Pool, Script

_RIGHTS = Script("rights.lua")

Needs = Mapping[str, tuple[str, ...]]
"""Commands with sample arguments, by the name after the prefix that they are run on, or "" for none."""

_ON_ANY_KEY = ("UNLINK", "PEXPIRE 1")
_ON_A_SORTED_SET = ("ZADD 0 m", "ZREM m", "ZCARD", "ZCOUNT 0 0", "ZRANGE 0 0", "ZRANGEBYSCORE 0 0")
_CHANNEL = "wake:"

TO_SERVE: Needs = {
    "": ("EVAL s 0", "EVALSHA s 0", "PING", "TIME"),
    "format": ("GET", "SET v"),
    "writer:": ("GET", "SET v", "UNLINK"),
    "snapshot": ("HEXISTS f",),
    "due": _ON_A_SORTED_SET,
    "log:": ("XADD 1-0 f v", "XRANGE - +", "XREVRANGE + -", "GET", "SET v", *_ON_ANY_KEY),
    "record:": ("GET", "SET v", "HMGET f", *_ON_ANY_KEY),
    "ranking:": (
        *_ON_A_SORTED_SET,
        *("ZREVRANGE 0 0", "ZREVRANGEBYSCORE 0 0", "ZREMRANGEBYSCORE 0 0"),
        *_ON_ANY_KEY,
    ),
    _CHANNEL: ("SUBSCRIBE", "PUBLISH m"),
}
TO_UPGRADE: Needs = {"": ("SCAN 0", "PUBSUB NUMSUB")}
TO_BACK_UP: Needs = {
    "": ("SCAN 0", "TIME"),
    "snapshot": ("DEL", "HGET f", "HSET f v", "HKEYS", *_ON_ANY_KEY),
    "was:": ("COPY {key}", "EXISTS", "PTTL", "GET", "XRANGE - +", "HMGET f", "ZRANGE 0 0", *_ON_ANY_KEY),
}


async def require_primary(pool: Pool) -> None:
    """Raises StoreError unless it is an ordinary primary that is new enough."""
    reply = await pool.call("HELLO", 2)  # Unlike INFO, every user may ask this.
    about = dict(zip(reply[::2], reply[1::2], strict=True))
    if about[b"mode"] == b"cluster":
        problem = (
            "is in cluster mode, where one commit cannot touch many keys. Use one with cluster-enabled no."
        )
    elif about[b"mode"] == b"sentinel":
        problem = "is a Sentinel. Name it as redis+sentinel://HOST:PORT/NAME."
    elif about[b"role"] != b"master":
        problem = "is a replica. Give the address of the primary."
    elif int(about[b"version"].partition(b".")[0]) < 7:
        problem = f"is version {about[b'version'].decode()}. Use Redis 7 or newer, or Valkey."
    else:
        return
    raise StoreError(f"{pool.description} {problem}")


async def require_rights(pool: Pool, prefix: str, channel: str, needs: Needs) -> None:
    """Raises StoreError, which names all that is missing and how to grant it."""
    calls = []
    for name, commands in needs.items():
        target = channel if name == _CHANNEL else prefix + name
        for command, *arguments in map(str.split, commands):
            words = [word.format(key=target) for word in arguments]
            calls.append((name, [command, target, *words] if name else [command, *words]))
    packed = msgpack.packb([words for _, words in calls], use_bin_type=False)
    reply = await pool.run(_RIGHTS, [], f"{prefix}writer:", packed)
    missing = [(calls[index - 1][0], calls[index - 1][1][0], why) for index, why in reply]
    if unknown := sorted({command for _, command, why in missing if why == b"unknown"}):
        raise StoreError(
            f"{pool.description} has no command {', '.join(unknown)}. Take it out of rename-command."
        )
    if missing:
        raise _denied(pool.description, prefix, [(name, command) for name, command, _ in missing])


def pattern(prefix: str) -> str:
    """What matches every name that begins so, for SCAN and for ACL rules."""
    return re.sub(r"[\\*?\[\]]", r"\\\g<0>", prefix) + "*"


def _denied(description: str, prefix: str, missing: list[tuple[str, str]]) -> StoreError:
    # Redis does not say whether it is the command that is denied, or its key or channel. Rules in
    # parentheses grant both, and unlike plain ones can be added to whatever the user has.
    ours = pattern(prefix)
    places = {"": ("", ""), _CHANNEL: (f" on the channels {ours}", f"&{ours}")}
    by_place: dict[tuple[str, str], set[str]] = {}
    for name, command in missing:
        by_place.setdefault(places.get(name, (f" on the keys {ours}", f"~{ours}")), set()).add(command)
    problems = [", ".join(sorted(denied)) + where for (where, _), denied in by_place.items()]
    commands = {"EVAL", "EVALSHA", *(command for _, command in missing)}  # Scripts name keys too.
    rules = [rule for _, rule in by_place if rule] + [f"+{command.lower()}" for command in sorted(commands)]
    return StoreError(
        f"{description} does not let this user run {'; '.join(problems)}. "
        f"Allow it with: ACL SETUSER USER '({' '.join(rules)})'"
    )


async def settings_warnings(pool: Pool, description: str) -> list[str]:
    """Reads INFO, because hosted services forbid CONFIG."""
    try:
        lines = (await pool.call("INFO")).decode(errors="replace").splitlines()
    except StoreError:
        await pool.call("TIME")  # Raises if Redis is away, and not just unwilling.
        lines = []
    info = dict(line.split(":", 1) for line in lines if ":" in line)
    found = []
    if "aof_enabled" not in info:
        found.append("does not show its settings. Check for appendonly yes and maxmemory-policy noeviction.")
    if info.get("aof_enabled") == "0":
        found.append(f"{await _without_append_only_file(pool)}. Set appendonly yes.")
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        found.append(
            f"evicts keys when it is full ({policy}), which deletes live data. "
            "Set maxmemory-policy noeviction."
        )
    return [f"{description} {problem}" for problem in found]


async def _without_append_only_file(pool: Pool) -> str:
    with suppress(StoreError):
        match await pool.call("CONFIG", "GET", "save"):
            case [_, b""]:
                return "keeps nothing on disk, so its restart loses every player, race and result"
            case [_, _]:
                return "keeps only snapshots, so its crash loses all that came after the last one"
    return "has no append-only file, so its crash loses all that came after its last snapshot, if it has one"
