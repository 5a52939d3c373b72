"""Live analysis and reviews: what they say, and who is told when."""

import asyncio

import pytest

from freecell_client import Game, Refusal
from freecell_protocol.analysis import Split
from freecell_protocol.engine import Rules
from freecell_protocol.to_client import Analysis
from freecell_server import serve
from freecell_server.features.analysis.analyst import Analyst
from freecell_server.features.analysis.rules.pace import Pace
from tests.support import dead_end
from tests.support.racing import Club, eventually, play, solution

one_store = pytest.mark.parametrize("store_options", ["embedded"], indirect=True)


async def verdict(room, seat, after):
    """Once it is settled: a dead end is named a moment after it is found."""

    def settled():
        found = room.verdicts.get(seat)
        return found and found.after == after and (found.outlook != "dead_end" or found.lost_n)

    await room.until(settled)
    return room.verdicts[seat]


async def test_the_spectator_and_the_review_both_name_the_losing_move(club):
    wren, rook = await club.room("Wren", "Rook")
    spectator = await club.spectator(wren.code)
    await spectator.analyse()
    await wren.start()
    await asyncio.gather(wren.started(), rook.started())
    await play(wren, dead_end.SOUND_MOVES)
    sound = await verdict(spectator, wren.seat, 3)
    assert (sound.outlook, 20 < sound.to_go < 100) == ("winnable", True)

    await play(wren, dead_end.MOVES[3:])
    lost = await verdict(spectator, wren.seat, 5)
    assert (lost.outlook, lost.lost_n, lost.lost_by) == ("dead_end", 4, dead_end.LOSING_WORDS)
    reader = await club.player(None)
    during = {player.name: player for player in (await reader.analysis(wren.code)).players}
    assert (during["Wren"].losing_move.left_n, during["Wren"].losing_move.winning_line) == (None, [])

    await play(wren, ["undo", "undo"])
    assert (await verdict(spectator, wren.seat, 7)).outlook == "winnable"
    await play(rook, solution())
    await wren.forfeit()
    await spectator.until(lambda: spectator.splits[rook.seat][-1].time_ms is not None)

    review = await reader.analysis(wren.code)
    winner, loser = review.players
    assert (winner.name, winner.losing_move, winner.splits) == ("Rook", None, spectator.splits[rook.seat])
    assert [each.seat for each in review.lead_changes] == [rook.seat]
    assert review.lead_changes == spectator.lead_changes
    assert loser.splits == [Split(13, None), Split(26, None), Split(39, None)]
    losing, times = (
        loser.losing_move,
        [each.time_ms for each in (await reader.replay(wren.code)).runs[0].actions],
    )
    assert (losing.n, losing.move, losing.notation) == (4, dead_end.LOSING_MOVE, dead_end.LOSING_NOTATION)
    assert (losing.left_n, losing.time_ms, losing.stayed_ms) == (7, times[3], times[6] - times[3])
    assert [each.outlook == "dead_end" for each in loser.verdicts] == [False] * 4 + [True] * 3 + [False]
    game = Game.new(dead_end.DEAL)
    for move in (*dead_end.SOUND_MOVES, *losing.winning_line):
        game = game.play(move)
    assert game.board.is_won


@pytest.mark.parametrize("store_options", ["redis"], indirect=True)
async def test_another_node_tells_the_same_and_its_line_obeys_the_rooms_rules(club, config):
    [wren] = await club.race("Wren", autoplay=False, supermove="linear")
    async with serve(config) as other, Club(other.url) as there:
        spectator = await there.spectator(wren.code)
        await spectator.analyse([wren.seat])
        await play(wren, dead_end.MOVES)
        assert (await verdict(spectator, wren.seat, 5)).lost_n == 4
        await wren.forfeit()
        [player] = (await there.clients[None].analysis(wren.code)).players
    game = Game.new(dead_end.DEAL, Rules(supermove="linear", autoplay=False))
    for move in (*dead_end.SOUND_MOVES, *player.losing_move.winning_line):
        game = game.play(move)
    assert game.board.is_won


@one_store
async def test_it_lags_with_the_boards_unless_you_hold_the_caster_key(club):
    wren, rook = await club.race("Wren", "Rook", spectator_delay=60, caster=True)
    late, caster = (
        await club.spectator(wren.code),
        await club.spectator(wren.code, caster_key=club.caster_key),
    )
    await asyncio.gather(late.analyse(), caster.analyse())
    await play(wren, dead_end.MOVES)
    await play(rook, solution()[:-1])
    await verdict(caster, wren.seat, 5)
    await verdict(caster, rook.seat, len(solution()) - 1)
    await late.until(lambda: len(late.verdicts) == 2)
    assert {(each.after, each.outlook) for each in late.verdicts.values()} == {(0, "winnable")}
    assert (late.lead_changes, late.splits[rook.seat][0].time_ms) == ([], None)
    read = await (await club.player(None)).analysis(wren.code)
    assert [(each.losing_move, len(each.verdicts)) for each in read.players] == [(None, 1)] * 2
    assert (read.boards, read.lead_changes) == ("delayed", [])

    await asyncio.gather(wren.forfeit(), rook.forfeit())
    assert (await verdict(late, wren.seat, 5)).lost_n == 4


@one_store
async def test_a_racer_gets_none_until_they_are_done(club):
    wren, rook = await club.room("Wren", "Rook", rivals="boards")
    finch = await (await club.player("Finch")).watch(wren.code)
    heard = []
    finch.listen(heard.append)
    await finch.analyse()
    await finch.sit()
    await wren.start()
    with pytest.raises(Refusal, match="not for someone who is racing"):
        await wren.analyse()
    await rook.started()
    await rook.forfeit()
    await rook.analyse()
    await verdict(rook, wren.seat, 0)
    await finch.say("Anything?")
    assert not any(isinstance(update, Analysis) for update in heard)


@one_store
async def test_a_dead_end_is_over_for_someone_who_forfeits_in_it(club):
    wren, _ = await club.race("Wren", "Rook")
    await play(wren, dead_end.MOVES)
    await wren.forfeit()

    async def stayed():
        return (await club.clients["Wren"].analysis(wren.code)).players[-1].losing_move.stayed_ms

    first, read_at = await stayed(), wren.now()
    await eventually(lambda: wren.now() > read_at + 20)
    assert await stayed() == first


@one_store
async def test_a_room_that_hides_its_boards_hides_its_analysis(club):
    [wren] = await club.race("Wren", spectator_delay=None)
    with pytest.raises(Refusal, match="only after the race"):
        await club.clients["Wren"].analysis(wren.code)


@one_store
async def test_the_solver_works_only_on_boards_that_are_watched(club, server):
    analyst = server._node.get(Analyst)
    wren, rook = await club.race("Wren", "Rook")
    spectator = await club.spectator(wren.code)
    await play(wren, dead_end.MOVES)
    await spectator.until(lambda: spectator.racers[wren.seat].moves == 5)
    assert analyst.searches == 0
    await spectator.analyse([rook.seat])
    await verdict(spectator, rook.seat, 0)
    await eventually(lambda: not analyst._spent)
    assert (analyst.searches, list(spectator.verdicts)) == (1, [rook.seat])


@one_store
@pytest.mark.config(analysis_processes=0)
async def test_without_a_solver_there_are_still_splits(club):
    [wren] = await club.race("Wren")
    await play(wren, solution())
    [player] = (await club.clients["Wren"].analysis(wren.code, wait=False)).players
    assert {each.outlook for each in player.verdicts} == {"unknown"}
    assert all(split.time_ms is not None for split in player.splits)


def test_the_lead_changes_only_when_another_is_alone_in_front():
    pace = Pace([0, 1])
    for time_ms, (seat, home) in enumerate([(0, 2), (1, 2), (0, 3), (1, 14), (1, 0), (1, 15)]):
        pace.note(seat, home, time_ms)
    assert [(each.time_ms, each.seat) for each in pace.lead_changes] == [(0, 0), (3, 1), (4, 0), (5, 1)]
    assert pace.splits(1) == [Split(13, 3), Split(26, None), Split(39, None)]
