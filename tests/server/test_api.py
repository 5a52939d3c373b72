"""The HTTP routes, and the results behind them."""

import asyncio
import json
from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from freecell_protocol.engine import Game
from freecell_server.features.results import entries as results
from freecell_server.features.results.folds import Folds
from freecell_server.features.tournaments import routes
from tests.support.commands import freecell_race
from tests.support.racing import eventually, play, solution
from tests.support.raw import http


async def get(club, path):
    status, headers, body = await http(club.url, path)
    assert headers["Content-Type"] == "application/json"
    return json.loads(body) if status == 200 else status


async def total(club, path, expected):
    async def page():
        found = await get(club, path)
        return found if found["total"] == expected else None

    return await eventually(page)


async def test_health_and_methods(server):
    assert (await http(server.url, "/healthz"))[::2] == (200, b"ok\n")
    assert (await http(server.url, "/healthz", "HEAD"))[::2] == (200, b"")
    assert (await http(server.url, "/healthz", "DELETE"))[0] == 405


async def test_a_race_has_the_fields_that_scripts_rely_on(club):
    wren, rook = await club.race("Wren", "Rook")
    await play(wren, solution())
    await rook.forfeit()
    race = await get(club, f"/api/races/{wren.code.lower()}")
    assert (race["race"], race["phase"], race["deal"]) == (wren.code, "finished", 1)
    assert [
        [each[key] for key in ("name", "place", "status", "moves", "time_ms")] for each in race["standings"]
    ] == [
        ["Wren", 1, "finished", len(solution()), wren.me.time_ms],
        ["Rook", 2, "forfeited", 0, None],
    ]


async def test_the_moves_file_has_each_final_line_and_passes_verify(club, tmp_path):
    wren, rook = await club.race("Wren", "#2 1h")
    await play(wren, ["1a", "2b", "restart", *solution()[:20], "undo", *solution()[19:]])
    await play(rook, solution())
    text = await club.clients["Wren"].moves(wren.code)
    assert text.count("h") >= 2 * 52
    (tmp_path / "moves.txt").write_text(text)
    verified = await freecell_race("verify", tmp_path / "moves.txt", "--dialect", "fc-solve", "--json")
    assert (verified.status, [game["outcome"] for game in verified.objects]) == (0, ["won", "won"])


async def test_a_replay_has_every_action_with_its_time(club):
    [wren] = await club.race("Wren")
    actions = [solution()[0], "undo", *solution()]
    await play(wren, actions)
    [run] = (await club.clients["Wren"].replay(wren.code)).runs
    assert [timed.action for timed in run.actions] == actions
    assert (run.actions[-1].time_ms, run.actions[-1].cards_home) == (wren.me.time_ms, 52)
    board = Game.new(1).board
    for source, target, cards in (step for timed in run.actions for step in timed.steps):
        board = board.after(bytes((source << 4 | target, cards)))
    assert board.is_won


async def test_histories_are_paged_newest_first_and_hold_each_race_once(club, server):
    codes = []
    for _ in range(3):
        [room] = await club.race("Red kite/2")
        await room.forfeit()
        codes.append(room.code)
    [cancelled] = await club.race("Red kite/2")
    await cancelled.cancel()
    path = f"/api/players/{quote('RED KITE/2', safe='')}"
    await total(club, path, 3)
    await server._node.get(Folds).run()
    pages = [await get(club, f"{path}?limit=2&offset={offset}") for offset in (0, 2)]
    assert [race["race"] for page in pages for race in page["races"]] == codes[::-1]
    assert len(await server._node.runtime.store.read_log(results.LOG)) == 3


async def test_best_times_keep_each_persons_best_and_leave_out_bots_and_hints(club):
    await club.player("Program", bot=True)
    wren, program, helped = await club.race("Wren", "Program", "Helped", hints=True)
    await helped.hint()
    for room in (program, helped, wren):
        await play(room, solution())
    [again] = await club.race("Wren")
    await play(again, solution())
    await total(club, "/api/players/Wren", 2)
    [best] = (await club.clients["Wren"].deal_page(1)).best
    assert (best.name, best.time_ms) == ("Wren", min(wren.me.time_ms, again.me.time_ms))


async def test_what_is_missing_or_mistyped_is_said_in_json(club):
    for path in ("/api/races/NOSUCH", "/api/races/%00", "/api/players/nobody", "/api/what", "/nothing"):
        assert await get(club, path) == 404
    for path in ("/api/deals/0", "/api/deals/x", "/api/deals/1?limit=101", "/api/deals/1?offset=-1"):
        assert await get(club, path) == 400
    assert [(await get(club, f"/api/deals/{n}"))["winnable"] for n in (1, 11982, 2**32)] == [
        True,
        False,
        None,
    ]


@pytest.mark.parametrize(
    "path",
    [
        "../__init__.py",
        "%2e%2e/py.typed",
        "..%2f..%2fdemo.py",
        "/etc/passwd",
        "..\\index.html",
        "a%00.js",
        "",
    ],
)
async def test_a_static_path_cannot_leave_its_folder(server, path):
    assert (await http(server.url, f"/static/{path}"))[0] == 404


async def test_store_batches_are_counted_in_a_histogram(server):
    def samples():
        families = text_string_to_metric_families(server._node.metrics.written("")[0].decode())
        [batches] = [family for family in families if family.name == "freecell_store_batch_seconds"]
        return {each.labels.get("le", each.name.rpartition("_")[2]): each.value for each in batches.samples}

    before = samples()
    for seconds in (0.001, 0.002, 60):
        server._node.runtime.writer.on_batch(seconds)
    added = {name: value - before[name] for name, value in samples().items()}
    assert [added[name] for name in ("0.0005", "0.001", "0.0025", "10.0", "+Inf", "count")] == [
        0,
        1,
        2,
        2,
        3,
        3,
    ]
    assert added["sum"] == pytest.approx(60.003)


async def test_polls_for_live_games_that_come_together_share_one_read(club, monkeypatch):
    reads = []

    async def slow_read(tournament, _):
        reads.append(tournament.code)
        await asyncio.sleep(0.05)
        return []

    monkeypatch.setattr(routes, "live_games", slow_read)
    monkeypatch.setattr(routes, "_LIVE_MS", 10**15)
    code = (await (await club.player("Wren")).create_tournament()).code
    answers = await asyncio.gather(*(get(club, f"/api/tournaments/{code}/live") for _ in range(5)))
    assert (answers, reads) == ([{"games": []}] * 5, [code])
