"""Moves at a steady rate, at saturation, and before an audience."""

from ..report import Headline
from ..trial import Load

_FULL_PERCENT = 90


def steady(bench):
    return Load(rooms=bench.scaled(250), rate=2000 * bench.scale, head_start=True)


def moves(bench):
    load = steady(bench)
    bench.say(f"{load.rooms} rooms of 4 who see each other's boards, {load.rate:,.0f} moves/s")
    runs = bench.compare(load)
    lags = [runs.ratio("rival_p50_ms"), runs.ratio("rival_p99_ms")]
    return [
        Headline("CPU per move, over Colyseus's", runs.ratio("server_us"), key="cpu_ratio"),
        Headline("the same with our Redis counted", runs.ratio("with_redis_us"), key="cpu_with_redis_ratio"),
        Headline(
            "a rival's lag over Colyseus's, the worse of p50 and p99",
            lags[0] and max(lags),
            key="rival_lag_ratio",
        ),
        Headline("acknowledgement p99, ms", runs.median("ours", "ack_p99_ms"), key="ack_p99_ms"),
    ]


def saturation(bench):
    load = Load(rooms=bench.scaled(250))
    bench.say(f"{load.rooms} rooms of 4, each racer keeping {bench.window} moves unacknowledged")
    runs = bench.compare(load)
    doubts = {name: doubt for name in runs if (doubt := _unsaturated(runs, name))}
    bench.say(*(f"  {name}: {doubts.get(name, 'saturated, and the generator had room')}" for name in runs))
    doubt = next((f"{name}: {doubts[name]}" for name in ("ours", "colyseus") if name in doubts), None)
    ratio = runs.ratio("moves_per_s")
    return [Headline("moves/s, over Colyseus's", ratio, doubt=doubt, key="throughput_ratio")]


def _unsaturated(runs, name):
    beside = runs.median(name, "generator_percent") + (
        runs.median(name, "redis_percent") if name == "ours" else 0
    )
    if beside > _FULL_PERCENT:
        return f"generator-bound: the generator's core was {beside:.0f}% full"
    if (server := runs.median(name, "server_percent")) < _FULL_PERCENT:
        return f"the server had only {server:.0f}% of its core: generator-bound, or the machine is busy"
    return None


def _watched(bench, spectators, windows):
    load = Load(rooms=1, size=8, rate=16, spectators=bench.scaled(spectators), windows=windows)
    bench.say(f"8 racers and {load.spectators:,} spectators, 16 moves/s")
    return load


def spectators(bench):
    runs = bench.compare(_watched(bench, 1000, windows=1))
    ratio = runs.ratio("server_us")
    return [Headline("CPU per move, over Colyseus's", ratio, key="spectator_cpu_ratio")]


def crowd(bench):
    runs = bench.compare(_watched(bench, 10_000, windows=3), ["ours"])
    return [
        Headline("spectators' greatest lag, ms", runs.median("ours", "lag_max_ms")),
        Headline("racers' acknowledgement p99, ms", runs.median("ours", "ack_p99_ms")),
    ]
