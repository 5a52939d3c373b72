"""A schedule opens each date once, and a later stage ends up with the best of its source."""

from functools import reduce

import msgspec

from freecell_server.features.schedules.state import Schedule
from freecell_server.features.tournaments.machine import MACHINE
from tests.simulation.history import tournament_logs


def each_date_opens_once(world, races):
    records = [record for key, record in world.store.records.items() if key.startswith("schedule:")]
    for schedule in (msgspec.msgpack.decode(record.value, type=Schedule) for record in records):
        tournaments, now = _tournaments(world).values(), world.store_time(world.settled_at)
        for day, date in schedule.calendar().items():
            opened = [each for each in tournaments if each.series == (schedule.code, day)]
            codes, is_due = [each.code for each in opened], date.starts_at - schedule.repeat.lead * 1000 < now
            if codes != ([date.event] if date.state == "opened" else []):
                yield f"{day} is marked as {date}, and has the events {codes}"
            elif is_due and not opened:
                yield f"{day} should have opened, and is {date.state}"
            elif any(each.settings.starts_at != date.starts_at for each in opened):
                yield f"the event of {day} does not start at {date.starts_at}"
        if f"schedule:{schedule.code}" not in world.store.due:
            yield f"nothing is due to open the next date of {schedule.code}"


def a_later_stage_has_the_top_of_its_source(world, races):
    tournaments = _tournaments(world)
    for key, later in tournaments.items():
        if (source := tournaments.get(later.settings.qualify_from)) is None or source.phase != "finished":
            continue
        # The sort is stable, so a tie goes to the better seed.
        best = sorted(source.seeds, key=source.places.__getitem__)[: later.settings.qualify_top]
        due = [source.entrants[each].player for each in best]
        if (entered := [later.entrants[each].player for each in later.seeds]) != due:
            yield f"{key} has {entered}, and the top of its source is {due}"


def _tournaments(world):
    logs = tournament_logs(world.store).items()
    return {key: reduce(MACHINE.evolve, events[1:], MACHINE.begin(events[0])) for key, events in logs}
