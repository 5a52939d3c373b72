"""One daily deal for each day of a run, however many nodes there were to open it."""

from datetime import UTC, datetime, timedelta

import msgspec

from freecell_protocol.draw import seed_hash
from freecell_protocol.trials import Daily
from freecell_server.features.trials.rules import events as trial_ev
from tests.simulation.history import trial_histories


def each_day_has_one_daily_deal(world, races):
    trials = [trial for trial in trial_histories(world.store, races).values() if trial.created.day]
    first = datetime.fromtimestamp(world.epoch_ms / 1000, UTC).date()
    days = [str(first + timedelta(days=days)) for days in range(1 + world.passes_midnight)]
    opened = [created for trial in trials for created in trial.held(trial_ev.Created)]
    if (dates := [created.day.date for created in opened]) != days:
        yield f"the run had the days {days}, and daily deals for {dates}"
        return
    for number, (created, previous) in enumerate(zip(opened, [None, *opened], strict=False), 1):
        if (created.day.number, created.day.previous) != (number, previous and previous.code):
            yield f"{created.code} does not follow the one before it: {created.day}"
    still_open = [trial.created.code for trial in trials if not trial.held(trial_ev.Closed)]
    if still_open != [opened[-1].code]:
        yield f"the daily deals that are open at the end are {still_open}"
    if "daily" not in world.store.due:
        yield "nothing is due to open tomorrow's daily deal"
    stored = [each for trial in trials for each in trial.ever if isinstance(each.event, trial_ev.Created)]
    for page in (page for page in world.pages if page.path == "/api/daily"):
        daily = msgspec.json.decode(page.body, type=Daily)
        # A creation that the store went on to lose was the day's deal at the time.
        known = [(each.event.day.date, seed_hash(each.event.seed)) for each in stored if each.at <= page.at]
        if (daily.date, daily.today.seed_hash) not in (
            known[-1:] if page.asked_at > world.settled_at else known
        ):
            yield f"{page.person} was given a deal for {daily.date} at {page.at:.3f} that was not the day's"
