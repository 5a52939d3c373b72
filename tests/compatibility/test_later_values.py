"""A later server may send a format, a stage, a strength or a reason that today's client does not know."""

import msgspec

from freecell_client.terminal import phrases, tournament_phrases
from freecell_client.terminal.brackets import Brackets
from freecell_protocol.rooms import Offer
from freecell_server.features.rooms.rules import exports, views
from tests.server.race.table import Table
from tests.server.tournament.hall import Hall


def later(sent, **changes):
    """`sent` with these changes, as today's client reads it."""
    return msgspec.json.decode(msgspec.json.encode(msgspec.to_builtins(sent) | changes), type=type(sent))


def test_a_race_with_new_reasons_and_a_new_bot_is_read_and_shown():
    race, reasons = Table("wren").race, {"unrated": "handicap", "end_reason": "resigned"}
    room = later(views.room(race, {}), phase="finished", **reasons)
    assert phrases.rated(room.unrated) == "Not rated: handicap"
    assert phrases.ending(room) == "It is over."
    bot = later(exports.standings(race, {})[0], strength="grandmaster")
    assert later(exports.report(race, {}), standings=[bot], **reasons).standings[0].is_scripted
    assert later(Offer(bot="easy", ghost=None), bot="grandmaster").bot == "grandmaster"


def test_a_tournament_of_a_new_format_or_with_a_new_stage_is_read_and_drawn():
    t = Hall(2).view
    assert "ladder" in tournament_phrases.summary(later(t, settings=later(t.settings, format="ladder")))
    t = later(t, matches=[later(t.matches[0], stage="play_in", how="coin")])
    assert "P1" in "".join(line.plain for line in Brackets(t, 80).lines())
