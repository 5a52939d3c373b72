"""Each checker takes a finished world and its races' histories, and yields a sentence for each fault."""

from tests.simulation.checkers import (
    brackets,
    daily,
    fairness,
    ghosts,
    moderation,
    moves,
    queue,
    ratings,
    results,
    scores,
    seal,
    secrecy,
    stages,
    viewers,
)


def no_exception_is_logged(world, races):
    yield from world.exceptions


def every_job_ends(world, races):
    for job in world.stuck_jobs:
        yield f"the job {job} is still being tried, long after the last fault"


CHECKERS = [
    no_exception_is_logged,
    every_job_ends,
    moves.no_acknowledged_move_is_lost,
    moves.a_lost_tail_is_mended,
    moves.no_move_is_applied_twice,
    results.each_race_has_one_result,
    results.a_packed_race_is_whole,
    fairness.everyone_sees_the_order_that_gives_the_places,
    fairness.giving_up_never_gains,
    fairness.a_race_starts_as_its_settings_say,
    fairness.a_host_decides_no_result,
    fairness.no_deadline_is_unseen,
    fairness.a_step_of_the_clock_changes_no_time,
    viewers.viewers_have_the_servers_boards,
    secrecy.nobody_sees_what_they_may_not,
    brackets.brackets_end,
    ratings.ratings_and_histories_follow_the_results,
    moderation.each_void_is_carried_out,
    moderation.an_impossible_pace_counts_for_nothing,
    queue.one_entry_gives_one_race,
    queue.those_who_wait_are_matched,
    ghosts.a_ghost_repeats_its_run,
    seal.a_trial_is_sealed_until_its_close,
    scores.each_try_is_scored_once,
    daily.each_day_has_one_daily_deal,
    stages.each_date_opens_once,
    stages.a_later_stage_has_the_top_of_its_source,
]
