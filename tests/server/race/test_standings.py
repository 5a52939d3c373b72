from functools import reduce

import msgspec
import pytest

from freecell_protocol import to_server as msg
from freecell_protocol.engine import Move
from freecell_server.features.rooms.rules import commands as cmd
from freecell_server.features.rooms.rules.standings import unrated
from tests.server.race.table import MACHINE, Table, until_home
from tests.support.racing import solution


def test_finishers_then_cards_home_then_forfeits_then_the_disqualified():
    names = ["cheat", "quitter", "idle", "later", "sooner", "further", "slow", "wasteful", "winner"]
    table = Table(*names, size=9).start()
    table.play("cheat", until_home(12))
    table.play("quitter", until_home(12))
    table.play("sooner", until_home(1))
    table.wait(1000)
    table.play("later", until_home(1))
    table.play("further", until_home(12))
    table.play("wasteful", [Move(0, 8), "undo", *solution()])
    table.play("winner", solution())
    table.wait(1)
    table.play("slow", solution())
    table.ask(cmd.Asked("quitter", msg.Forfeit()))
    table.ask(cmd.Asked("host", msg.Disqualify(table.seat("cheat"))))
    table.wait(180_000)
    assert table.race.phase == "finished"
    assert [(place, player) for place, player, _ in table.standings] == list(enumerate(names[::-1], 1))


def test_an_exact_tie_shares_its_place():
    table = Table("wren", "rook", "lark").start()
    table.play("wren", solution())
    table.play("rook", solution())
    table.ask(cmd.Asked("lark", msg.Forfeit()))
    assert [place for place, _, _ in table.standings] == [1, 1, 3]


def test_undoing_and_redoing_keeps_the_credit_for_getting_there_first():
    table = Table("wren", "rook").start()
    table.play("rook", until_home(1))
    table.wait(1000)
    table.play("wren", until_home(1))
    table.wait(1000)
    table.play("rook", ["undo", until_home(1)[-1]])
    assert [player for _, player, _ in table.standings] == ["rook", "wren"]


def test_a_restart_gives_up_the_cards_that_were_home():
    table = Table("wren", "rook").start()
    table.play("wren", [*until_home(12), "restart"])
    table.play("rook", until_home(1))
    assert [player for _, player, _ in table.standings] == ["rook", "wren"]


@pytest.mark.parametrize(("delay", "verdict", "later_rule"), [(60, None, 120), (30, "delay", 10)])
def test_a_finished_race_stays_rated_or_not_when_the_rules_change(delay, verdict, later_rule, monkeypatch):
    table = Table("wren", "rook", spectator_delay=delay).start()
    table.play("wren", solution())
    table.ask(cmd.Asked("rook", msg.Forfeit()))
    monkeypatch.setattr("freecell_protocol.rooms.RATED_DELAY", later_rule)
    opened, *rest = MACHINE.decode(msgspec.msgpack.encode(table.events))
    race = reduce(MACHINE.evolve, rest, MACHINE.begin(opened))
    assert race.settings.unrated != verdict
    assert (race.phase, unrated(race)) == ("finished", verdict)


def test_in_edition_1_a_forfeit_is_taking_part_even_for_someone_who_was_never_ready():
    table = Table("wren", "rook", spectator_delay=60, edition=1).start()
    for player in "wren", "rook":
        table.ask(cmd.Asked(player, msg.Forfeit()))
    assert (table.race.phase, unrated(table.race)) == ("finished", None)
