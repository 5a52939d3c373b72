"""Every format ends, at every size, whatever its players and its organiser get up to."""

import contextlib
from functools import reduce
from random import Random

import msgspec
import pytest

from freecell_client.sdk.tournament_mirror import patched_tournament, updated_tournament
from freecell_protocol import to_server as msg
from freecell_protocol.codec import decode_to_client, encode
from freecell_protocol.errors import Refusal
from freecell_protocol.tournament_diffs import compacted, tournament_patch, tournament_update
from freecell_server.features.tournaments.rules.views import describe
from freecell_server.steps import at_once
from tests.server.tournament.hall import MACHINE, Hall, player

FORMATS = ["single", "double", "round-robin", "swiss", "heats"]
SIZES = [(form, size) for form in FORMATS for size in range(2, 33 if form == "round-robin" else 34)]
SIZES += [(form, 256) for form in FORMATS if form != "round-robin"]


def play_a_game(hall, random):
    match, game = random.choice(list(hall.t.live_games()))
    players, roll = random.sample(game.players, len(game.players)), random.random()
    if roll < 0.1:
        hall.only(match.id, *players[: random.randrange(2)])
    elif roll < 0.15:
        hall.report(match.id, {each: place for place, each in enumerate(players[1:], 1)})
    elif roll < 0.3:
        hall.report(match.id, {each: random.randint(1, 2) for each in players})
    else:
        hall.win(match.id, *players)


def interfere(hall, random):
    someone = random.choice(hall.t.seeds)
    match = random.choice([match for match in hall.t.matches.values() if match.players is not None])
    with contextlib.suppress(Refusal):
        match random.randrange(8):
            case 0:
                hall.ask(msg.Drop(someone))
            case 1:
                hall.ask(msg.Withdraw(), by=player(someone))
            case 2:
                hall.ask(msg.Enter(), by=player(len(hall.t.entrants)))
            case 3:
                hall.amend(match.id, draw=random.random() < 0.3)
            case 4:
                hall.ask(msg.Pause())
                play_a_game(hall, random)
                hall.ask(msg.Pause(paused=False))
            case 5:
                hall.reinstate(next((each for each in hall.t.seeds if not hall.t.is_in(each)), someone))
            case _:
                hall.amend(match.id, *random.sample(match.seated, len(match.seated)))


def random_evening(form, size, seed, after_each=lambda hall: None):
    random = Random(f"{form} {size} {seed}")
    heat_size = random.randint(2, 8)
    hall = Hall(
        size,
        form,
        best_of=random.choice([1, 1, 3]) if size < 20 else 1,
        third_place=random.random() < 0.5,
        seeding=random.choice(["list", "random"]),
        heat_size=heat_size,
        advance=random.randint(1, heat_size // 2),
    )
    interferences = 12
    while not hall.t.is_over:
        racing = [each for _, game in hall.t.live_games() for each in game.players]
        assert racing, "it hangs"
        assert len(racing) == len(set(racing)), "someone is in two rooms"
        if interferences and random.random() < 0.15:
            interferences -= 1
            interfere(hall, random)
        else:
            play_a_game(hall, random)
        after_each(hall)
    return hall


@pytest.mark.parametrize(("form", "size"), SIZES)
def test_it_finishes_with_a_consistent_result(form, size):
    hall = random_evening(form, size, 0)
    t, view = hall.t, hall.view
    assert t.phase == "finished"
    assert all(match.status == "done" for match in view.matches)
    for match in t.matches.values():
        assert match.players == tuple(map(t.occupant, match.pairing.sources))
        assert set(match.placing) <= set(match.seated)

    places = [standing.place for standing in view.standings]
    assert (len(places), places) == (len(t.seeds), sorted(places))
    assert t.is_league or places.count(1) <= 1
    disqualified = [standing.status == "disqualified" for standing in view.standings]
    assert disqualified == sorted(disqualified)

    booked = [event.race for event in hall.events if type(event).__name__ == "GameBooked"]
    assert len(booked) == len(set(booked))
    if t.is_league:
        met = [frozenset(match.players) for match in view.matches]
        assert len(met) == len(set(met))

    first, *rest = MACHINE.decode(msgspec.msgpack.encode(hall.events))
    assert reduce(MACHINE.evolve, rest, MACHINE.begin(first)) == t


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("seed", range(3))
def test_updates_and_patches_keep_a_followers_copy_whole(form, seed):
    sent, copy, state = None, None, None

    def follow(hall):
        nonlocal sent, copy, state
        view = hall.view
        copy = updated_tournament(copy, decode_to_client(encode(tournament_update(sent, view))))
        if sent is not None:
            patch = decode_to_client(encode(tournament_patch(compacted(sent), compacted(view))))
            assert patched_tournament(sent, patch) == view
            assert at_once(describe(hall.t, hall.names, (state, sent))) == view
        sent, state = view, hall.t
        assert copy == view

    random_evening(form, 7, seed, follow)
    assert copy.phase == "finished"
