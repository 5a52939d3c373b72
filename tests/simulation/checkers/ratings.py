"""Histories and ratings, held against a fold of the kept results log that shares only the model's sums."""

from collections import Counter, defaultdict
from itertools import combinations

import msgspec

from freecell_server.features.results.entries import Overruled, Result
from freecell_server.features.results.ratings import Current, Step
from freecell_server.features.results.records import Meetings
from freecell_server.features.results.rules import Skill, after_race, hold_back
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.tournaments.rules import events as tournament_ev
from tests.simulation.history import culprits, results_log, still_sealed, tournament_logs


def ratings_and_histories_follow_the_results(world, races):
    store, log = world.store, results_log(world.store)
    rulings = [(entry.race, entry.places) for entry in log if isinstance(entry, Overruled)]
    events = (event for events in tournament_logs(store).values() for event in events)
    ruled = [(event.race, event.places) for event in events if isinstance(event, tournament_ev.Overruled)]
    tries = {code for code, race in races.items() if race.kept and _is_try(race.kept[0].event)}
    if [each for each in rulings if each[0] not in tries] != ruled:
        yield f"the organiser ruled {ruled}, and the results log has {rulings}"
    rulings = dict(rulings)
    voided = {race for race, places in rulings.items() if places is None}
    cheats = culprits(store)
    voided |= {race for race, players in cheats.items() if "" in players}
    results = [entry for entry in log if isinstance(entry, Result) and entry.race not in voided]
    left_out = voided | still_sealed(store, races)
    yield from _histories(store, {code: race for code, race in races.items() if code not in left_out}, cheats)
    placed = [(result, _without(_places(result, rulings, races), cheats[result.race])) for result in results]
    yield from _rivalries(store, placed)
    rated = [(result, places) for result, places in placed if result.unrated is None and len(places) > 1]
    yield from _ratings(store, rated)


def _histories(store, races, cheats):
    expected = {
        (f"history:{player}", code)
        for code, race in races.items()
        for end in race.ends
        if isinstance(end.event, ev.Finished)
        for seat, player in race.seats(race.kept)
        if seat in end.event.places and player not in cheats[code]
    }
    stored = {(key, code) for key, codes in store.rankings.items() for code in codes if "history:" in key}
    yield from (f"{key} lacks {code}" for key, code in sorted(expected - stored))
    yield from (f"{key} has {code}, which does not count there" for key, code in sorted(stored - expected))


def _rivalries(store, placed):
    """A history is a set, so a race that was counted twice shows only here and in the ratings."""
    tallies = defaultdict(Counter)
    for _, places in placed:
        for one, other in combinations(sorted(places), 2):
            gap = places[other] - places[one]
            tallies[f"met:{one}:{other}"]["ahead" if gap > 0 else "behind" if gap < 0 else "level"] += 1
    expected = {key: Meetings(**tally) for key, tally in tallies.items()}
    stored = {key: met for key, met in _records(store, "met:", Meetings).items() if met != Meetings()}
    yield from _differences(stored, expected)


def _ratings(store, placed):
    skills, steps, chains = {}, {}, defaultdict(list)
    for result, places in placed:
        before = [skills.get(player, Skill()) for player in places]
        order = list(places.values())
        after = hold_back(list(places), order, before, after_race(before, order))
        for player, old, new in zip(places, before, after, strict=True):
            skills[player] = new
            steps[f"rated:{player}:{result.race}"] = Step(old, new, result.ended_at)
            chains[f"rated:{player}"].append(result.race)
    current = _records(store, "rating:", Current)
    yield from _differences(
        {key: each.skill for key, each in current.items() if each.skill != Skill()},
        {f"rating:{player}": skill for player, skill in skills.items()},
    )
    yield from _differences(_records(store, "rated:", Step), steps)
    yield from _differences(
        {key: sorted(each, key=each.get) for key, each in store.rankings.items() if key.startswith("rated:")},
        chains,
    )
    yield from _differences(
        {"leaderboard": store.rankings.get("leaderboard", {})},
        {"leaderboard": {player: skill.standing for player, skill in skills.items()}},
    )


def _is_try(opened):
    """The rulings on these are checked with their trial's standings."""
    return opened.policy is not None and opened.policy.parent.kind == "trial"


def _places(result, rulings, races):
    """By player, as the last ruling has them, and without those who took no part."""
    ruled = rulings.get(result.race, {})
    events = (each.event for each in races[result.race].kept)
    gave_up = {event.seat for event in events if isinstance(event, ev.Forfeited | ev.Stopped)}
    return {
        each.player: ruled.get(each.seat, each.place)
        for each in result.standings
        if not each.is_scripted and (each.ready or each.moves or each.seat in gave_up)
    }


def _without(places, cheats):
    """The places that the others would have had among themselves."""
    honest = {player: place for player, place in places.items() if player not in cheats}
    return {player: 1 + sum(other < own for other in honest.values()) for player, own in honest.items()}


def _records(store, prefix, kind):
    found = ((key, record) for key, record in store.records.items() if key.startswith(prefix))
    return {key: msgspec.msgpack.decode(record.value, type=kind) for key, record in found}


def _differences(stored, expected):
    for key in sorted({*stored, *expected}):
        if stored.get(key) != expected.get(key):
            yield f"{key} is {stored.get(key)}, and the results log gives {expected.get(key)}"
