import math
import sys
from types import SimpleNamespace

import pytest

from tests.bench.audit import audit
from tests.bench.contenders import running
from tests.bench.dialects.colyseus import FOLDER
from tests.bench.generator import answered
from tests.bench.machine import Cores
from tests.bench.trial import Load, open_rooms
from tests.bench.wire import Shortfall, frames, hang_up
from tests.support.commands import finish, start
from tests.support.programs import require, require_packages


async def test_a_tiny_benchmark_still_runs_with_every_contender():
    require("redis-server"), require("node"), require_packages(FOLDER)
    tiny = ["--scale", 0.01, "--rounds", 1, "--warm-up", 0.1, "--seconds", 0.4, "--no-pin"]
    ran = await finish(await start(sys.executable, "-m", "tests.bench", "spectators", *tiny))
    assert ran.status == 0, ran.err
    assert ["ours", "colyseus", "relay"] in [line.split() for line in ran.out.splitlines()]
    [lags] = [line.split()[-3:] for line in ran.out.splitlines() if "lag max" in line]
    assert all(0 < float(lag.replace(",", "")) < math.inf for lag in lags)


@pytest.mark.parametrize("name", ["ours", "colyseus"])
async def test_the_benchmark_notices_a_move_that_was_dropped(name):
    with running(name, SimpleNamespace(cores=Cores(pin=False), server_args="", profile=None)) as contender:
        contender.callback(hang_up)
        [room] = await open_rooms(contender, Load(rooms=1, size=2), most_moves=70)
        player, rival = room.racers
        player.flood(2, 70)  # Past a restart.
        await answered(room.racers)
        await audit(contender.dialect, room.racers, [room.played] * 2)

        with pytest.raises(Shortfall, match="sent 71 moves, and 70 were acknowledged"):
            await audit(contender.dialect, [player], [[71, 0]], patience=0)

        ends = [end for _, payload, end in frames(rival.stream) if payload and b"presence" not in payload]
        rival.chunks[:] = [rival.stream[: ends[-1] - 1]]
        with pytest.raises(Shortfall, match="of seat 0's 70 moves"):
            await audit(contender.dialect, [rival], [room.played], patience=0)

        if name == "ours":
            player.sent += 1
            with pytest.raises(Shortfall, match=r"played \[71, 0\] moves, and the store has \[70, 0\]"):
                await contender.check_stored([room])
