"""What goes wrong. Each fault returns how many seconds it lasts."""

import asyncio
import contextlib
import math

from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.tournaments.rules import events as tournament_ev
from freecell_server.features.trials.rules import events as trial_ev
from freecell_server.store import Append, Put, Rank, Schedule, Unrank
from tests.simulation.history import events_in
from tests.simulation.loop import WORLD


def drop(world, random):
    for link in _some_links(world, random):
        link.reset(*random.choice([(), (link.client,), (link.server,)]))
    return 0


def half_open(world, random):
    for link in _some_links(world, random):
        link.go_silent()
    return 0


def delay(world, random):
    seconds = random.uniform(0.2, 7)
    for link in _some_links(world, random):
        end = random.choice([link.client, link.server])
        end.busy_until = max(end.busy_until, world.loop.now + seconds)
    return seconds


def crash(world, random):
    if world.nodes:
        random.choice(world.nodes).kill(reset=random.random() < 0.7)
        return _after(world, random.uniform(0, 3), world.start_node)
    return 0


def restart(world, random):
    if awake := _awake(world):
        random.choice(awake).stop()
        return _after(world, random.uniform(0, 1), world.start_node)
    return 0


def freeze(world, random):
    if awake := _awake(world):
        node = random.choice(awake)
        node.process.freeze()
        return _after(world, random.uniform(0.1, 9), lambda: node in world.nodes and node.process.thaw())
    return 0


def outage(world, random):
    seconds, hangs = random.uniform(0.1, 7), random.random() < 0.5
    for node in world.nodes if random.random() < 0.5 else world.nodes[:1]:
        node.link.go_down(seconds, hangs=hangs)
    return seconds + 3 * hangs


def flaky_store(world, random):
    seconds = random.uniform(0.5, 4)
    for node in world.nodes:
        node.link.flaky_until = world.loop.now + seconds
    return seconds + 4


def lost_wakeups(world, random):
    seconds = random.uniform(0.1, 3)
    for node in world.nodes[random.randrange(2) :]:
        node.link.go_deaf(seconds)
    return seconds


def lost_tail(world, random):
    seconds = random.choice([0, 0.1, 1])
    lag = random.choice([4 * world.store_latency + 0.01, 0.3, 1, 4]) * random.random()
    world.lose_tail(sum(batch.at <= world.loop.now - lag for batch in world.store.journal))
    for node in world.nodes:
        node.link.go_down(seconds, hangs=False)
    return seconds


def lost_tail_under_a_commit(world, random):
    lose_tail_under_commit(world, random.randint(1, 6))
    return 0


def lose_tail_under_commit(world, number):
    """The latest log entry is lost just as a commit that may rest on it arrives: the nth that is no move."""

    def before_commit(commits):
        nonlocal number
        writes = [write for commit in commits for write in commit.writes]
        if any(isinstance(write, Schedule) or write.key == "results:cursor" for write in writes):
            number -= 1
        if not number:
            world.store.before_commit = None
            appending = (index for index, batch in enumerate(world.store.journal) if _appends(batch))
            world.lose_tail(max(appending, default=0))
            world.note("the store loses its tail")

    world.store.before_commit = before_commit


def _appends(batch):
    return batch.lost_at == math.inf and any(isinstance(write, Append) for write in batch.writes)


def clock_step(world, random):
    most = random.choice([1500, 60_000, 3_600_000])
    world.clock_steps.append((world.loop.now, random.randint(-most, most)))
    if not _awake(world):
        world.steps_while_frozen.append(world.loop.now)
    return 0


FAULTS = [drop, half_open, delay, crash, restart, freeze, outage, flaky_store, lost_wakeups, clock_step]
LOST_TAILS = [lost_tail, lost_tail_under_a_commit]


async def strike(world, wave="faults"):
    """A run draws from only a few kinds of fault, so that each kind is often met several times over."""
    random, began = world.dice(wave), world.loop.now
    seconds = random.choice([1, 3, 6])
    kinds = random.sample(FAULTS, random.randint(1, 4)) + LOST_TAILS * random.choice([0, 0, 1, 2])
    for at in sorted(random.uniform(0, seconds) for _ in range(random.randint(1, 8))):
        await asyncio.sleep(began + at - world.loop.now)
        if random.random() < 0.6:
            await _turning_point(world)
            await asyncio.sleep(random.uniform(0, 8 * world.store_latency + 0.02))
        _inflict(world, random.choice(kinds), random)
    await asyncio.sleep(world.calm_at - world.loop.now)


def _inflict(world, fault, random):
    lasts = fault(world, random)
    world.note(f"fault: {fault.__name__}, for {lasts:.2f} s")
    world.calm_at = max(world.calm_at, world.loop.now + lasts)


def _writes(kind, prefix):
    return lambda write: isinstance(write, kind) and write.key.startswith(prefix)


def _logs(kind):
    return lambda write: any(isinstance(event, kind) for event in events_in(write))


_TRIAL_COMMITS = {
    "a try's opening": (_writes(Rank, "trial-running:"), 6),
    "a try's count": (_writes(Unrank, "trial-running:"), 8),
    "a disqualification": (_logs(trial_ev.Disqualified), 2),
    "the end of a window": (_logs(trial_ev.WindowEnded), 1),
    "a close": (_logs(trial_ev.Closed), 1),
    "an unsealing": (_logs(ev.Unsealed), 4),
    "a new daily deal": (_writes(Put, "daily"), 1),
}
"""How to tell each, and among how many of the first a fault picks one."""
_VOID_COMMITS = {
    "an act or its undoing": (_writes(Put, "act:"), 4),
    "a race's voiding": (_writes(Put, "voids:"), 3),
    "a race's restoring": (_writes(Unrank, "voided-by:"), 2),
    "the rating of a race again": (_writes(Unrank, "rate-again"), 3),
}
_STAGE_COMMITS = {
    "a date's opening": (_writes(Put, "schedule:"), 3),
    "a correction": (_logs(tournament_ev.Voided), 2),
    "a source's end": (_logs(tournament_ev.Finished), 2),
    "a list of qualifiers": (_logs(tournament_ev.SourceNoted), 3),
}
_AIMED = [
    crash,
    crash,
    freeze,
    outage,
    flaky_store,
    lost_wakeups,
    clock_step,
    lost_tail,
    lost_tail,
    *LOST_TAILS,
]


def lose_last_count_under_the_close(world):
    """The latest count of a try is lost just as the commit that closes its trial arrives."""
    is_close, is_count = _logs(trial_ev.Closed), _writes(Unrank, "trial-running:")

    def before_commit(commits):
        if any(is_close(write) for commit in commits for write in commit.writes):
            world.store.before_commit = None
            kept = (
                (index, batch) for index, batch in enumerate(world.store.journal) if batch.lost_at == math.inf
            )
            world.lose_tail(max(index for index, batch in kept if any(map(is_count, batch.writes))))
            world.note("the store loses its last count")

    world.store.before_commit = before_commit


def aim_at_trials(world):
    """Sets a few faults to follow the commits that a trial turns on, whenever those come."""
    _aim_at_some(world, world.dice("aimed faults"), _TRIAL_COMMITS)


def aim_at_voids(world):
    _aim_at_some(world, world.dice("faults aimed at voids"), _VOID_COMMITS)


def aim_at_stages(world):
    _aim_at_some(world, world.dice("faults aimed at stages"), _STAGE_COMMITS)


def _aim_at_some(world, random, commits):
    for name in random.sample(list(commits), random.randint(1, 4)):
        matches, among = commits[name]
        _aim(world, random, name, matches, random.randint(1, among))


def _aim(world, random, name, matches, number):
    def watch(write):
        nonlocal number
        if number and matches(write):
            number -= 1
            if not number:
                wait = random.uniform(0, 6 * world.store_latency)
                world.note(f"a fault is aimed at {name}")
                world.calm_at = max(world.calm_at, world.loop.now + wait)
                _after(world, wait, lambda: _inflict(world, random.choice(_AIMED), random))

    world.store.after_commit.append(watch)


async def _turning_point(world):
    """Wait briefly for a commit that changes what is due: a start, an end, or a tournament's next step."""
    reached = asyncio.Event()

    def look(*_):
        commits = [commit for commit in world.store.journal[-1].applied if commit.heads]
        if any(isinstance(write, Schedule) for commit in commits for write in commit.writes):
            reached.set()

    world.store.listeners.append(look)
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(reached.wait(), 3)
    world.store.listeners.remove(look)


def _some_links(world, random):
    links = world.network.open_links()
    return random.sample(links, min(len(links), random.choice([1, 2, 9])))


def _awake(world):
    return [node for node in world.nodes if node.process.held is None]


def _after(world, seconds, action):
    world.loop.deliver(world.loop.now + seconds, WORLD, action)
    return seconds
