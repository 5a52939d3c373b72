from random import Random

import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.engine import Move
from freecell_server.features.rooms.rules import bots
from freecell_server.features.rooms.rules import commands as cmd
from freecell_server.features.rooms.rules.deadlines import due_at, ends_at
from tests.server.race.table import IDLE_MS, Table
from tests.support.racing import solution

TO_CELL = Move(0, 8)


def test_the_countdown_begins_when_the_last_racer_is_ready():
    table = Table("wren", "rook")
    table.ask(cmd.Asked("wren", msg.Ready()))
    assert table.race.phase == "open"
    table.ask(cmd.Asked("rook", msg.Ready()))
    table.wait(4999)
    assert table.race.phase == "countdown"
    assert table.refused(table.act("wren", TO_CELL)) == "wrong_phase"
    table.wait(1)
    assert table.race.phase == "running"


def test_unready_holds_the_room_open():
    table = Table("wren", "rook")
    for command in (
        cmd.Asked("wren", msg.Ready()),
        cmd.Asked("wren", msg.Ready(ready=False)),
        cmd.Asked("rook", msg.Ready()),
    ):
        table.ask(command)
    assert table.race.phase == "open"


def test_the_room_starts_when_the_only_unready_racer_leaves():
    table = Table("wren", "rook", "lark")
    for command in (
        cmd.Asked("wren", msg.Ready()),
        cmd.Asked("rook", msg.Ready()),
        cmd.Asked("lark", msg.Leave()),
    ):
        table.ask(command)
    assert table.race.phase == "countdown"


@pytest.mark.parametrize("settings", [{"min_racers": 3}, {"start": "host"}])
def test_two_who_are_ready_do_not_shut_out_an_invited_third(settings):
    table = Table("wren", "rook", **settings)
    table.ask(cmd.Asked("wren", msg.Ready()))
    table.ask(cmd.Asked("rook", msg.Ready()))
    table.wait(60_000)
    assert table.ask(cmd.Join("lark"))


def test_one_racer_waits_for_a_rival_unless_the_room_is_for_practice():
    shared, practice = Table("wren"), Table("wren", size=1)
    shared.ask(cmd.Asked("wren", msg.Ready()))
    practice.ask(cmd.Asked("wren", msg.Ready()))
    assert (shared.race.phase, practice.race.phase) == ("open", "countdown")


def test_a_full_or_started_room_seats_nobody_new_but_lets_its_racers_back():
    table = Table("wren", "rook", size=2)
    assert table.refused(cmd.Join("lark")) == "room_full"
    table.wait(90_000)
    table.start()
    assert table.refused(cmd.Join("lark")) == "wrong_phase"
    assert table.ask(cmd.Join("wren"))
    assert len(table.race.racers) == 2


def test_a_move_at_the_time_limit_is_late_even_if_no_timer_has_fired():
    table = Table("wren", "rook", time_limit=60).start()
    table.now += 60_000
    assert table.refused(table.act("wren", TO_CELL)) == "wrong_phase"
    assert (table.race.phase, table.race.end_reason) == ("finished", "time_limit")


def test_deadlines_that_passed_unnoticed_keep_their_own_times():
    table = Table("wren", time_limit=60)
    table.ask(cmd.Asked("host", msg.Start()))
    table.wait(1_000_000)
    assert table.race.ended_at == table.race.created_at + 65_000


def test_a_clock_that_goes_back_does_not_reorder_events():
    table = Table("wren").start()
    table.now -= 2000
    table.play("wren", [TO_CELL])
    assert table.events[-1].at == table.race.starts_at


def test_the_others_get_the_grace_after_the_first_finish():
    table = Table("wren", "rook", grace=30).start()
    table.wait(10_000)
    table.play("wren", solution())
    assert ends_at(table.race) == table.now + 30_000
    table.wait(30_000)
    assert table.race.end_reason == "grace"
    assert table.standings == [(1, "wren", "finished"), (2, "rook", "unfinished")]


def test_cancelled_is_final_and_differs_from_nobody_finishing():
    table = Table("wren", "rook", hints=True).start()
    table.ask(cmd.Asked("host", msg.Cancel()))
    final = table.race
    for command in (
        *(cmd.Asked("rook", kind()) for kind in (msg.Ready, msg.Leave, msg.Forfeit)),
        cmd.TakeHint("rook", final.opening.board),
        *(cmd.Asked("host", kind()) for kind in (msg.Start, msg.Cancel, msg.Leave)),
        cmd.Join("host"),
        cmd.Asked("host", msg.Remove(0)),
        cmd.Asked("host", msg.Disqualify(1)),
        cmd.SeatBot("host", "easy", ()),
        cmd.Rematch("host", "NEXT"),
        table.act("rook", TO_CELL),
    ):
        assert table.refused(command) == "wrong_phase", command
    table.ask(cmd.Join("rook"))
    table.ask(cmd.ReplaceHost("host", frozenset({"rook"})))
    table.wait(10**9)
    assert table.race is final
    assert [place for place, _, _ in table.standings] == [None, None]

    idle = Table("wren", "rook").start()
    idle.wait(900_000)
    assert (final.phase, idle.race.phase) == ("cancelled", "finished")


def test_only_the_host_starts_removes_disqualifies_and_cancels():
    table = Table("wren", "rook")
    for command in (
        cmd.Asked("wren", msg.Start()),
        cmd.Asked("wren", msg.Remove(1)),
        cmd.Asked("wren", msg.Disqualify(1)),
        cmd.Asked("wren", msg.Cancel()),
    ):
        assert table.refused(command) == "not_host"


def test_a_removed_player_cannot_come_back_but_one_who_left_can():
    table = Table("wren", "rook")
    table.ask(cmd.Asked("host", msg.Remove(table.seat("wren"))))
    table.ask(cmd.Asked("rook", msg.Leave()))
    assert table.refused(cmd.Join("wren")) == "removed"
    table.ask(cmd.Join("rook"))
    assert table.seat("rook") == 2


def test_a_host_who_leaves_is_followed_by_a_person_before_a_program():
    table = Table("wren", host="wren")
    table.ask(cmd.Join("program", bot=True))
    table.ask(cmd.Join("rook"))
    table.ask(cmd.Asked("wren", msg.Leave()))
    assert table.race.host == "rook"


def test_leaving_a_running_race_forfeits_it():
    table = Table("wren", "rook", host="wren").start()
    table.ask(cmd.Asked("wren", msg.Leave()))
    assert (table.race.racer_of("wren").status, table.race.host) == ("forfeited", "rook")


def test_a_room_that_everyone_leaves_or_forgets_is_cancelled():
    left, forgotten = Table("wren", host="wren"), Table("wren")
    left.ask(cmd.Asked("wren", msg.Leave()))
    forgotten.wait(IDLE_MS)
    assert (left.race.end_reason, forgotten.race.end_reason) == ("empty", "abandoned")
    assert due_at(left.race) is None


def test_an_old_tab_that_reconnects_yields_to_the_newer_one():
    table = Table()
    table.ask(cmd.Join("wren", client="laptop"))
    table.ask(cmd.Join("wren", client="phone"))
    assert table.refused(cmd.Join("wren", client="laptop", claim=1)) == "replaced"
    assert table.ask(cmd.Join("wren", client="phone", claim=1))
    assert table.ask(cmd.Join("wren", client="laptop"))


def test_an_action_from_a_replaced_connection_is_refused():
    table = Table("wren").start()
    stale = table.act("wren", TO_CELL)
    table.ask(cmd.Join("wren"))
    assert table.refused(stale) == "replaced"


def test_actions_are_limited():
    table = Table("wren", action_limit=4).start()
    table.play("wren", [TO_CELL, "undo"] * 2)
    assert table.refused(table.act("wren", TO_CELL)) == "limit"


def seat_bot(table, strength):
    table.ask(cmd.SeatBot(table.race.host, strength, bots.script(solution(), strength, Random(1))))


def test_stronger_bots_finish_sooner_and_all_at_a_human_pace():
    table = Table(grace=900)
    for strength in ("easy", "medium", "hard", "hard"):
        seat_bot(table, strength)
    assert table.race.phase == "open"
    table.start().wait(900_000)
    racers = table.race.racers.values()
    easy, medium, hard, _ = (table.race.since_start(racer.won_at) for racer in racers)
    assert 45_000 < hard < medium < easy < 600_000
    assert [racer.label for racer in racers] == ["Easy bot", "Medium bot", "Hard bot", "Hard bot 2"]


def test_nobody_waits_for_a_bot_once_the_people_are_done():
    table = Table("wren")
    seat_bot(table, "easy")
    table.start().wait(20_000)
    table.play("wren", solution())
    assert table.standings == [(1, "wren", "finished"), (2, "bot-1", "unfinished")]
    assert table.race.racers[1].moves > 0


def test_changing_ones_mind_cannot_grow_a_log_without_end():
    table = Table("wren", "rook")
    for turn in range(999):
        table.ask(cmd.Asked("wren", msg.Ready(ready=turn % 2 == 0)))
    assert (
        table.refused(cmd.Asked("wren", msg.Ready(ready=False))) == table.refused(cmd.Join("wren")) == "limit"
    )
    assert table.ask(cmd.Join("rook"))


def test_an_outage_marks_a_race_once_and_only_if_it_overlapped_the_play():
    waiting, running = Table("wren"), Table("wren").start()
    outage = cmd.Interrupt(running.now, running.now + 6000)
    assert (waiting.ask(outage), running.ask(outage), running.ask(outage)) == (False, True, False)
    assert (waiting.start().race.interrupted, running.race.interrupted) == (False, True)
