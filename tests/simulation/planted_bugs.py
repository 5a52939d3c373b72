"""Bugs that are put into the real code on purpose, each with the checker that must catch it."""

import asyncio

from msgspec.structs import replace

from freecell_client.sdk.own_actions import OwnActions
from freecell_server.features.chat import service as chat
from freecell_server.features.matchmaking.service import QuickQueue
from freecell_server.features.moderation import voiding
from freecell_server.features.results.entries import Outcome
from freecell_server.features.results.folds import Folds
from freecell_server.features.results.ratings import TO_RATE_AGAIN, RatingsFold
from freecell_server.features.rooms import connection, delayed, packing
from freecell_server.features.rooms import routes as room_routes
from freecell_server.features.rooms.rules import deadlines, decide, ghosts, roll_call, sight, standings, views
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.rooms.rules.commands import Unseal
from freecell_server.features.schedules.service import Schedules
from freecell_server.features.tournaments import referee
from freecell_server.features.tournaments.rules import qualifying
from freecell_server.features.trials import daily
from freecell_server.features.trials.daily import DailyDeal
from freecell_server.features.trials.referee import Referee
from freecell_server.features.trials.rules import attempts, entries
from freecell_server.features.trials.rules import views as trial_views
from freecell_server.features.trials.rules.events import Closed, Day
from freecell_server.features.trials.rules.state import Trial
from freecell_server.runtime import due, outages
from freecell_server.runtime.cached_log import CachedLog
from freecell_server.runtime.logs import Logs
from freecell_server.runtime.machine import encode
from freecell_server.runtime.writer import Writer, unavailable
from freecell_server.store import Append, Commit


def acknowledge_without_waiting_for_the_store(patch):
    send = Writer._send

    async def hasty(self, commits):
        sending = asyncio.create_task(send(self, commits))
        await asyncio.wait([sending], timeout=0.1)
        return sending.result() if sending.done() else [None] * len(commits)

    patch(Writer, "_send", hasty)


def forget_moves_that_the_server_lacks(patch):
    resume = OwnActions.resume

    def forgetful(self, epoch, stored):
        self.cut(len(stored))
        resume(self, epoch, stored)

    patch(OwnActions, "resume", forgetful)


def take_a_resent_move_for_a_new_one(patch):
    act, resume = decide._act, OwnActions.resume

    def unnumbered(race, command, now):
        return act(race, replace(command, n=race.racers[command.seat].moves + 1), now)

    def resend_the_last(self, epoch, stored):
        resume(self, epoch, stored)
        self._sent = max(0, self._sent - 1)

    patch(decide, "_act", unnumbered)
    patch(OwnActions, "resume", resend_the_last)


def end_a_race_without_checking_the_head(patch):
    fill = CachedLog._fill

    def unguarded(self, commit, draft):
        fill(self, commit, draft)
        if draft.events and draft.state.is_over:
            commit.heads.clear()

    patch(CachedLog, "_fill", unguarded)


def pack_a_race_without_its_second_entry(patch):
    pack = packing.pack
    patch(packing, "pack", lambda entries: pack([entries[0], *entries[2:]]))


def send_no_diff_for_an_undo(patch):
    diff = views.diff

    def incomplete(race, names, event):
        return None if getattr(event, "action", None) == "undo" else diff(race, names, event)

    patch(views, "diff", incomplete)


def show_rivals_moves(patch):
    patch(views, "censor", lambda change, seen: change)


def release_delayed_moves_a_second_early(patch):
    patch(delayed, "seen_until", lambda race, seen, now: sight.seen_until(race, seen, now + 1000))


def swap_the_places_of_a_game(patch):
    places = referee.places_of_those_who_showed

    def swapped(race):
        true = places(race)
        return dict(zip(true, reversed(true.values()), strict=True))

    patch(referee, "places_of_those_who_showed", swapped)


def never_report_a_game(patch):
    patch(referee, "Report", lambda *_: None)


def try_the_job_of_packing_for_ever(patch):
    def refuse(_):
        raise unavailable()

    patch(packing, "pack", refuse)


def fail_to_read_chat(patch):
    patch(chat, "_decode", None)


def fold_results_without_checking_the_log(patch):
    finish = Folds._finish

    async def unguarded(self, batch, commit, cursor):
        commit.heads.clear()
        return await finish(self, batch, commit, cursor)

    patch(Folds, "_finish", unguarded)


def leave_later_races_as_rated_after_a_ruling(patch):
    apply_backlog = RatingsFold.apply_backlog

    async def only_that_race(self, batch, race):
        rank = batch.rank
        batch.rank = lambda key, member, score: rank(key, member, None if key == TO_RATE_AGAIN else score)
        await apply_backlog(self, batch, race)
        batch.rank = rank

    patch(RatingsFold, "apply_backlog", only_that_race)


def open_a_quick_race_without_checking_the_tickets(patch):
    create = Logs.create

    async def unguarded(self, code, *events, along=None):
        if along is not None:
            along.versions.clear()
        return await create(self, code, *events, along=along)

    patch(Logs, "create", unguarded)


def match_only_those_on_one_node(patch):
    open_room, match = QuickQueue._open, QuickQueue.match

    async def noting(self, here):
        self.here = here
        return await match(self, here)

    async def parochial(self, group, tickets, versions):
        if all(each.player in self.here for each in group):
            await open_room(self, group, tickets, versions)

    patch(QuickQueue, "match", noting)
    patch(QuickQueue, "_open", parochial)


def hurry_a_ghost(patch):
    recording = ghosts.recording

    def hurried(race, seat):
        run = recording(race, seat)
        return replace(run, script=tuple((at // 2, action) for at, action in run.script))

    patch(ghosts, "recording", hurried)


def tell_nobody_that_they_are_the_last_left(patch):
    patch(views, "_last_left", lambda race: None)


def show_a_winner_as_last(patch):
    diff = views.diff

    def wrong(race, names, event):
        change = diff(race, names, event)
        return (
            replace(change, racer=replace(change.racer, merit=2**60)) if isinstance(event, ev.Won) else change
        )

    patch(views, "diff", wrong)


def place_forfeits_by_their_cards_home(patch):
    merit = standings.merit
    patch(standings, "merit", lambda race, racer: merit(race, replace(racer, status="racing")))


def count_down_whoever_leaves(patch):
    next_due = deadlines._next
    patch(deadlines, "_next", lambda race: next_due(replace(race, quorum=0)))


def let_a_host_do_anything(patch):
    patch(decide, "_require_unsettled", lambda *_: None)


def keep_the_grace_period_secret(patch):
    patch(views, "ends_at", lambda race: deadlines.ends_at(replace(race, racers={})))


def take_a_thinker_for_a_no_show(patch):
    patch(roll_call, "_showed", lambda race, racer: racer.moves > 0)


def follow_the_stores_clock_wherever_it_goes(patch):
    patch(outages, "next_setting", lambda own, reading, *_: own._replace(offset=reading.wall - reading.at))
    patch(outages, "has_jumped", lambda *_: False)


def tell_a_player_the_deals_number(patch):
    patch(views, "visible_deal", lambda race: sight.visible_deal(replace(race, sealed=False)))


def let_anyone_watch_a_try(patch):
    patch(connection, "require_entry", lambda *_: None)


def publish_the_seed_at_once(patch):
    patch(trial_views, "draw", lambda trial: (trial.seed, None))


def serve_a_sealed_replay(patch):
    patch(room_routes, "require_moves", lambda *_: None)


def show_a_blind_trials_standings(patch):
    patch(Trial, "is_blind", False)


def make_a_ghost_of_a_sealed_try(patch):
    patch(ghosts, "require_unsealed", lambda _: None)


def unseal_a_try_when_it_ends(patch):
    room_ended = Referee.room_ended

    async def hasty(self, parent, room):
        await room.ask(Unseal())
        return await room_ended(self, parent, room)

    patch(Referee, "room_ended", hasty)


def charge_nothing_for_earlier_tries(patch):
    result = entries.result

    def lenient(trial, tries):
        return result(replace(trial, settings=replace(trial.settings, time_limit=0)), tries)

    patch(entries, "result", lenient)


def allow_one_try_more(patch):
    own_deal = attempts.own_deal

    def generous(trial, entry, index):
        settings = replace(trial.settings, tries=trial.settings.tries + 1)
        return own_deal(replace(trial, settings=settings), entry, index)

    patch(attempts, "own_deal", generous)


def close_without_waiting_for_the_last_tries(patch):
    follow = Referee._follow

    async def hasty(self, job):
        async with self._trials.open(job.partition(":")[0]) as trial:
            if (await trial.ask(None)).stage == "closing":
                closed = Closed(trial.now())
                commit = Commit([Append(trial.key, encode([closed]))], trial.guard)
                self._machine.add_effects(commit, closed, self._machine.evolve(trial.state, closed))
                await self._runtime.writer.commit(commit)
        await asyncio.sleep(1)
        return await follow(self, job)

    patch(Referee, "_follow", hasty)


def leave_a_disqualification_to_the_node_that_took_it(patch):
    async def nothing(*_):
        return {}

    patch(Referee, "_rank", nothing)


def open_a_daily_deal_that_follows_none(patch):
    patch(daily, "Day", lambda date, number, _: Day(date, number, None))


def open_only_the_first_daily_deal(patch):
    async def once(self, _):
        await self.today()
        return {}

    patch(DailyDeal, "_open_when_due", once)


def end_a_job_whatever_the_store_has_lost(patch):
    patch(due, "Commit", lambda writes, heads=None, era=None: Commit(writes, heads or {}))


def restore_nothing_when_a_void_is_undone(patch):
    ranked = voiding._ranked
    patch(voiding, "_ranked", lambda node, _: ranked(node, "nothing"))


def leave_later_races_as_rated_after_a_void(patch):
    """Quick races have no organiser, so only a void can show it there."""
    leave_later_races_as_rated_after_a_ruling(patch)


def void_the_rivals_of_a_cheat_too(patch):
    racers = Outcome.racers.fget
    patch(Outcome, "racers", property(lambda self: [] if self.culprits else racers(self)))


def score_a_voided_try(patch):
    patch(attempts, "with_void", lambda entry, *_, **__: entry)


def allow_any_pace(patch):
    patch(standings, "is_too_fast", lambda *_: False)


def open_an_event_before_marking_its_date(patch):
    write = Schedules.write

    async def in_two_commits(self, commit, schedule):
        await self._runtime.writer.commit(Commit(commit.writes))
        return await write(self, Commit(versions=commit.versions), schedule)

    patch(Schedules, "write", in_two_commits)


def keep_the_first_qualifiers_after_a_correction(patch):
    change = qualifying._change_list
    patch(qualifying, "_change_list", lambda t, command, now: [] if t.seeds else change(t, command, now))


PLANTED = [
    (tell_nobody_that_they_are_the_last_left, "everyone_sees_the_order_that_gives_the_places", "race"),
    (show_a_winner_as_last, "everyone_sees_the_order_that_gives_the_places", "race"),
    (place_forfeits_by_their_cards_home, "giving_up_never_gains", "race"),
    (count_down_whoever_leaves, "a_race_starts_as_its_settings_say", "race"),
    (let_a_host_do_anything, "a_host_decides_no_result", "race"),
    (keep_the_grace_period_secret, "no_deadline_is_unseen", "race"),
    (take_a_thinker_for_a_no_show, "no_deadline_is_unseen", "tournament"),
    (follow_the_stores_clock_wherever_it_goes, "a_step_of_the_clock_changes_no_time", "race"),
    (acknowledge_without_waiting_for_the_store, "no_acknowledged_move_is_lost", "race"),
    (forget_moves_that_the_server_lacks, "a_lost_tail_is_mended", "race"),
    (take_a_resent_move_for_a_new_one, "no_move_is_applied_twice", "race"),
    (end_a_race_without_checking_the_head, "each_race_has_one_result", "race"),
    (pack_a_race_without_its_second_entry, "a_packed_race_is_whole", "race"),
    (send_no_diff_for_an_undo, "viewers_have_the_servers_boards", "race"),
    (show_rivals_moves, "nobody_sees_what_they_may_not", "race"),
    (release_delayed_moves_a_second_early, "nobody_sees_what_they_may_not", "race"),
    (swap_the_places_of_a_game, "brackets_end", "tournament"),
    (never_report_a_game, "brackets_end", "tournament"),
    (try_the_job_of_packing_for_ever, "every_job_ends", "race"),
    (fail_to_read_chat, "no_exception_is_logged", "race"),
    (fold_results_without_checking_the_log, "ratings_and_histories_follow_the_results", "race"),
    (leave_later_races_as_rated_after_a_ruling, "ratings_and_histories_follow_the_results", "tournament"),
    (void_the_rivals_of_a_cheat_too, "ratings_and_histories_follow_the_results", "quick"),
    (leave_later_races_as_rated_after_a_void, "ratings_and_histories_follow_the_results", "quick"),
    (end_a_job_whatever_the_store_has_lost, "each_void_is_carried_out", "quick"),
    (restore_nothing_when_a_void_is_undone, "each_void_is_carried_out", "quick"),
    (allow_any_pace, "an_impossible_pace_counts_for_nothing", "race"),
    (score_a_voided_try, "each_try_is_scored_once", "trial"),
    (open_a_quick_race_without_checking_the_tickets, "one_entry_gives_one_race", "quick"),
    (match_only_those_on_one_node, "those_who_wait_are_matched", "quick"),
    (hurry_a_ghost, "a_ghost_repeats_its_run", "quick"),
    (tell_a_player_the_deals_number, "a_trial_is_sealed_until_its_close", "trial"),
    (let_anyone_watch_a_try, "a_trial_is_sealed_until_its_close", "trial"),
    (publish_the_seed_at_once, "a_trial_is_sealed_until_its_close", "trial"),
    (serve_a_sealed_replay, "a_trial_is_sealed_until_its_close", "trial"),
    (show_a_blind_trials_standings, "a_trial_is_sealed_until_its_close", "trial"),
    (make_a_ghost_of_a_sealed_try, "a_trial_is_sealed_until_its_close", "trial"),
    (unseal_a_try_when_it_ends, "a_trial_is_sealed_until_its_close", "trial"),
    (charge_nothing_for_earlier_tries, "each_try_is_scored_once", "trial"),
    (allow_one_try_more, "each_try_is_scored_once", "trial"),
    (close_without_waiting_for_the_last_tries, "each_try_is_scored_once", "trial"),
    (leave_a_disqualification_to_the_node_that_took_it, "each_try_is_scored_once", "trial"),
    (open_a_daily_deal_that_follows_none, "each_day_has_one_daily_deal", "midnight"),
    (open_only_the_first_daily_deal, "each_day_has_one_daily_deal", "midnight"),
    (open_an_event_before_marking_its_date, "each_date_opens_once", "stages"),
    (keep_the_first_qualifiers_after_a_correction, "a_later_stage_has_the_top_of_its_source", "stages"),
]
"""Each bug, its checker, and the scenario that it is looked for in."""
