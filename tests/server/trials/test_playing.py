"""A trial as its players meet it."""

import asyncio
import csv
import io

import pytest

from freecell_client import ErrorCode, TrialSettings
from freecell_protocol.draw import seed_hash, trial_deals
from freecell_protocol.engine import deal
from freecell_server.backup import backup, check, restore
from freecell_server.features.rooms.service import Rooms
from freecell_server.features.trials.scorebook import Scorebook
from freecell_server.features.trials.service import Trials
from freecell_server.store import open_store
from tests.server.trials.playing import (
    LIMIT_MS,
    WINDOW,
    as_player,
    begin,
    close,
    closed,
    counted,
    finish,
    give_up,
    hold,
    line,
    refused,
    table,
    win,
)
from tests.support.racing import eventually, play
from tests.support.raw import Raw, http

embedded = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)


async def test_a_trial_from_its_creation_to_its_replays(club, site):
    trial = await hold(club, deals=2, tries=2)
    wren, rook = [await as_player(club, name, trial) for name in ("Wren", "Rook")]
    program = await as_player(club, "Program", trial, bot=True)
    for _ in range(2):
        await win(program)
    first = await win(rook, 2)
    lost, second, third = await give_up(wren), await win(wren), await win(wren)
    assert await table(trial) == [(1, "Wren", 2), (2, "Rook", 1), (3, "Program", 2)]
    assert await table(trial, index=1) == [(1, "Wren", 2), (2, "Program", 2)]
    assert "every deal" in await refused(wren.attempt(), ErrorCode.LIMIT)
    assert "solved" in await refused(rook.attempt(2), ErrorCode.LIMIT)
    assert "1 to 2" in await refused(rook.attempt(3), ErrorCode.MALFORMED)
    before = await wren.read()
    assert (before.phase, before.deals, before.seed, before.players) == ("open", None, None, 3)
    assert before.own.standing == before.standings[0]
    assert before.own.standing.time_ms == LIMIT_MS + second.me.time_ms + third.me.time_ms
    assert before.own.standing.races == [lost.code, second.code, third.code]
    assert [row.bot for row in before.standings] == [False, False, True]

    after = await close(site, trial)
    assert after.standings == before.standings
    assert (seed_hash(after.seed), after.deals) == (before.seed_hash, trial_deals(after.seed, 2))
    assert deal(after.deals[1]) == first.game.start == third.game.start
    reader = await club.player(None)
    replay = await reader.replay(first.code)
    assert (replay.report.deal, len(replay.runs[0].actions)) == (after.deals[1], first.me.moves)
    await reader.analysis(first.code, wait=False)
    await club.clients["Wren"].race_ghost(first.code, 0)
    await second.until(lambda: second.info.deal == after.deals[0])

    async def history():
        return len(races := (await reader.player_page("Wren")).races) == 3 and races

    assert {each.race for each in await eventually(history)} == set(before.own.standing.races)
    assert {each.name for each in (await reader.deal_page(after.deals[1])).best} == {"Wren", "Rook"}
    assert [each.trial for each in (await reader.trials(past=True)).trials] == [trial.code]
    assert "closed" in await refused(rook.attempt(), ErrorCode.WRONG_PHASE)


async def test_starting_twice_gives_one_try_which_goes_on_from_another_device(club):
    trial = await hold(club, undo=False)
    phone, laptop = [await as_player(club, "Wren", trial) for _ in range(2)]
    assert len(set(await asyncio.gather(phone.attempt(), laptop.attempt(), phone.attempt(1)))) == 1
    room = await begin(phone)
    moves = line(room.game.board, room.game.rules)
    await play(room, [*moves[:3], "restart", *moves[:2]])
    assert room.boards[0] == room.game.board
    resumed = await begin(laptop)
    assert (resumed.code, resumed.game.board, resumed.game.rules.undo) == (room.code, room.game.board, False)
    await counted(laptop, await finish(resumed))
    assert (await trial.read()).standings[0].races == [room.code]


@embedded
async def test_no_clock_runs_and_no_card_is_shown_until_the_player_is_ready(club, monkeypatch):
    trial = await hold(club)
    wren = await as_player(club, "Wren", trial)
    with monkeypatch.context() as patch:
        patch.setattr("freecell_server.features.trials.rules.attempts._ROLL_CALL_MS", 200)
        room = await club.clients["Wren"].join(code := await wren.attempt())
    await room.finished()
    assert (room.info.starts_at, room.boards, room._seen.opening) == (None, {}, None)
    assert (room.phase, (await wren.read()).own.deals[0].tries_left) == ("cancelled", 1)
    assert (await win(wren)).code != code


async def test_a_try_that_is_running_at_the_close_ends_there_unsolved(club, site):
    trial = await hold(club, window=60)
    wren, rook = [await as_player(club, name, trial) for name in ("Wren", "Rook")]
    room, _, closes_at = await begin(wren), await rook.attempt(), (await trial.read()).closes_at
    assert room.info.ends_at == closes_at
    await site.down_until_ms(closes_at - 500)
    info = await closed(trial)
    await room.finished()
    assert (room.info.end_reason, room.info.ends_at, info.playing) == ("closed", closes_at, 0)
    assert await table(trial) == [(1, "Wren", 0)]


@embedded
async def test_a_trial_opens_at_its_time(club, site):
    now = site.node.runtime.clock.wall()
    trial = await hold(club, opens_at=now + 7_200_000)
    info = await trial.read()
    assert (info.phase, info.own.barred, info.own.next) == ("upcoming", "this trial has not opened yet", None)
    await refused(trial.attempt(), ErrorCode.WRONG_PHASE)
    await site.down_for(7200)
    await win(trial)
    assert (await trial.read()).closes_at == now + 7_200_000 + WINDOW * 1000


async def test_pages_share_a_place_across_their_edge_and_a_player_is_found_by_name(club):
    trial = await hold(club)
    await win(trial)
    for name in "ABCD":
        await give_up(await as_player(club, name, trial))
    pages = [await table(trial, offset=offset, limit=2) for offset in (0, 1, 2, 4, 5)]
    assert [[place for place, _, _ in page] for page in pages] == [[1, 2], [2, 2], [2, 2], [2], []]
    assert await table(trial, player="c") == [(2, "C", 0)]
    assert sorted([row.name async for row in trial.standings()]) == [*"ABCD", "Olga"]


@embedded
async def test_the_sheet_has_every_row_and_keeps_names_as_text(club, site, monkeypatch):
    monkeypatch.setattr("freecell_server.features.trials.routes._ROWS_A_PIECE", 1)
    trial = await hold(club, deals=2)
    won = await win(await as_player(club, "=1+1", trial), 2)
    await give_up(await as_player(club, "Bot", trial, bot=True))
    _, _, body = await http(site.url, f"/api/trials/{trial.code}/standings.csv")
    first, second = csv.DictReader(io.StringIO(body.decode("utf-8-sig")))
    assert (first["name"], first["deal_2_ms"], first["races"]) == ("'=1+1", str(won.me.time_ms), won.code)
    assert (second["place"], second["program"], second["deal_1_tries"]) == ("2", "yes", "1")


async def test_pace_bars_show_the_leader_the_median_and_rivals_but_never_oneself(club):
    for room in await club.race("Wren", "Rival"):
        await room.forfeit()
    await eventually(lambda: has_rivals(club.clients["Wren"]))
    trial = await hold(club, tries=2)
    wren = await as_player(club, "Wren", trial)
    room = await begin(wren)
    assert await room.pace() == []
    await win(await as_player(club, "Program", trial, bot=True))
    won = {name: await win(await as_player(club, name, trial)) for name in ("A", "B", "C")}
    await give_up(await as_player(club, "Rival", trial))
    order = [name for _, name, _ in await table(trial)]
    runs = await room.pace()
    assert [(run.role, run.name) for run in runs] == [
        ("leader", order[0]),
        ("median", order[2]),
        ("rival", "Rival"),
    ]
    assert runs[0].home_ms == sorted(runs[0].home_ms)
    assert (len(runs[0].home_ms), runs[0].home_ms[-1], runs[2].home_ms) == (52, won[order[0]].me.time_ms, [])
    await trial.disqualify(order[0])
    assert order[0] not in [run.name for run in await room.pace()]
    assert order[1] not in [run.name for run in await won[order[1]].pace()]


async def has_rivals(client):
    return (await client.rivals("Wren")).total


@embedded
@pytest.mark.parametrize(
    ("settings", "invited", "says"),
    [
        ({"deals": 0}, [], "1 to 48 deals"),
        ({"deals": 49}, [], "1 to 48 deals"),
        ({"tries": 11}, [], "1 to 10 tries"),
        ({"window": 59}, [], "one minute to 31 days"),
        ({"window": 31 * 86_400 + 1}, [], "one minute to 31 days"),
        ({"time_limit": 0}, [], "one second to one day"),
        ({"countdown": -1}, [], "0 to 60"),
        ({"countdown": 60, "window": 60}, [], "shorter than the window"),
        ({"opens_at": 5}, [], "in the future"),
        ({"opens_at": 2**63}, [], "within a year"),
        ({"name": "x" * 81}, [], "80 characters"),
        ({"supermove": "any"}, [], "supermove"),
        ({"open": False}, ["Olga", "Nobody", "Ghost"], 'named "Nobody", "Ghost"'),
        ({"open": False}, ["Olga, Wren"], "a line of its own"),
        ({"open": True}, ["Olga"], "needs no invitations"),
    ],
    ids=str,
)
async def test_bad_settings_are_refused_and_nothing_is_created(club, site, settings, invited, says):
    async with Raw(site.url) as raw:
        await raw.ask("hello", name="Olga")
        answer = await raw.ask("create_trial", settings=settings, invited=invited)
    assert (answer["t"], says in answer["message"]) == ("error", True)
    keys = [thing[0] async for thing in site.node.runtime.store.scan()]
    assert [key for key in keys if key.startswith("trial:") and "DAILY" not in key] == []


@embedded
@pytest.mark.config(address_attempts=1)
async def test_an_address_has_only_so_many_tries_and_a_resume_is_free(club):
    trial = await hold(club, deals=2)
    assert await trial.attempt(1) == await trial.attempt(1)
    assert "1 tries" in await refused(trial.attempt(2), ErrorCode.LIMIT)


@embedded
async def test_only_listed_trials_are_listed_with_their_creators_names(club):
    listed, _ = await hold(club, name=" Spring\x1b[2J  cup "), await hold(club, public=False)
    await win(listed)
    [found] = [each for each in (await club.clients["Olga"].trials()).trials if each.date is None]
    assert (found.settings.name, found.creator.name, found.players) == ("Spring[2J cup", "Olga", 1)
    assert (await club.clients["Olga"].create_trial(TrialSettings())).ignored == []


async def test_a_backup_taken_in_mid_trial_goes_on_to_the_close_in_a_new_store(club, site, tmp_path):
    trial = await hold(club, deals=2)
    won, running = await win(trial), await begin(trial)
    await backup(site.node.runtime.store, tmp_path / "backup")
    await site.stop()
    other = {"redis_url": None, "data_dir": tmp_path / "other"}
    store = await open_store(**other)
    await restore(store, check(tmp_path / "backup"))
    await store.close()
    await site.start(**other)
    await counted(trial, await finish(running))
    assert (await close(site, trial)).standings[0].races == [won.code, running.code]
    assert (await club.clients["Olga"].replay(won.code)).runs


async def test_a_try_whose_end_the_store_has_lost_is_not_dropped_from_its_entry(club, site):
    trial = await hold(club)
    room = await begin(await as_player(club, "Wren", trial))
    node, player = site.node, club.clients["Wren"].player.id
    async with node.get(Trials).logs.open(trial.code) as log, node.get(Rooms).logs.open(room.code) as running:
        await node.get(Scorebook).count(log, player, room.code, running)
    [entry] = await node.get(Scorebook).entries(trial.code, [player])
    assert [(each.race, each.ending) for each in entry.attempts] == [(room.code, None)]
