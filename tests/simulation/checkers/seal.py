"""The seal as docs/trials.md states it, held against every message and page without the server's rules."""

import json
import math

from freecell_protocol import to_client
from freecell_server.features.results.entries import Result, decode_entry
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.trials.rules import events as trial_ev
from freecell_server.store import Append
from tests.simulation.history import trial_histories

_FOR_ANYONE = (to_client.Welcome, to_client.Pong, to_client.Error)


def a_trial_is_sealed_until_its_close(world, races):
    transcripts = [link.transcript for link in world.network.links]
    names = {
        message.player.id: transcript.person
        for transcript in transcripts
        for _, message in transcript.messages
        if isinstance(message, to_client.Welcome) and message.player
    }
    for code, trial in trial_histories(world.store, races).items():
        owners = {room: names[dict(race.seats(race.ever))[0]] for room, race in trial.tries.items()}
        closed_at = trial.first_closed_at
        seeds = [each.event.seed for each in trial.ever if isinstance(each.event, trial_ev.Created)]
        for transcript in transcripts:
            if any(transcript.first_received(seed.encode()) < closed_at for seed in seeds):
                yield f"{transcript.device} got the seed of {code} from {transcript.path}"
            for at, message in transcript.messages if transcript.room in owners else ():
                is_own = owners[transcript.room] == transcript.person
                if at < closed_at and (leak := _in_message(trial, transcript.room, at, message, is_own)):
                    yield f"{transcript.device} got {leak} in {transcript.room} at {at:.3f}"
        for page in world.pages:
            if page.at < closed_at and (leak := _in_page(trial, owners, page)):
                yield f"{page.person} got {leak} of {code} from {page.path} at {page.at:.3f}"
        for room, at in _ghosts(races):
            if room in owners and at < closed_at:
                yield f"a ghost was made of {room} at {at:.3f}, while it was sealed"
        for room, at in _results(world.store):
            # A result is written on the close's authority, so a close that the store had lost will not do.
            if room in owners and not trial.held(trial_ev.Closed, at=math.nextafter(at, math.inf)):
                yield f"the results log had {room} at {at:.3f}, while it was sealed"


def _ghosts(races):
    for each in (each for race in races.values() for each in race.ever):
        if isinstance(each.event, ev.GhostSeated):
            yield each.event.recording.ghost.race, each.at


def _results(store):
    for batch in store.journal:
        for write in batch.writes:
            is_logged = isinstance(write, Append) and write.key == "results"
            if is_logged and isinstance(result := decode_entry(write.data), Result):
                yield result.race, batch.at


def _in_message(trial, room, at, message, is_own):
    if type(message).__module__ != to_client.__name__ or isinstance(message, _FOR_ANYONE):
        return None
    if not is_own:
        return f"someone else's {type(message).__name__}"
    match message:
        case to_client.Snapshot() | to_client.RoomChanged() if (
            message.room.deal or message.room.settings.deal
        ):
            return "the deal's number"
        case to_client.Snapshot() if message.cards or message.opening:
            return "cards before the start" if at < trial.tries[room].first(ev.Started) else None
        case to_client.Analysis() | to_client.Hint():
            return "analysis"
        case to_client.Pace() if message.runs and trial.created.settings.blind:
            return "the pace of a blind trial"
    return None


def _in_page(trial, owners, page):
    code, is_blind = trial.created.code, trial.created.settings.blind
    _, _, section, subject, rest, *_ = [*page.path.partition("?")[0].split("/"), "", ""]
    named = [room for room in owners if room.encode() in page.body]
    if section == "races" and subject in owners:
        if rest:
            return "moves or analysis"
        report = json.loads(page.body)
        if report["deal"] or report["settings"]["deal"]:
            return "a deal's number"
    if named and section not in ("races", "trials", "daily"):
        return "a try in a history or among best times"
    if is_blind and (any(owners[room] != page.person for room in named) or (subject == code and rest)):
        return "someone else's result"
    if section == "daily" or (section == "trials" and subject == code and not rest):
        document = json.loads(page.body)
        infos = [document["today"], document["yesterday"]] if section == "daily" else [document]
        for info in (info for info in infos if info and info["trial"] == code):
            own = (info["own"] or {}).get("standing") or {}
            if info["deals"] is not None:
                return "the deals' numbers"
            if is_blind and (info["standings"] or own.get("place")):
                return "places"
    return None
