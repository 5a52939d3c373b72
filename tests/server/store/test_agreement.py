"""The two stores, given the same random work, give the same answers."""

import math
import random

import pytest

from freecell_server.store import (
    EMPTY,
    Append,
    Commit,
    Delete,
    Expire,
    Head,
    Item,
    Put,
    Rank,
    Schedule,
    Squash,
    Store,
    Trim,
    Unrank,
    Write,
)
from tests.server.store.driving import everything


def random_write(chance: random.Random) -> Write:
    log, record, top, name = (f"{kind}{chance.randrange(2)}" for kind in ("log", "record", "top", "name"))
    key, number = chance.choice([log, record, top]), chance.randrange(5)
    return chance.choice(
        [
            *(Append(log, chance.randbytes(number), keep) for keep in (None, None, number + 1)),
            Squash(log, chance.randbytes(number)),
            *(Put(record, chance.randbytes(number)), Delete(key), Expire(key, chance.choice([0, 10**7]))),
            *(Rank(top, name, number), Unrank(top, name), Trim(top, number)),
            Schedule(name, number or None),
        ]
    )


def random_commit(chance: random.Random) -> Commit:
    # So few tokens and positions that guards often hold.
    token = chance.choice([b"a", b"b"])
    commit = Commit([random_write(chance) for _ in range(chance.randrange(5))], token=token)
    if chance.random() < 0.5:
        commit.heads[f"log{chance.randrange(2)}"] = chance.choice([EMPTY, Head(1, token), Head(2, token)])
    if chance.random() < 0.3:
        commit.versions[f"record{chance.randrange(2)}"] = chance.choice([None, token])
    return commit


async def answers(store: Store, number: int, batch: list[Commit]) -> list[object]:
    outcomes = await store.commit("writer", number, batch)
    due = await store.claim_due(2, 2, 1)
    held = {
        name: (thing.content, thing.expires_at is None) if isinstance(thing, Item) else thing
        for name, thing in (await everything(store)).items()
    }
    return [outcomes, due, held]


@pytest.mark.parametrize("seed", range(3))
async def test_stores_agree(opened, own_redis, seed):
    embedded, redis = await opened(), await opened(own_redis.url)
    chance = random.Random(seed)
    for number in range(150):
        batch = [random_commit(chance) for _ in range(chance.randrange(6))]
        assert await answers(embedded, number, batch) == await answers(redis, number, batch), batch


@pytest.mark.parametrize("seed", range(3))
async def test_stores_agree_on_positions_in_a_ranking_that_keeps_changing(
    opened, own_redis, monkeypatch, seed
):
    monkeypatch.setattr("freecell_server.store.sqlite_rankings._BLOCK", 2)
    stores, chance = [await opened(), await opened(own_redis.url)], random.Random(seed)
    scores = [-math.inf, *range(9), math.inf]
    for number in range(150):
        names = [chance.choice(["", "é", *map(str, range(40))]) for _ in range(4)]
        writes = [*(Rank("top", name, chance.choice(scores)) for name in names[1:]), Unrank("top", names[0])]
        writes += chance.choices([[], [Trim("top", chance.randrange(9))], [Delete("top")]], [40, 2, 1])[0]
        page = {
            "descending": chance.random() < 0.5,
            "offset": chance.randrange(30),
            "limit": chance.randrange(9),
        }
        below, seen = chance.choice(scores), []
        for store in stores:
            await store.commit("writer", number, [Commit(writes, token=b"t")])
            seen.append((await store.ranking("top", **page), await store.count("top", below=below)))
        assert seen[0] == seen[1], (number, page, below)
