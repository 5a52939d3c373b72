"""Voids and the pace rule as docs/moderation.md states them. `ratings` and `scores` check what follows."""

import math
from collections import defaultdict

import msgspec

from freecell_server.features.moderation.rules.acts import Act
from freecell_server.features.results.entries import Result
from freecell_server.features.results.records import Win
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.tournaments.rules import events as tournament_ev
from freecell_server.store import Put, Schedule
from tests.simulation.history import culprits, results_log, tournament_logs

_OVERLAP_SECONDS = 12
"""A job that is slow is claimed again, and its second run can outlast the first by a freeze or an outage."""


def voids(store):
    """Those in the moderators' log at the end of the run."""
    acts = _records(store, "act:", Act).values()
    return [act for act in acts if act.kind in ("void_race", "void_player")]


def each_void_is_carried_out(world, races):
    store, reached, expected = world.store, defaultdict(set), defaultdict(set)
    for race, acts in _records(store, "voids:", dict[str, str]).items():
        for act in acts:
            reached[act].add(race)
    for act in voids(store):
        least, most = _races_of(store, races, act)
        if not least <= (own := reached.pop(act.id, set())) <= most:
            yield f"{act.kind} {act.id} (undone: {act.undone}) voids {sorted(own)}, not {sorted(least)}"
        if own != set(store.rankings.get(f"voided-by:{act.id}", ())):
            yield f"{act.kind} {act.id} has a wrong list of what to restore"
        for race in own:
            expected[race].add(act.player or "")
    yield from (
        f"{sorted(codes)} are void by {act}, which is not in the log" for act, codes in reached.items()
    )
    if (logged := {race: players for race, players in culprits(store).items() if players}) != expected:
        yield f"the results log has voided {logged}, and the acts give {dict(expected)}"
    yield from _tournaments(store, races, expected)
    for race, player, seat in _best_times(store):
        if {"", player} & expected[race]:
            yield f"the win in seat {seat} of {race} is void, and among the best times"


def _races_of(store, races, act):
    """Those that it must void, and those that it may: a race can finish while the act is carried out."""
    if act.undone:
        return set(), set()
    if act.player is None:
        return {act.place[1]}, {act.place[1]}
    writes = [(batch, write) for batch in store.journal for write in batch.writes]
    began = next(batch.at for batch, it in writes if isinstance(it, Put) and it.key == f"act:{act.id}")
    # If the store loses its undoing, that job carries the act out once more.
    jobs = [Schedule(f"act:{act.id}:{job}", None) for job in ("done", "undone")]
    ended = max((batch.at for batch, write in writes if write in jobs), default=math.inf)
    ended += _OVERLAP_SECONDS
    least, most = set(), set()
    for code, race in races.items():
        for end in (each for each in race.ever if isinstance(each.event, ev.Finished)):
            held = [each for each in race.ever if each.at <= end.at < each.lost_at]
            seats = {seat for seat, player in race.seats(held) if player == act.player}
            if seats & end.event.places.keys() and end.at < ended:
                most.add(code)
                if end.at < began and end.lost_at == math.inf:
                    least.add(code)
    return least, most


def _tournaments(store, races, voided):
    for key, events in tournament_logs(store).items():
        struck = {each.race: each for each in events if isinstance(each, tournament_ev.Struck)}
        told = {race: len(each.entrants) + each.is_whole for race, each in struck.items()}
        for code in (code for code, race in races.items() if race.kept and race.opened.fixture):
            if told.get(code, 0) != len(voided[code]):
                yield f"{key} has {struck.get(code)}, and the acts have voided {voided[code]} in {code}"


def an_impossible_pace_counts_for_nothing(world, races):
    too_fast = {code: race.too_fast(world.fastest_pace_ms) for code, race in races.items()}
    for result in (entry for entry in results_log(world.store) if isinstance(entry, Result)):
        seats, marked = too_fast[result.race], {each.seat for each in result.standings if each.too_fast}
        if marked != seats or result.unrated == (None if seats else "pace"):
            yield f"{result.race} marks {marked} and is unrated for {result.unrated}; too fast were {seats}"
    for race, _, seat in _best_times(world.store):
        if seat in too_fast[race]:
            yield f"the win in seat {seat} of {race} was too fast, and is among the best times"


def _best_times(store):
    for key, wins in _records(store, "best:", list[Win]).items():
        yield from ((win.race, key.partition(":")[2], win.seat) for win in wins)


def _records(store, prefix, kind):
    found = ((key, record) for key, record in store.records.items() if key.startswith(prefix))
    return {key.removeprefix(prefix): msgspec.msgpack.decode(each.value, type=kind) for key, each in found}
