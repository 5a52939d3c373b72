"""Each checker catches a bug that is put into the real code on purpose."""

import asyncio

import pytest
from msgspec.structs import replace

from freecell_client.sdk.own_actions import OwnActions
from freecell_server.features.chat import service as chat
from freecell_server.features.matchmaking.service import QuickQueue
from freecell_server.features.results.folds import Folds
from freecell_server.features.results.ratings import TO_RATE_AGAIN, RatingsFold
from freecell_server.features.rooms import delayed
from freecell_server.features.rooms.rules import deadlines, decide, ghosts, roll_call, sight, standings, views
from freecell_server.features.rooms.rules import events as ev
from freecell_server.features.tournaments import referee
from freecell_server.runtime import outages
from freecell_server.runtime.cached_log import CachedLog
from freecell_server.runtime.logs import Logs
from freecell_server.runtime.writer import Writer
from tests.simulation.checkers import CHECKERS
from tests.simulation.run import simulate
from tests.simulation.test_seeds import SEEDS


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


PLANTED = [
    (tell_nobody_that_they_are_the_last_left, "everyone_sees_the_order_that_gives_the_places", 3),
    (show_a_winner_as_last, "everyone_sees_the_order_that_gives_the_places", 5),
    (place_forfeits_by_their_cards_home, "giving_up_never_gains", 3),
    (count_down_whoever_leaves, "a_race_starts_as_its_settings_say", 97),
    (let_a_host_do_anything, "a_host_decides_no_result", 3),
    (keep_the_grace_period_secret, "no_deadline_is_unseen", 23),
    (take_a_thinker_for_a_no_show, "no_deadline_is_unseen", 72),
    (follow_the_stores_clock_wherever_it_goes, "a_step_of_the_clock_changes_no_time", 6),
    (acknowledge_without_waiting_for_the_store, "no_acknowledged_move_is_lost", 17),
    (forget_moves_that_the_server_lacks, "a_lost_tail_is_mended", 35),
    (take_a_resent_move_for_a_new_one, "no_move_is_applied_twice", 1),
    (end_a_race_without_checking_the_head, "each_race_has_one_result", 40),
    (send_no_diff_for_an_undo, "viewers_have_the_servers_boards", 2),
    (show_rivals_moves, "nobody_sees_what_they_may_not", 1),
    (release_delayed_moves_a_second_early, "nobody_sees_what_they_may_not", 9),
    (swap_the_places_of_a_game, "brackets_end", 14),
    (never_report_a_game, "brackets_end", 12),
    (fail_to_read_chat, "no_exception_is_logged", 10),
    (fold_results_without_checking_the_log, "ratings_and_histories_follow_the_results", 32),
    (leave_later_races_as_rated_after_a_ruling, "ratings_and_histories_follow_the_results", 50),
    (open_a_quick_race_without_checking_the_tickets, "one_entry_gives_one_race", 13),
    (match_only_those_on_one_node, "those_who_wait_are_matched", 49),
    (hurry_a_ghost, "a_ghost_repeats_its_run", 8),
]


@pytest.mark.parametrize(("plant", "checker", "likely_seed"), PLANTED)
def test_planted_bug_is_caught_by_the_seeds_that_always_run(plant, checker, likely_seed, monkeypatch):
    plant(monkeypatch.setattr)
    assert any(checker in dict(simulate(seed).violations) for seed in (likely_seed, *range(1, SEEDS + 1)))


def test_every_checker_has_a_planted_bug():
    assert {checker for _, checker, _ in PLANTED} == {checker.__name__ for checker in CHECKERS}
