"""What the Python clients work out for themselves, against the vectors that the browser's tests share."""

import json
from pathlib import Path

import msgspec
import pytest

from freecell_client.sdk.calls import Call, call_to, loss_in
from freecell_client.sdk.chat import unseen_lines
from freecell_client.sdk.mirror import Mirror
from freecell_client.sdk.own_actions import OwnActions
from freecell_client.sdk.room_list import updated_list
from freecell_client.sdk.tournament import holding_up
from freecell_client.sdk.tournament_mirror import expanded, patched_tournament
from freecell_client.terminal.hosting import can_cancel, can_disqualify, unrated_because
from freecell_client.terminal.widgets.standings import places_of
from freecell_protocol import to_client
from freecell_protocol.codec import decode_to_client
from freecell_protocol.engine import Game, Move, Rules, card_name, deal
from freecell_protocol.rooms import ChatLine, Racer, RoomInfo, Settings
from freecell_protocol.to_server import Since
from freecell_protocol.tournaments import TournamentInfo

VECTORS = json.loads((Path(__file__).parents[1] / "vectors" / "clients.json").read_text())
DEFAULTS = VECTORS["defaults"]
PLACES = "12345678abcd"


def cases(key):
    return pytest.mark.parametrize("case", VECTORS[key], ids=lambda case: case["about"])


def filled(kind, rows):
    return [DEFAULTS[kind] | row for row in rows]


def received(message):
    return decode_to_client(msgspec.msgpack.encode(message))


def mirror_of(case):
    return Mirror(
        received(
            {
                "t": "snapshot",
                "seq": 10,
                "stamp": 5000,
                "stream": 7,
                "room": DEFAULTS["room"] | case.get("room", {}),
                "racers": filled("racer", case["racers"]),
                "boards": case.get("sight", "none"),
                "cards": [{"seat": seat, "piles": deal(1).piles} for seat in case.get("boards", [])],
            }
        )
    )


def changed_piles(board):
    piles = enumerate(zip(board.piles, deal(1).piles, strict=True))
    return {str(place): " ".join(map(card_name, pile)) for place, (pile, dealt) in piles if pile != dealt}


@cases("rooms")
def test_a_room_follows_its_diffs(case):
    mirror, then = mirror_of(case), case["then"]
    for diff in case["diffs"]:
        whole = {kind: DEFAULTS[kind] | diff[kind] for kind in ("racer", "room") if kind in diff}
        steps = {"m": bytes.fromhex(diff["m"])} if "m" in diff else {}
        mirror.apply(received(diff | whole | steps))
    assert mirror.since == Since(*then["since"], case["sight"], 7)
    assert mirror.room == msgspec.convert(DEFAULTS["room"] | then.get("room", {}), RoomInfo)
    assert list(mirror.racers.values()) == msgspec.convert(filled("racer", then["racers"]), list[Racer])
    assert {str(seat): changed_piles(board) for seat, board in mirror.boards.items()} == then["boards"]


def actions(words):
    return [word if word == "undo" else Move(*map(PLACES.index, word), 1) for word in words.split()]


def word_of(action):
    return action if action == "undo" else PLACES[action.source] + PLACES[action.target]


@cases("own_actions")
def test_own_actions_are_squared_with_the_servers(case):
    game = Game.new(1, Rules())
    own = OwnActions(game)
    for step in case["steps"]:
        match step:
            case {"play": words}:
                for action in actions(words):
                    own.play(action)
            case {"resume": [epoch, stored]}:
                own.resume(epoch, actions(stored))
            case {"confirm": n}:
                own.confirm(n)
            case {"refuse": [n, epoch]}:
                own.refuse(n, epoch)
            case {"cut": kept}:
                own.cut(kept)
            case {"disconnect": True}:
                own.disconnect()
        sent = [f"{act.epoch}:{act.n} {word_of(act.action)}" for act in own.take_unsent()]
        assert (sent, own.confirmed) == (step["sends"], step["confirmed"]), step
    for action in actions(case["left"]):
        game = game.play(action)
    assert (own.actions, own.game.board) == (actions(case["left"]), game.board)


@cases("chat")
def test_a_chat_line_shows_once(case):
    had, heard, then = (
        [ChatLine(n=n, at=at, name=name, player="p", text="gl") for n, at, name in case[key]]
        for key in ("had", "heard", "then")
    )
    assert had + unseen_lines(had, heard) == then


@cases("standings")
def test_racers_are_put_in_order(case):
    standings = mirror_of(case).standings
    assert list(places_of(standings).items()) == list(zip(case["seats"], case["places"], strict=True))


@cases("room_lists")
def test_the_room_list_follows_its_changes(case):
    rooms = []
    for message in case["messages"]:
        rooms = updated_list(rooms, received(message | {"rooms": filled("listing", message["rooms"])}))
    assert [f"{room.code} {room.phase}" for room in rooms] == case["then"]


def tournament_of(given):
    matches = filled("match", given.get("matches", []))
    rows = {
        "standings": filled("standing", given.get("standings", [])),
        "matches": [match | {"slots": filled("slot", match["slots"])} for match in matches],
    }
    return expanded(msgspec.convert(DEFAULTS["tournament"] | given | rows, TournamentInfo))


@cases("tournament_patches")
def test_a_tournament_follows_its_patches(case):
    patch = msgspec.convert(case["patch"], to_client.TournamentPatch)
    assert patched_tournament(tournament_of(case["before"]), patch) == tournament_of(case["then"])


@cases("held_up")
def test_a_wait_is_followed_back_to_the_games_that_are_on(case):
    t = tournament_of(case)
    assert [[match.id for match in holding_up(t, each)] for each in t.standings] == case["then"]


@cases("calls")
def test_a_player_is_called_and_told_of_a_loss(case):
    me = {"entrant": 0, "status": "in", "checked_in": False} | case["me"]
    match = {"id": "W1-1", "number": 0} | case["match"]
    t = tournament_of(case["tournament"] | {"standings": [me], "matches": [match]})
    assert call_to(t, t.standings[0]) == (case["call"] and Call(*case["call"]))
    assert loss_in(t.matches[0], 0) == case["loss"]


@cases("host_powers")
def test_a_host_is_offered_what_they_may_do(case):
    mirror = mirror_of(case)
    info, racers = mirror.room, mirror.racers.values()
    assert can_cancel(info, racers) == case["cancel"]
    assert [racer.seat for racer in racers if can_disqualify(info, racer)] == case["disqualify"]


@cases("rated_previews")
def test_the_form_says_whether_a_room_will_be_rated(case):
    settings = msgspec.convert(DEFAULTS["settings"] | case["settings"], Settings)
    assert unrated_because(settings, seated=case["seated"]) == case["then"]
