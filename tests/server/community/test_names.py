"""Names that look alike."""

import pytest

from freecell_client import Client
from freecell_server import serve
from freecell_server.cli.commands import run_command
from freecell_server.features.players.lookalikes import skeletons
from freecell_server.store import UPGRADED_JOB, Commit, Delete, Schedule, open_store
from tests.compatibility.record import FIXTURES
from tests.server.store.test_formats import marker
from tests.server.trials.playing import refused
from tests.support.racing import eventually

# ruff: noqa: RUF001
ALIKE = [
    *[("Bill", other) for other in ("BiII", "biII", "Bi11", "Вill", "Βill", "𝐁𝐢𝐥𝐥", "Bi\u200dll")],
    *[("Bob", other) for other in ("B0b", "ВОВ", "bоb")],
    ("Tom", "Тоm"),
    ("Sam", "Sarn"),
    ("paypal", "раураl"),
    ("Ian", "lan"),
    ("Zoë", "Ζοë"),
    ("カナ", "力ナ"),
    ("Al", "Aا"),
]
HONEST = [
    "Ian",
    "Lan",
    "Ann",
    "Ann 李",
    "李",
    "Анна",
    "Άννα",
    "José",
    "Jose",
    "Zoë",
    "Zoe",
    "Wren 1",
    "Wren 2",
]
HONEST += [
    "محمد",
    "محمود",
    "דוד",
    "さくら",
    "サクラ",
    "민수",
    "प्रिया",
    "สมชาย",
    "Иван Smith",
    "🦉",
    "🦆",
    "Lia",
    "Ila",
]


@pytest.mark.parametrize(("taken", "other"), ALIKE)
def test_these_look_alike(taken, other):
    assert set(skeletons(taken)) & set(skeletons(other))


def test_honest_names_in_any_script_do_not():
    keys = [key for name in HONEST for key in skeletons(name)]
    assert len(keys) == len(set(keys))


async def test_a_look_alike_is_refused_until_its_model_has_gone(club):
    bill, other = await club.player("Bill"), await club.player("Wren")
    assert "looks" in await refused(Client(club.url, "BiII").connect(), "name_taken")
    await refused(other.account.rename("Вill"), "name_taken")
    await refused(Client(club.url, "Erased pIayer").connect(), "name_taken")
    await bill.account.rename("BiIl")
    await bill.account.rename("William")
    assert (await club.player("BiII")).player.name == "BiII"


@pytest.mark.parametrize("store_options", ["embedded", "redis"], indirect=True)
@pytest.mark.parametrize("how", ["restored", "upgraded"])
async def test_the_names_of_the_first_release_are_guarded_too(config, how):
    await run_command(config, "restore", str(FIXTURES / "format-1.backup"))
    if how == "upgraded":
        store = await open_store(
            redis_url=config.redis_url, data_dir=config.data_dir, prefix=config.redis_prefix
        )
        await store.commit("test", 1, [Commit([Schedule(UPGRADED_JOB, None)])])
        await store.close()
        marker(config, set_to=1)
    async with serve(config) as server:
        looks = [f"look:{each}" for each in skeletons("Wren")]

        async def is_indexed():
            return all(await server._node.runtime.store.get(looks))

        await eventually(is_indexed)
        await refused(Client(server.url, "Wrеn").connect(), "name_taken")


async def test_two_old_names_that_look_alike_both_stay(server, club):
    runtime, bill = server._node.runtime, await club.player("Bill")
    await runtime.writer.commit(Commit([Delete(f"look:{each}") for each in skeletons("Bill")]))
    twin = await club.player("BiII")
    await runtime.writer.commit(Commit([Schedule(UPGRADED_JOB, 0)]))

    async def is_done():
        return (await runtime.store.get([f"look:{skeletons('Bill')[0]}"]))[0]

    await eventually(is_done)
    await twin.connect()
    await twin.account.rename("Wren")
    await bill.connect()
    await refused(Client(club.url, "Bi11").connect(), "name_taken")
