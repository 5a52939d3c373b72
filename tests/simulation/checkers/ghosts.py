"""A ghost's stored moves, held against those of the run that it was made from."""

import math

from freecell_server.features.rooms.rules import events as ev


def a_ghost_repeats_its_run(world, races):
    for code, race in races.items():
        for seated in (each.event for each in race.kept if isinstance(each.event, ev.GhostSeated)):
            ghost = seated.recording.ghost
            source = races[ghost.race]
            if any(isinstance(each.event, ev.Finished) and each.lost_at < math.inf for each in source.ever):
                continue  # The run that was copied may not be the one that stands.
            if not race.ends or _start(race) is None:
                continue
            run, played = _timed(source, ghost.seat), _timed(race, seated.seat)
            lasted = race.ends[0].event.at - _start(race)
            if played != run[: len(played)] or len(played) < sum(at < lasted for at, _ in run):
                yield f"the ghost in {code} did not play as seat {ghost.seat} of {ghost.race} did"


def _start(race):
    return next((each.event.at for each in race.kept if isinstance(each.event, ev.Started)), None)


def _timed(race, seat):
    start = _start(race)
    return [(each.event.at - start, each.board) for each in race.actions(seat)]
