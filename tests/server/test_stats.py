"""A player's games, wins, streaks and times."""

import itertools
import statistics
from random import Random

import pytest

from freecell_protocol.rooms import Racer, Settings
from freecell_server.cli.commands import run_on
from freecell_server.features.results.batch import Batch
from freecell_server.features.results.entries import Overruled, Result
from freecell_server.features.results.records import RecordsFold
from freecell_server.features.results.stats import StatsFold, games_key, read_stats
from tests.server.race.test_outcomes import EmptyStore
from tests.support.racing import eventually, play, solution


def result(number, time_ms):
    racer = Racer(seat=0, player="wren", name="", moves=9, place=1, time_ms=time_ms)
    return Result(f"RACE-{number}", 1, Settings(size=1), number, [racer], "alone", edition=2)


@pytest.mark.parametrize("seed", range(4))
async def test_the_figures_equal_a_count_of_the_games_that_stand(seed, monkeypatch):
    monkeypatch.setattr("freecell_server.features.results.stats._PAGE", 7)
    monkeypatch.setattr("freecell_server.features.results.stats_rules._RECENT_GAMES", 3)
    chance, batch, games, void = Random(seed), Batch(EmptyStore()), [], set()
    for position in range(1, 80):
        if games and chance.random() < 0.3:
            number = chance.randrange(len(games))
            void ^= {number}
            entry = Overruled(f"RACE-{number}", None if number in void else {0: 1})
        else:
            games.append(chance.choice([None, *chance.sample(range(1, 999), 3)]))
            entry = result(len(games) - 1, games[-1])
        for fold in RecordsFold(), StatsFold():
            await fold.apply(batch, position, entry)
        standing = [time_ms for number, time_ms in enumerate(games) if number not in void]
        streaks = [len(list(run)) if won else 0 for won, run in itertools.groupby(standing, bool)] or [0]
        wins, stats = [*filter(None, standing)], await read_stats(batch, "wren")
        assert (stats.games, stats.wins, stats.best_ms) == (len(standing), len(wins), min(wins, default=None))
        assert (stats.streak, stats.best_streak) == (streaks[-1], max(streaks))
        assert stats.recent_ms == wins[len(wins) - len(stats.recent_ms) :]
        assert stats.median_ms == (round(statistics.median(stats.recent_ms)) if stats.recent_ms else None)


@pytest.mark.parametrize(
    ("rival", "moves", "trial", "games", "wins"),
    [("bot", 2, None, 1, 0), ("bot", 0, None, 0, 0), ("rook", 0, None, 1, 1), (None, 0, "CUP", 1, 0)],
)
async def test_stopping_ahead_of_a_bot_wins_nothing_and_a_contest_counts_without_a_move(
    rival, moves, trial, games, wins
):
    racers = [Racer(seat=0, player="wren", name="", moves=moves, place=1, status="unfinished")]
    racers += [
        Racer(seat=1, player=rival, name="", place=2, strength="easy" if rival == "bot" else None)
    ] * bool(rival)
    batch = Batch(EmptyStore())
    for fold in RecordsFold(), StatsFold():
        await fold.apply(batch, 1, Result("RACE", 1, Settings(), 1, racers, "bots", edition=2, trial=trial))
    stats = await read_stats(batch, "wren")
    assert (stats.games, stats.wins) == (games, wins)


async def test_the_trend_compares_the_last_ten_times_with_the_ten_before():
    batch = Batch(EmptyStore())
    for number, time_ms in enumerate([999] * 5 + [300] * 10 + [250] * 10, 1):
        for fold in RecordsFold(), StatsFold():
            await fold.apply(batch, number, result(number, time_ms))
        assert ((await read_stats(batch, "wren")).trend_ms is None) == (number < 6)
    assert (await read_stats(batch, "wren")).trend_ms == -50


@pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
async def test_a_players_page_counts_what_they_played_until_they_are_erased(club, server):
    [untouched] = await club.race("Wren")
    await untouched.forfeit()
    wren, rook = await club.race("Wren", "Rook")
    for room in rook, wren:
        await play(room, solution()[:1])
        await room.forfeit()
    [won] = await club.race("Wren")
    await play(won, solution())

    async def figures(games):
        stats = (await club.clients["Wren"].player_page("Wren")).stats
        return stats.games == games and stats

    stats = await eventually(lambda: figures(2))
    assert (stats.wins, stats.streak, stats.recent_ms) == (2, 2, [won.me.time_ms])
    assert (await club.clients["Wren"].player_page("Rook")).stats.wins == 0
    await run_on(server._node, ["rebuild"])
    assert await figures(2) == stats
    await run_on(server._node, ["erase", "Wren"])
    assert await server._node.runtime.store.get([games_key(won.me.player)]) == [None]
