import sys

from tests.support.commands import finish, start
from tests.support.programs import require


async def test_a_small_soak_still_runs_and_loses_nothing():
    require("redis-server")
    ran = await finish(
        await start(sys.executable, "-m", "tests.bench.soak", "kills", "--scale", 0.03, "--kills", 3)
    )
    [figures] = ran.objects
    assert (ran.status, figures["kills"], figures["racers_with_moves_lost"]) == (0, 3, 0)
    assert figures["acknowledged_moves"] > 100
