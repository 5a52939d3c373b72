"""What is played in a run: one race, one small tournament or some quick races, with faults throughout."""

import asyncio
from functools import partial

from msgspec.structs import replace

from freecell_protocol.rooms import Settings
from freecell_protocol.tournaments import TournamentSettings
from tests.simulation import faults
from tests.simulation.checkers.moves import RECOVERY_SECONDS
from tests.simulation.checkers.queue import OFFER_SECONDS
from tests.simulation.people import Person
from tests.simulation.queuers import Queuer

_LONGEST_SECONDS = 1000
"""Past a quick race's time limit, which ends it if the store has lost a forfeit."""
_CATCH_UP_SECONDS = 30
_QUICK_SECONDS = 120


async def play(world, *, tournament=None, strike=faults.strike):
    random = world.dice("scenario")
    for _ in range(random.choice([1, 2, 2, 3, 3])):
        world.start_node()
    await asyncio.sleep(0.5)
    if tournament is None and world.dice("queue").random() < 1 / 6:
        await _play_quick_races(world, random, strike)
    else:
        if tournament is None:
            tournament = random.random() < 0.24
        await (_set_up_tournament if tournament else _set_up_race)(world, random)
        world.make_durable()
        await strike(world)
    # Everything that is not over has a job due, and so has everything that follows from an end.
    await _until(lambda: not world.store.due and all(each.done() for each in world.errands), _LONGEST_SECONDS)
    world.store.before_commit = None
    await asyncio.sleep(0.5)
    await _until(lambda: _everyone_is_done(world), _CATCH_UP_SECONDS)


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
    races = random.choice([1, 1, 1, 2])
    world.note(f"{len(people)} queue for {races} quick races each")
    await asyncio.gather(*(person.on_new_device(person.register) for person in people))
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
