"""Joins the rules of a trial to the runtime, and says what else each event writes."""

from collections.abc import Iterable

import msgspec

from freecell_server.runtime.machine import Machine, encode
from freecell_server.store import Commit, Delete, Expire, Put, Rank, Schedule, Unrank

from . import keys
from .rules import decide, state, views
from .rules import events as ev
from .rules.state import Trial

_UNOPENED_KEPT_MS = 24 * 3600 * 1000


def people(event: ev.Event) -> Iterable[str]:
    """The ids of the players whom this event names to every reader."""
    if isinstance(event, ev.Appointed | ev.Disqualified | ev.Granted):
        return (event.player,)
    if isinstance(event, ev.Invited):
        return event.named
    return filter(None, [event.creator]) if isinstance(event, ev.Created) else ()


def _add_jobs(commit: Commit, event: ev.Event, t: Trial) -> None:
    """A job that can be asked for again is named after its event, so finishing one cannot lose another."""
    if isinstance(event, ev.Extended | ev.ClockSet | ev.WindowEnded | ev.Cancelled):
        commit.writes.append(Schedule(f"{keys.FOLLOW_JOB}:{t.code}:{t.seq}", t.at))
    if isinstance(event, ev.Disqualified):
        commit.writes.append(Schedule(f"{keys.RANK_JOB}:{t.code}:{event.player}:{t.seq}", t.at))
    if isinstance(event, ev.Closed):
        commit.writes.append(Schedule(f"{keys.UNSEAL_JOB}:{t.code}", t.at))
    if isinstance(event, ev.Cancelled) and t.at < t.opens_at:
        commit.writes.append(Expire(f"{MACHINE.kind}:{t.code}", _UNOPENED_KEPT_MS))


def _update_lists(commit: Commit, event: ev.Event, t: Trial) -> None:
    """Past daily deals are left out, or they would bury a club's own trials. Each leads to the one before."""
    if not (t.settings.public or isinstance(event, ev.Unlisted)):
        return
    code, key = t.code, keys.listing(t.code)
    if t.stage == "cancelled" or (t.stage == "closed" and t.day is not None) or not t.settings.public:
        commit.writes += [Delete(key), Unrank(keys.CURRENT, code), Unrank(keys.PAST, code)]
        return
    commit.writes.append(Put(key, encode(views.listing(t, {}, 0))))
    if t.stage == "closed":
        commit.writes += [Unrank(keys.CURRENT, code), Rank(keys.PAST, code, t.closes_at)]
    else:
        commit.writes.append(Rank(keys.CURRENT, code, t.closes_at))


MACHINE = Machine[Trial, decide.Command, ev.Event](
    kind="trial",
    decode=msgspec.msgpack.Decoder(list[ev.Event]).decode,
    begin=state.begin,
    evolve=state.evolve,
    decide=decide.decide,
    due_at=decide.due_at,
    due_events=decide.due_events,
    after_outage=lambda t, began, ended: (),
    after_step=decide.after_step,
    effects=[_add_jobs, _update_lists],
)
