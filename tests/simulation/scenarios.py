"""What is played in a run: a race, a tournament, quick races, a trial or stages, with faults throughout."""

import asyncio
import math
from functools import partial

from msgspec.structs import replace

from freecell_protocol.rooms import Settings
from freecell_protocol.tournaments import TournamentSettings
from freecell_protocol.trials import TrialSettings
from tests.simulation import faults, moderators
from tests.simulation.checkers.moves import RECOVERY_SECONDS
from tests.simulation.checkers.queue import OFFER_SECONDS
from tests.simulation.history import seconds_of_lost_time, seconds_until
from tests.simulation.people import Person
from tests.simulation.queuers import Queuer
from tests.simulation.secretary import Secretary
from tests.simulation.trialists import Organiser, Stranger, Trialist

_LONGEST_SECONDS = 1000
"""Past a quick race's time limit, which ends it if the store has lost a forfeit."""
_CATCH_UP_SECONDS = 30
_QUICK_SECONDS = 120
_HOUR = 3600
_NEAR_SECONDS = 30
KINDS = {"race": 50, "tournament": 16, "quick": 14, "trial": 13, "midnight": 7, "stages": 0}
"""Each scenario's share of the runs. `midnight` is a trial during which the daily deal changes.

`stages` is played only when it is asked for.
"""
_MODERATED = 0.5
"""The share of runs in which something is voided, among those with races that can count."""


async def play(world, *, kind=None, strike=faults.strike):
    random = world.dice("scenario")
    kind = kind or world.dice("kind").choices(list(KINDS), KINDS.values())[0]
    if kind == "midnight":
        world.begin_before_midnight(random.randint(10, 60))
    for _ in range(random.choice([1, 2, 2, 3, 3])):
        world.start_node()
    await asyncio.sleep(0.5)
    await _until(lambda: all(born < math.inf for born, _ in world.lives), _CATCH_UP_SECONDS)
    if kind == "quick":
        await _play_quick_races(world, random, strike)
    elif kind in ("trial", "midnight"):
        await _play_trial(world, random, strike)
    elif kind == "stages":
        await _play_stages(world, random, strike)
    else:
        await (_set_up_tournament if kind == "tournament" else _set_up_race)(world, random)
        world.make_durable()
        await strike(world)
    await _settle(world)
    await _until(lambda: _everyone_is_done(world), _CATCH_UP_SECONDS)


async def _settle(world, may_stay=lambda job: False):
    """Everything that is not over has a job due, and so has everything that follows from an end."""

    def is_for_tomorrow(job):
        return job.startswith(("daily", "trial:DAILY-")) and seconds_until(world.store, job) > _HOUR

    def unfinished():
        return [job for job in world.store.due if not (is_for_tomorrow(job) or may_stay(job))]

    def is_settled():
        is_calm = world.loop.now > world.calm_at and all(each.done() for each in world.errands)
        return is_calm and not unfinished()

    if world.settled_at == math.inf:
        await _until(is_settled, _LONGEST_SECONDS)
        await _until(is_settled, seconds_of_lost_time(world.store))
        world.store.before_commit = None
        world.store.after_commit.clear()
        world.settled_at = world.loop.now
        await asyncio.sleep(0.5)
        await _until(is_settled, _CATCH_UP_SECONDS)  # A job that was running twice has had its last word.
        world.stuck_jobs = [job for job in unfinished() if seconds_until(world.store, job) < _NEAR_SECONDS]


def _is_moderated(world):
    return world.dice("moderated").random() < _MODERATED


async def _moderate(world, races):
    if _is_moderated(world):
        moderators.set_to_work(world, await moderators.appoint(world), races)


async def _set_up_race(world, random):
    racers = [Person(world, f"racer{number}") for number in range(random.choice([1, 2, 2, 3]))]
    host = Person(world, "host")
    settings = Settings(
        public=random.random() < 0.3,
        deal=random.choice([None, 1]),
        undo=random.random() < 0.7,
        time_limit=random.choice([4, 10, 30, 30]),
        grace=random.choice([0, 3, 30]),
        countdown=random.choice([0, 1]),
        start=random.choice(["ready", "host"]),
        min_racers=len(racers),
        rivals=random.choice(["progress", "progress", "boards"]),
        spectator_delay=random.choice([0, 0, 1, 3, None]),
        caster=random.random() < 0.3,
    )
    if world.dice("rated").random() < 0.25:
        settings = replace(settings, deal=None, rivals="progress", spectator_delay=None)
        await _moderate(world, races=1)
    if grudge := world.dice("grudge").random() < 0.3:
        settings = replace(settings, countdown=1, start="ready")
    world.note(f"a race of {len(racers)}: {settings}")
    await asyncio.gather(*(racer.on_new_device(racer.register) for racer in racers))
    room = await host.on_new_device(lambda client: client.create(settings))
    host.on_new_device(host.host, room.code, len(racers), grudge)
    for racer in racers:
        racer.on_new_device(racer.race, room.code)
        if random.random() < 0.2:
            racer.on_new_device(racer.race, room.code, random.uniform(0, 5))
    if settings.caster or random.random() < 0.3:
        spectator = Person(world, "caster" if settings.caster else "spectator")
        spectator.on_new_device(spectator.watch, room.code, room.caster_key, random.uniform(0, 5))
    host.on_new_device(host.read_replay, room.code, random.uniform(0, 6))


async def _set_up_tournament(world, random):
    kind = random.choice(["single", "double", "round-robin", "swiss", "heats"])
    count = random.choice({"single": [2, 3, 4], "heats": [3, 4]}.get(kind, [2, 3]))
    players = [Person(world, f"entrant{number}") for number in range(count)]
    organiser = Person(world, "organiser")
    settings = TournamentSettings(
        format=kind,
        best_of=random.choice([1, 3]) if count == 2 else 1,
        heat_size=3,
        advance=1,
        no_show=random.choice([2, 5]),
        time_limit=random.choice([3, 4]),
        grace=1,
        countdown=random.choice([0, 1]),
        spectator_delay=random.choice([0, 1, None, None, None]),
    )
    world.note(f"a tournament of {count}: {settings}")
    await _moderate(world, races=count)
    code = (await organiser.on_new_device(lambda client: client.create_tournament(settings))).code
    await asyncio.gather(*(player.on_new_device(player.enter, code) for player in players))
    organiser.on_new_device(organiser.organise, code)
    for player in players:
        player.on_new_device(player.compete, code)
    if random.random() < 0.5:
        world.errands.append(organiser.on_new_device(organiser.overrule, code))
    elif (slips := world.dice("slips")).random() < 0.6:
        world.errands.append(organiser.on_new_device(organiser.slip, code, slips))


async def _play_quick_races(world, random, strike):
    """The faults come in two waves: one for the queue, and one for the races' ends and what follows."""
    people = [Queuer(world, f"queuer{number}") for number in range(random.choice([2, 2, 3, 4]))]
    races = random.choice([2, 3, 4] if _is_moderated(world) else [1, 1, 1, 2])
    world.note(f"{len(people)} queue for {races} quick races each")
    await asyncio.gather(*(person.on_new_device(person.register) for person in people))
    await _moderate(world, races)
    world.make_durable()
    haunted = random.choice([people[0], people[0], None])
    evenings = {
        person: person.on_new_device(partial(person.race_quickly, then_a_ghost=person is haunted), races)
        for person in people
    }
    await strike(world)
    await _until(lambda: any(view.room.phase != "countdown" for view in world.views), _CATCH_UP_SECONDS)
    await strike(world, "later faults")

    def still_there():
        return [person for person in people if not evenings[person].done()]

    def nobody_has_more_to_wait_for():
        there = still_there()
        if len(there) != 1 or there[0].waiting_since is None:
            return not there
        since = max(there[0].waiting_since, world.calm_at + RECOVERY_SECONDS)
        return world.loop.now > since + OFFER_SECONDS + 1

    await _until(nobody_has_more_to_wait_for, _QUICK_SECONDS)
    for person in still_there():
        world.gave_up[person.name] = world.loop.now
        evenings[person].cancel()


async def _play_trial(world, random, strike):
    """A wave of faults meets the first tries, another the close, and a third midnight if that comes."""
    players = [Trialist(world, f"player{number}") for number in range(random.choice([2, 2, 3]))]
    players.append(Trialist(world, "program", bot=True))
    organiser, stranger = Organiser(world, "organiser"), Stranger(world, "stranger")
    await asyncio.gather(*(each.on_new_device(each.register) for each in (*players, organiser, stranger)))
    settings = TrialSettings(
        public=random.random() < 0.7,
        open=random.random() < 0.7,
        blind=random.random() < 0.35,
        deals=random.randint(1, 3),
        tries=random.randint(1, 3),
        opens_at=world.store_time(world.loop.now + 4) if random.random() < 0.25 else None,
        window=60,
        time_limit=random.choice([4, 10, 30]),
        countdown=random.choice([0, 1, 3]),
    )
    world.note(f"a trial of {len(players)}: {settings}")
    await _moderate(world, races=5)
    names = [player.name for player in players]
    invited = [] if settings.open else names[random.randrange(2) :]
    code = (await organiser.on_new_device(lambda client: client.create_trial(settings, invited))).code
    await _until(lambda: "daily" in world.store.records, _CATCH_UP_SECONDS)
    world.make_durable()
    world.errands += [player.on_new_device(player.take_part, code) for player in players]
    world.errands.append(organiser.on_new_device(organiser.preside, code, names))
    for each in stranger, players[0], organiser:
        world.errands.append(each.on_new_device(each.pry, code, names))
    world.errands.append(stranger.on_new_device(stranger.await_the_close, code))
    if world.passes_midnight:
        world.errands += [player.on_new_device(player.play_daily) for player in players[:2]]

    async def strike_before(job):
        await _until(lambda: seconds_until(world.store, job) < 3, _LONGEST_SECONDS)
        await strike(world, f"faults before {job}")

    faults.aim_at_trials(world)
    await strike(world)
    await asyncio.gather(*map(strike_before, [f"trial:{code}"] + ["daily"] * world.passes_midnight))
    await _settle(world)
    await stranger.on_new_device(stranger.read_final_standings, code)


async def _play_stages(world, random, strike):
    """A schedule opens three dates, while a tournament that feeds another is decided and corrected."""
    players = [Person(world, f"entrant{number}") for number in range(3)]
    secretary = Secretary(world, "secretary")
    source = await secretary.on_new_device(secretary.plan)
    await asyncio.gather(*(player.on_new_device(player.enter, source) for player in players))
    await secretary.on_new_device(secretary.schedule, source)
    world.make_durable()
    secretary.on_new_device(secretary.organise, source)
    secretary.on_new_device(secretary.decide, source)
    world.errands.append(secretary.on_new_device(secretary.reverse, source))
    faults.aim_at_stages(world)
    await strike(world)

    def is_far_off(job):
        """A schedule always has a next date, and the events that it opens start hours later."""
        return (
            job.startswith(("schedule:", "tournament:")) and seconds_until(world.store, job) > _NEAR_SECONDS
        )

    await _settle(world, is_far_off)


def _everyone_is_done(world):
    # A client on a half-open link believes that it is online until its heartbeat fails.
    half_open = (link for link in world.network.links if link.silent and not link.client.closing)
    if any(link.transcript.path.startswith("/ws/") for link in half_open):
        return False
    copies = [view.room for view in world.views] + world.followed
    return all(copy.failure or (copy.is_over and copy.connection == "online") for copy in copies)


async def _until(condition, most_seconds):
    """The checkers say what is wrong if it never comes true."""
    for _ in range(most_seconds * 2):
        if condition():
            return
        await asyncio.sleep(0.5)
