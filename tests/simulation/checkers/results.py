"""Each race ends once, is recorded once, and everyone is told the same."""

import math

import msgspec

from freecell_protocol import to_client
from freecell_server.features.results.entries import Outcome, Result
from freecell_server.features.results.stored import to_msgpack
from freecell_server.features.rooms.packed import decode
from freecell_server.features.rooms.rules import events as ev
from tests.simulation.history import results_log, still_sealed


def each_race_has_one_result(world, races):
    results = [entry for entry in results_log(world.store) if isinstance(entry, Result)]
    sealed = still_sealed(world.store, races)
    for code, race in races.items():
        if race.kept and len(race.ends) != 1:
            yield f"{code} ended {len(race.ends)} times"
        ended = [end.event.places for end in race.ends if isinstance(end.event, ev.Finished)]
        recorded = [result for result in results if result.race == code]
        if [_places(result.standings) for result in recorded] != ([] if code in sealed else ended):
            yield f"{code} finished as {ended}, and has {len(recorded)} results: {recorded}"
        folded = world.store.records.get(f"result:{code}")
        outcome = msgspec.msgpack.decode(to_msgpack(folded.value), type=Outcome) if folded else Outcome()
        if ([outcome.result] if outcome.result else []) != recorded:
            yield f"the histories hold another result of {code} than the results log"
    for transcript in (link.transcript for link in world.network.links):
        for at, message in transcript.messages:
            if isinstance(message, to_client.Snapshot) and message.room.phase == "finished":
                # An end that the store went on to lose was the result at the time.
                ends = [each for each in races[transcript.room].ever if isinstance(each.event, ev.Finished)]
                stored = [end.event.places for end in ends if end.at <= at]
                if _places(message.racers) not in stored or sum(end.lost_at == math.inf for end in ends) > 1:
                    yield f"{transcript.device} was told a result of {transcript.room} that was not stored"


def a_packed_race_is_whole(world, races):
    for code, race in races.items():
        stored = [event for entry in world.store.logs.get(f"race:{code}", ()) for event in decode(entry.data)]
        if race.first(ev.Started) < math.inf and stored != [each.event for each in race.kept]:
            yield f"the log of {code} is not what was written to it"


def _places(racers):
    return {racer.seat: racer.place for racer in racers}
