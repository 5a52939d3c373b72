"""The benchmark: our server beside Colyseus and a bare relay, on loopback. Run it alone, on Linux.

The exit status is 1 if a move went unacknowledged, undelivered or unstored. A missed target is only reported.
"""

import argparse
import json
import os
import signal
import sys

import pytest

from .bench import Bench
from .dialects import DIALECTS
from .machine import Cores, allow_many_connections
from .profiling import PROFILERS, find_py_spy
from .report import table
from .wire import Shortfall
from .workloads import QUICK, WORKLOADS

_QUICK_KEYS = ("cpu_ratio", "throughput_ratio", "spectator_cpu_ratio", "ack_p99_ms")


def _up_to(most, kind=float):
    def number(text):
        if not 0 < kind(text) <= most:
            raise argparse.ArgumentTypeError(f"must be above 0 and at most {most}")
        return kind(text)

    return number


def _read_options():
    parser = argparse.ArgumentParser(prog="python -m tests.bench", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help=f"of {', '.join(WORKLOADS)}; all by default")
    add("--quick", action="store_true", help="one round of the first three against Colyseus; prints JSON")
    add("--only", action="append", choices=DIALECTS, help="run just this contender; can be repeated")
    add("--rounds", type=_up_to(20, int), help="default 3, or 1 where setting up is slow")
    add("--seconds", type=_up_to(30), help="the measured window; default 5, or 3 with --quick")
    add("--warm-up", type=_up_to(30), default=2, metavar="SECONDS", help="the load before it; default 2")
    add(
        "--window", type=_up_to(64, int), default=2, help="a racer's moves in flight at saturation; default 2"
    )
    add("--scale", type=_up_to(1), default=1, help="a fraction of the full size")
    add("--no-pin", action="store_true", help="leave the choice of cores to the system")
    add("--profile", choices=PROFILERS, help="profile our server over the measured window")
    add("--server-args", default="", metavar="FLAGS", help="for our server, as --server-args='--flag 1'")
    options = parser.parse_intermixed_args()
    options.seconds = options.seconds or (3 if options.quick else 5)
    if unknown := set(options.workloads) - WORKLOADS.keys():
        parser.error(f"there is no workload {unknown.pop()}; there are {', '.join(WORKLOADS)}")
    if options.profile == "py-spy" and not find_py_spy():
        parser.error("py-spy is not installed. Run: .venv/bin/pip install py-spy")
    if sys.platform != "linux":
        parser.error("the benchmark needs Linux, whose accounting of CPU and memory it reads")
    return options


def _run(options):
    brief = options.quick or options.profile
    usual = ["ours"] if options.profile else ["ours", "colyseus"] if options.quick else list(DIALECTS)
    bench = Bench(
        cores=Cores(pin=not options.no_pin),
        contenders=list(dict.fromkeys(options.only or usual)),
        rounds=options.rounds or (1 if brief else None),
        out=sys.stderr if options.quick else sys.stdout,
        **{
            name: vars(options)[name]
            for name in ("warm_up", "seconds", "window", "scale", "profile", "server_args")
        },
    )
    if not bench.cores.pinned:
        bench.say(
            "Nothing is pinned to a core, so a server may use several, or share one with the generator."
        )
    targets = []
    for name in options.workloads or (QUICK if brief else WORKLOADS):
        bench.say(f"\n== {name}")
        targets += [(name, target) for target in WORKLOADS[name](bench)]
    if targets:
        size = "" if options.scale == 1 else f", which are for the full size, at {options.scale:g} of it"
        bench.say(f"\n== targets{size}", table([[name, *target.row] for name, target in targets]))
    if options.quick:
        figures = {each.key: each.value and round(each.value, 3) for _, each in targets}
        print(json.dumps({key: figures.get(key) for key in _QUICK_KEYS}))


def main():
    options = _read_options()
    # A server must not find the developer's own Redis or settings.
    for name in [name for name in os.environ if name == "REDIS_URL" or name.startswith("FREECELL_")]:
        del os.environ[name]
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    allow_many_connections()
    try:
        _run(options)
    except (Shortfall, pytest.skip.Exception, pytest.fail.Exception) as failure:
        sys.exit(f"The benchmark failed: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
