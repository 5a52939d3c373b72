"""The promises hold on every seed, and a seed replays exactly."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.simulation.run import simulate
from tests.simulation.scenarios import play

SEEDS, AT_A_TIME = 50, 25


@pytest.mark.parametrize("first", range(1, SEEDS, AT_A_TIME))
def test_promises_hold(first):
    found, rated = {}, 0
    for seed in range(first, first + AT_A_TIME):
        run = simulate(seed)
        found[seed] = run.violations
        rated += "leaderboard" in run.world.store.rankings
    assert {seed: violations for seed, violations in found.items() if violations} == {}
    assert rated >= AT_A_TIME // 8, "too few of these seeds put ratings to the test"


def test_schedules_and_stages_hold():
    found = {seed: simulate(seed, partial(play, kind="stages")).violations for seed in range(1, 6)}
    assert {seed: violations for seed, violations in found.items() if violations} == {}


def test_seed_replays_exactly_in_another_process_whatever_ran_before_it():
    seeds = range(1, 7)
    command = [sys.executable, "-m", "tests.simulation", "--trace", str(seeds[0]), str(seeds[-1])]
    there = subprocess.run(
        command,
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONHASHSEED": "1"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout.splitlines()
    traces = {seed: simulate(seed).trace() for seed in reversed(seeds)}
    here = [line for seed in seeds for line in traces[seed]]
    assert len(here) > 1000
    assert there[: len(here)] == here
