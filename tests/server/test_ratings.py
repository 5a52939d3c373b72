"""Ratings and records: what is rated, once, and what a ruling or a rebuild makes of it."""

import asyncio
import random
from dataclasses import replace

import msgspec
import pytest

from freecell_client import Refusal, Settings, TournamentSettings
from freecell_protocol.rooms import Racer
from freecell_server import serve
from freecell_server.cli.commands import run_on
from freecell_server.features.players.service import Players
from freecell_server.features.results import entries as results
from freecell_server.features.results.folds import Folds
from freecell_server.features.results.reader import ResultReader
from freecell_server.features.results.rules import Skill, after_race
from freecell_server.store import Append, Commit, Schedule
from tests.support.racing import Club, eventually, play, solution

RATED = {"deal": None, "spectator_delay": 60}


@pytest.fixture(autouse=True)
def every_draw_is_deal_1(monkeypatch):
    monkeypatch.setattr("freecell_server.features.rooms.service.draw_deal", lambda _: 1)
    monkeypatch.setattr("freecell_server.features.tournaments.rules.fixtures.deal_for", lambda *_: 1)


async def win(room):
    await play(room, solution())


async def test_a_rated_race_changes_ratings_and_shows_everywhere(club):
    wren, rook = await club.race("Wren", "Rook", **RATED)
    await win(wren)
    await rook.forfeit()
    changes = await rook.rated()
    assert [(each.before, each.after, each.provisional) for each in changes.values()] == [
        (1500, 1605, True),
        (1500, 1395, True),
    ]
    client = club.clients["Wren"]
    assert (await client.race(wren.code)).ratings == list(changes.values())
    assert await (await club.spectator(wren.code)).rated() == changes

    board = await client.leaderboard()
    assert [(row.rank, row.name, row.rating, row.provisional) for row in board.players] == [
        (1, "Wren", 1605, True),
        (2, "Rook", 1395, True),
    ]
    assert [row.rank for row in (await client.leaderboard(offset=1, limit=1)).players] == [2]
    page = await client.player_page("Wren")
    assert (page.rating.races, page.rating.uncertainty) == (1, 323)
    assert [(point.race, point.rating) for point in page.chart] == [(wren.code, 1605)]
    assert page.races[0].rating == changes[wren.seat]
    assert [(best.deal, best.seat) for best in page.best_times.best] == [(wren.info.deal, wren.seat)]
    assert [(row.name, row.wins, row.losses) for row in page.rivalries.rivals] == [("Rook", 1, 0)]
    assert [(row.name, row.wins, row.losses) for row in (await client.rivals("Rook")).rivals] == [
        ("Wren", 0, 1)
    ]


async def test_each_thing_that_keeps_a_race_unrated(club, server):
    async def reason(*names, bot=False, **settings):
        rooms = await club.room(*names, **RATED | settings)
        if bot:
            await rooms[0].add_bot("easy")
        await rooms[0].start()
        for room in rooms:
            await room.started()
        for room in rooms:
            await room.forfeit()
        assert await rooms[0].rated() == {}
        return rooms[0].info.unrated

    await club.player("Program", bot=True)
    assert await reason("Wren", "Rook", deal=1) == "deal"
    assert await reason("Wren", "Rook", hints=True) == "hints"
    assert await reason("Wren", "Rook", rivals="boards") == "rivals"
    assert await reason("Wren", "Rook", spectator_delay=59) == "delay"
    assert await reason("Wren", "Rook", caster=True) == "caster"
    assert await reason("Wren", "Rook", bot=True) == "bots"
    assert await reason("Wren", "Rook", "Program") == "bots"
    assert await reason("Wren") == "alone"
    await server._node.get(Folds).run()
    assert (await club.clients["Wren"].leaderboard()).total == 0


async def test_a_program_cannot_play_as_a_person(club):
    await club.player("Wren")
    with pytest.raises(Refusal, match="a name of its own"):
        await club.player("Wren", bot=True)


async def test_someone_whose_host_started_without_them_is_not_rated(club):
    for names, rated in (("Wren", "Finch"), 0), (("Wren", "Rook", "Finch"), 2):
        *present, absent = await club.race(*names, **RATED, grace=0)
        await absent.close()
        for room in present[1:]:
            await room.forfeit()
        await win(present[0])
        assert list(await present[0].rated()) == list(range(rated))


async def test_a_new_result_is_folded_without_reading_the_old_ones(club, server, monkeypatch):
    node, read = server._node, []
    assert "(0 entries)" in await run_on(node, ["rebuild"])
    old = [Append(results.LOG, msgspec.msgpack.encode(each)) for each in made_up_log(1, list("abcd"))[1]]
    await node.runtime.writer.commit(Commit(old))
    await node.get(Folds).run()
    read_log = node.runtime.store.read_log

    async def counted(key, *where):
        entries = await read_log(key, *where)
        read.extend(entry.position for entry in entries if key == results.LOG)
        return entries

    monkeypatch.setattr(node.runtime.store, "read_log", counted)
    wren, rook = await club.race("Wren", "Rook", **RATED)
    await asyncio.gather(wren.forfeit(), rook.forfeit(), wren.rated())
    assert set(read) == {len(old), len(old) + 1}


async def test_a_host_who_races_cannot_decide_a_rated_race(club):
    host, rival = await club.race("Wren", "Rook", **RATED)
    for act in (host.cancel(), host.disqualify(rival.seat)):
        with pytest.raises(Refusal, match="cannot decide its result"):
            await act


@pytest.mark.parametrize("store_options", ["redis"], indirect=True)
async def test_races_that_end_together_on_two_nodes_each_count_once(club, config):
    async with serve(config) as other, Club(other.url) as there:
        await club.player("Wren")
        there.clients["Wren"] = club.clients["Wren"]
        races = [await each.race("Wren", f"Rival {n}", **RATED) for n, each in enumerate([club, there] * 3)]
        for mine, _ in races:
            await mine.forfeit()
        await asyncio.gather(*(rival.forfeit() for _, rival in races))
        changes = [(await mine.rated())[mine.seat] for mine, _ in races]
    page = await club.clients["Wren"].player_page("Wren")
    assert page.rating.races == len(page.chart) == len(changes) == 6
    assert page.rating.uncertainty == min(point.uncertainty for point in page.chart) < 300


async def final_under_way(club):
    organiser = await club.player("Organiser")
    desk = await organiser.follow((await organiser.create_tournament(TournamentSettings(countdown=0))).code)
    for name in ("Wren", "Rook"):
        await (await (await club.player(name)).follow(desk.code)).enter()
    await desk.start()
    await desk.until(lambda: desk.info.matches and desk.info.matches[0].race)
    match = desk.info.matches[0]
    wren, rook = [await club.clients[name].join(match.race) for name in ("Wren", "Rook")]
    await asyncio.gather(wren.ready(), rook.ready(), wren.started(), rook.started())
    return organiser, desk, match, wren, rook


async def test_withdrawing_in_mid_game_is_a_rated_loss_that_stays_in_the_tournament(club):
    _, desk, match, wren, rook = await final_under_way(club)
    await play(rook, solution()[:3])
    await (await club.clients["Rook"].follow(desk.code)).withdraw()
    assert (await wren.rated())[rook.seat].after == 1395
    assert [(each.name, each.status) for each in wren.standings] == [
        ("Wren", "unfinished"),
        ("Rook", "forfeited"),
    ]
    await desk.until(lambda: desk.info.champion == "Wren")
    await eventually(lambda: desk.info.matches[0].races == (match.race,))
    [final] = desk.info.matches
    assert (final.how, [slot.score for slot in final.slots]) == ("walkover", [1, 0])


async def test_an_organisers_correction_and_replay_reach_ratings_and_records(club):
    organiser, desk, match, wren, rook = await final_under_way(club)
    await play(rook, solution()[:30])
    [game] = await organiser.live_games(desk.code)
    assert (game.race, game.gap) == (match.race, rook.me.cards_home)
    await win(wren)
    assert (await wren.rated())[wren.seat].after == 1605
    await desk.until(lambda: desk.info.champion == "Wren")

    await desk.correct(match.id, [match.slots[1].entrant], confirm=[])
    await wren.until(lambda: wren.ratings.ruling == "corrected")
    assert (await wren.rated())[wren.seat].after == 1395
    page = await organiser.player_page("Wren")
    assert (page.races[0].result.place, page.rivalries.rivals[0].losses, page.best_times.total) == (2, 1, 1)

    await desk.replay(match.id, confirm=[])
    await wren.until(lambda: wren.ratings.ruling == "voided")
    page = await organiser.player_page("Wren")
    assert (page.rating, page.chart, page.total, page.rivalries.total) == (None, [], 0, 0)
    assert (await organiser.deal_page(wren.info.deal)).best == (await organiser.leaderboard()).players == []
    assert (await organiser.race(match.race)).ruling == "voided"


async def test_a_tournament_is_seeded_by_the_ratings_at_its_start(club):
    organiser = await club.player("Organiser")
    created = await organiser.create_tournament(TournamentSettings(seeding="rating"))
    desk = await organiser.follow(created.code)

    async def beat(winner, loser):
        first, second = await club.race(winner, loser, **RATED)
        await second.forfeit()
        await win(first)
        await first.rated()

    def seeds():
        return [(each.name, each.rating) for each in sorted(desk.info.standings, key=lambda each: each.seed)]

    await beat("Wren", "Rook")
    for name in ("Finch", "Rook", "Wren"):
        await (await (await club.player(name)).follow(desk.code)).enter()
    await desk.until(lambda: seeds() == [("Wren", 1605), ("Rook", 1395), ("Finch", None)])
    await beat("Rook", "Wren")
    await desk.start()
    assert [name for name, _ in seeds()] == ["Rook", "Wren", "Finch"]


async def test_the_banned_leave_the_leaderboard_and_the_erased_every_list(club, server):
    wren, rook = await club.race("Wren", "Rook", **RATED)
    await rook.forfeit()
    await win(wren)
    await wren.rated()
    reader = await club.player(None)

    async def listed():
        return [row.name for row in (await reader.leaderboard()).players]

    await run_on(server._node, ["ban", "Wren"])
    assert (await listed(), await server._node.get(ResultReader).ghost_for("anyone", 1500)) == (
        ["Rook"],
        None,
    )
    await run_on(server._node, ["unban", "Wren"])
    assert await listed() == ["Wren", "Rook"]
    await run_on(server._node, ["erase", "Wren"])
    for _ in ("erased", "and rebuilt"):
        page = await reader.player_page("Rook")
        assert (await listed(), page.rating.rating, page.rivalries.rivals) == (["Rook"], 1395, [])
        assert (await reader.deal_page(wren.info.deal)).total == 0
        assert await server._node.get(ResultReader).ghost_for("anyone", 1500) is None
        await run_on(server._node, ["rebuild"])


def made_up_log(seed, players):
    """Results with rulings among them, and the results that are left once the rulings are applied."""
    draw = random.Random(seed)
    log, truth = [], {}
    for number in range(40):
        race, field = f"RACE{number}", draw.sample(players, draw.randint(2, 4))
        racers = [
            Racer(
                seat=seat,
                player=player,
                name="",
                moves=1,
                place=draw.randint(1, 3),
                time_ms=draw.randint(1, 10**6),
            )
            for seat, player in enumerate(field)
        ]
        truth[race] = results.Result(race, number % 20 + 1, Settings(), number, racers, None)
        log.append(truth[race])
    for result in draw.sample(log, 8):
        places = (
            {racer.seat: draw.randint(1, 3) for racer in result.standings} if draw.random() < 0.5 else None
        )
        log.insert(draw.randint(0, len(log)), results.Overruled(result.race, places))
        if places is None:
            del truth[result.race]
        else:
            racers = [msgspec.structs.replace(each, place=places[each.seat]) for each in result.standings]
            truth[result.race] = msgspec.structs.replace(result, standings=racers)
    return log, list(truth.values())


@pytest.mark.parametrize("seed", [1, 2])
async def test_rulings_and_a_rebuild_end_where_the_right_results_would_have(server, config, tmp_path, seed):
    names = ["Wren", "Rook", "Finch", "Lark", "Swift", "Tern"]

    async def fold(node, pick):
        players = [await node.get(Players).register(name, name * 16, bot=False) for name in names]
        players = [found.player for found in players]
        log = pick(made_up_log(seed, [player.id for player in players]))
        for start in range(0, len(log), 7):
            entries = [Append(results.LOG, msgspec.msgpack.encode(each)) for each in log[start : start + 7]]
            await node.runtime.writer.commit(Commit([*entries, Schedule(results.JOB, 0)]))
        await node.get(Folds).run()
        return players, log

    def told(race):
        return race.race, race.result.place, race.rating

    async def pages(node, players):
        return [
            (page.rating, page.chart, page.best_times, set(page.rivalries.rivals), *map(told, page.races))
            for page in [await node.get(ResultReader).player(player, 0, 100) for player in players]
        ] + [await node.get(ResultReader).leaderboard(0, 100)]

    async with serve(replace(config, redis_url=None, data_dir=tmp_path / "right")) as right:
        players, truth = await fold(right._node, lambda logs: logs[1])
        expected = await pages(right._node, players)
    skills = dict.fromkeys((player.id for player in players), Skill())
    for result in truth:
        after = after_race([skills[each] for each in result.players], [r.place for r in result.standings])
        skills |= zip(result.players, after, strict=True)
    assert [page[0] for page in expected[:-1]] == [skill.rating for skill in skills.values()]

    players, _ = await fold(server._node, lambda logs: logs[0])
    assert await pages(server._node, players) == expected
    await run_on(server._node, ["rebuild"])
    assert await pages(server._node, players) == expected
