"""An impossible pace, practised times, evidence, voids, and a farm of throwaway names."""

import itertools
import random

import pytest
from msgspec.structs import replace

from freecell_client import Settings
from freecell_protocol import to_server as msg
from freecell_protocol.rooms import Racer
from freecell_server.cli.commands import run_on
from freecell_server.features.players.service import Players
from freecell_server.features.results import entries
from freecell_server.features.results.folds import Folds
from freecell_server.features.results.voids import Voids
from freecell_server.features.rooms.rules.standings import unrated
from freecell_server.features.rooms.service import Rooms
from freecell_server.store import Commit, Delete
from tests.server.community.staff import RATED, notices, rated_race
from tests.server.race.table import Table
from tests.server.test_tournaments import evening, start_game
from tests.server.trials.playing import as_player, begin, finish, hold, refused, table, win
from tests.support.racing import comes_to, eventually, play, solution

MOVES = len(solution())


@pytest.mark.parametrize(("silence_ms", "why"), [(MOVES * 150 - 1, "pace"), (MOVES * 150, None)])
def test_the_whole_run_is_judged_so_a_burst_after_silence_is_not_caught(silence_ms, why):
    race = Table("A", "B", spectator_delay=60).start()
    race.race = replace(race.race, fastest_pace_ms=150)
    race.wait(silence_ms)
    race.play("A", solution())
    assert unrated(race.race) == why


@pytest.mark.config(fastest_pace_ms=150)
async def test_a_win_at_an_impossible_pace_counts_for_nothing(club):
    cheat, wren = await club.race("Cheat", "Wren", **RATED)
    await play(cheat, solution())
    await wren.forfeit()
    reader = club.clients["Wren"]
    report = await reader.race(wren.code)
    assert (report.unrated, [each.too_fast for each in report.standings]) == ("pace", [True, False])

    async def page():
        return (found := await reader.player_page("Cheat")).total and found

    page = await eventually(page)
    assert (page.rating, page.best_times.total, page.stats.wins, (await reader.deal_page(1)).total) == (
        None,
        0,
        0,
        0,
    )

    trial = await hold(club, tries=2)
    own = await as_player(club, "Cheat", trial)
    await win(own)
    await win(await as_player(club, "Program", trial, bot=True))
    assert await table(trial) == [(1, "Program", 1)]
    mine = (await own.read()).own
    assert (mine.standing.place, mine.standing.results[0].struck, mine.next) == (None, 1, None)


async def test_best_times_tell_a_first_sight_from_a_practised_deal(server, club):
    wren, rook = await club.race("Wren", "Rook", **RATED)
    await play(wren, solution()[:-1])
    await play(rook, solution())
    await play(wren, solution()[-1:])

    async def times():
        return [(it.name, it.first_sight, it.first_sight_ms) for it in (await reader.deal_page(1)).best]

    reader = club.clients["Wren"]
    await comes_to(times, [("Rook", True, rook.me.time_ms), ("Wren", True, wren.me.time_ms)])
    for ms in range(4):
        practised = replace(wren.me, time_ms=ms)
        await fold(
            server._node, [entries.Result(f"PRACTICE{ms}", 1, Settings(deal=1), 2**50, [practised], "alone")]
        )
    assert await times() == [("Wren", False, wren.me.time_ms), ("Rook", True, rook.me.time_ms)]


async def ratings(client, *names):
    return [(page := await client.player_page(name)).rating and page.rating.rating for name in names]


async def test_voiding_a_race_gives_the_points_back_tells_the_victim_and_can_be_undone(server, club, staff):
    first = await rated_race(club, "Cheat", "Wren")
    await rated_race(club, "Wren", "Rook")
    wren, names = club.clients["Wren"], ("Cheat", "Wren", "Rook")
    before = await ratings(wren, *names)
    voided = await staff.act(msg.VoidRace, first, reason="a solver")
    await comes_to(lambda: ratings(wren, *names), [None, 1605, 1395])
    assert ((await wren.race(first)).ruling, [it.name for it in (await wren.deal_page(1)).best]) == (
        "voided",
        ["Wren"],
    )
    assert (
        "rating and records are as if it had not happened. The reason: a solver" in (await notices(wren))[0]
    )
    await refused(staff.act(msg.VoidRace, first), "wrong_phase")

    await run_on(server._node, ["void-player", "Cheat"])
    await staff.undo(voided)
    await server._node.get(Folds).run()
    assert await ratings(wren, *names) == [None, 1605, 1395]
    await run_on(server._node, ["restore-player", "Cheat"])
    assert (await ratings(wren, *names), (await wren.race(first)).ruling) == (before, None)


async def test_the_notice_of_a_void_speaks_of_no_rating_after_an_unrated_race(club, staff):
    wren, rook = await club.race("Wren", "Rook")
    for room in wren, rook:
        await room.forfeit()
    await staff.act(msg.VoidRace, wren.code)
    [notice] = await notices(club.clients["Wren"])
    assert "so your records are as if" in notice


async def test_voiding_a_player_leaves_their_rivals_runs_even_after_they_have_deleted_themselves(
    club, staff, monkeypatch
):
    monkeypatch.setattr("freecell_server.features.moderation.voiding._AT_A_TIME", 1)
    three = await rated_race(club, "Cheat", "Wren", "Rook", finishers=2)
    await rated_race(club, "Cheat", "Rook")
    cheat, wren = club.clients["Cheat"], club.clients["Wren"]
    await cheat.account.delete("Cheat")
    await staff.act(msg.VoidPlayer, cheat.player.id)
    await comes_to(lambda: ratings(wren, "Wren", "Rook"), [1605, 1395])
    page = await wren.player_page("Wren")
    assert (page.races[0].result.place, page.best_times.total, (await wren.race(three)).ruling) == (
        1,
        1,
        "corrected",
    )
    assert [each.place for each in (await wren.race(three)).after_voids] == [None, 1, 2]
    assert [(each.name, each.losses) for each in (await wren.rivals("Rook")).rivals] == [("Wren", 1)]
    assert ["you have back what you lost" in each for each in await notices(club.clients["Rook"])] == [True]


async def test_the_viewers_of_an_unrated_race_are_told_of_a_void_and_its_undoing(club, staff):
    cheat, wren = await club.race("Cheat", "Wren")
    await wren.forfeit()
    await finish(cheat)
    await wren.until(lambda: wren.is_over)
    assert wren.info.unrated
    voided = await staff.act(msg.VoidPlayer, club.clients["Cheat"].player.id)
    await wren.until(lambda: wren.ratings)
    assert {each.seat: each.place for each in wren.ratings.after_voids} == {cheat.seat: None, wren.seat: 1}
    await staff.undo(voided)
    await wren.until(lambda: not wren.ratings.after_voids)


async def test_a_void_mends_an_open_trial_and_a_finished_tournament(club, staff):
    trial = await hold(club)
    for name in "Cheat", "Wren":
        await win(await as_player(club, name, trial))
    desk, entered = await evening(club, "Cheat", "Wren")
    await desk.start()
    await finish((await start_game(club, *entered))[0])
    await desk.until(lambda: desk.info.champion == "Cheat")
    before = await table(trial)

    voided = await staff.act(msg.VoidPlayer, club.clients["Cheat"].player.id)
    await comes_to(lambda: table(trial), [(1, "Wren", 1)])
    await desk.until(lambda: desk.info.champion == "Wren")
    assert (desk.info.standings[1].status, desk.info.audit[-1].by) == ("disqualified", "A moderator")
    await staff.undo(voided)
    await comes_to(lambda: table(trial), before)
    await desk.until(lambda: desk.info.champion == "Cheat")


async def test_evidence_points_out_a_solver_and_bans_nobody(club, staff):
    race = await rated_race(club, "Cheat", "Wren")
    cheat, wren = (await staff.moderator.moderation.race(race)).runs
    assert (cheat.agreement, cheat.moves, wren.agreement, wren.notes) == (1, MOVES, None, [])
    assert ["very fast" in cheat.notes[0], "100% of the moves" in cheat.notes[-1]] == [True, True]
    blind = await as_player(club, "Cheat", await hold(club, blind=True))
    await refused(staff.moderator.moderation.race((await win(blind)).code), "not_allowed")
    await refused(staff.moderator.moderation.race((await club.race("Rook"))[0].code), "wrong_phase")
    sealed = await finish(
        await begin(daily := club.clients["Cheat"].trial((await club.clients["Cheat"].daily()).trial))
    )
    await daily.read()
    file = await staff.moderator.moderation.player(cheat.player.id)
    assert ([run.race for run in file.runs], file.banned, file.can_act) == ([sealed.code, race], None, True)


async def fold(node, results):
    commit = Commit()
    for result in results:
        entries.append(commit, result, 0)
    await node.runtime.writer.commit(commit)
    await node.get(Folds).run()


async def fold_races(node, orders):
    """Each is the names of a rated race, the winner first."""
    names = dict.fromkeys(itertools.chain(*orders))
    ids = {name: (await node.get(Players).register(name, name * 32, bot=False)).id for name in names}
    results = []
    for number, order in enumerate(orders):
        racers = [Racer(seat=i, player=ids[name], name="", place=i + 1) for i, name in enumerate(order)]
        results.append(entries.Result(f"RACE{number}", 1, Settings(), number, racers, None, edition=2))
    await fold(node, results)
    return ids


CLUB = ["Wren", "Rook", "Lark", "Tern", "Swift"]
FARMS = {
    "one duel each": [("Farmer", f"Name {n}") for n in range(30)],
    "five duels each": [("Farmer", f"Name {n}") for _ in range(5) for n in range(30)],
    "six at a time": [
        ("Farmer", *(f"Name {n}" for n in range(first, first + 6))) for first in range(0, 30, 6)
    ],
    "with one name in every race": [("Farmer", f"Name {n}", "Name 0") for n in range(1, 30)],
    "the same seven again and again": [
        ("Farmer", *(f"Name {(n + race) % 7}" for n in range(7))) for race in range(17)
    ],
}


@pytest.mark.parametrize("farm", FARMS)
async def test_a_farm_of_thirty_names_does_not_reach_the_top_and_a_club_of_five_is_all_there(
    server, club, staff, farm
):
    draw = random.Random(1)
    duels = [tuple(draw.sample(pair, 2)) for _ in range(3) for pair in itertools.combinations(CLUB, 2)]
    ids = await fold_races(server._node, FARMS[farm] + duels)
    board = (await staff.owner.leaderboard(limit=100)).players
    [farmer] = [row for row in board if row.name == "Farmer"]
    assert (board[0].name in CLUB, {row.name for row in board} >= set(CLUB)) == (True, True)
    assert (farmer.rating > board[0].rating, farmer.rating - farmer.held_back) == (True, 1500)
    counted = [row.rating - row.held_back for row in board]
    assert counted == sorted(counted, reverse=True)
    if farm == "one duel each":
        assert farmer.rating == 2492
        notes = (await staff.moderator.moderation.player(ids["Farmer"])).notes
        assert notes[0] == "30 of 30 wins are over 30 names with hardly a race but those losses."


async def test_an_honest_players_points_are_soon_released_and_a_regulars_farm_is_not(server, club):
    draw = random.Random(2)
    duels = [tuple(draw.sample(pair, 2)) for _ in range(10) for pair in itertools.combinations(CLUB, 2)]
    await fold_races(server._node, duels + [("Swift", f"Name {n}") for n in range(30)])
    board = {row.name: row for row in (await (await club.player(None)).leaderboard(limit=100)).players}
    assert [name for name in CLUB if board[name].held_back] == ["Swift"]
    assert board["Swift"].rating > max(board[name].rating for name in CLUB[:4])
    assert board["Swift"].rank > 1


async def test_a_race_that_only_a_node_remembers_cannot_be_voided(server, club, staff):
    """The store has lost it. A tournament would open it again under the same code, and that would be void."""
    code, runtime = await rated_race(club, "Cheat", "Wren"), server._node.runtime
    async with server._node.get(Rooms).logs.open(code) as room:
        await runtime.writer.commit(Commit([Delete(room.key)]))
        await refused(staff.act(msg.VoidRace, code), "unavailable")
    assert await server._node.get(Voids).of(code) == {}


async def test_a_race_that_was_packed_while_a_node_held_it_can_be_voided(server, club, staff):
    code, runtime = await rated_race(club, "Cheat", "Wren"), server._node.runtime
    async with server._node.get(Rooms).logs.open(code) as room:
        await runtime.due.do_now(f"pack:{code}")
        assert len(await runtime.store.read_log(room.key)) == 1
        await staff.act(msg.VoidRace, code)
