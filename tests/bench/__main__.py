"""The benchmark: our server beside Colyseus and a bare relay, on loopback. Run it alone, on Linux.

The exit status is 1 if a move went unacknowledged, undelivered or unstored.
"""

import json
import os
import platform
import signal
import sys
import sysconfig
from types import SimpleNamespace
from typing import Annotated

import pytest
import typer

from .bench import Bench
from .dialects import DIALECTS
from .machine import Cores, allow_many_connections
from .profiling import PROFILERS, find_py_spy
from .report import table
from .wire import Shortfall
from .workloads import QUICK, WORKLOADS

_QUICK_KEYS = (
    "cpu_ratio",
    "cpu_with_redis_ratio",
    "rival_lag_ratio",
    "throughput_ratio",
    "spectator_cpu_ratio",
    "ack_p99_ms",
)


def _number(about, least, most):
    return typer.Option(help=about, min=least, max=most)


def main(
    workloads: Annotated[
        list[str] | None, typer.Argument(help=f"of {', '.join(WORKLOADS)}; all by default")
    ] = None,
    quick: Annotated[
        bool, typer.Option(help="one round of the first three against Colyseus, as JSON")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(help=f"run just this one of {', '.join(DIALECTS)}")
    ] = None,
    rounds: Annotated[int | None, _number("default 3, or 1 where setting up is slow", 1, 20)] = None,
    seconds: Annotated[
        float | None, _number("the measured window; default 5, or 3 with --quick", 0.01, 30)
    ] = None,
    warm_up: Annotated[float, _number("seconds of load before it", 0.01, 30)] = 2,
    window: Annotated[int, _number("a racer's moves in flight at saturation", 1, 64)] = 2,
    scale: Annotated[float, _number("a fraction of the full size", 0.0001, 1)] = 1,
    pin: Annotated[bool, typer.Option(help="choose the cores, and do not leave that to the system")] = True,
    profile: Annotated[
        str | None, typer.Option(help=f"profile our server with {' or '.join(PROFILERS)}")
    ] = None,
    server_args: Annotated[str, typer.Option(help="for our server, as --server-args='--flag 1'")] = "",
):
    """Our server beside Colyseus and a bare relay, on loopback. Run it alone, on Linux."""
    options = SimpleNamespace(**locals() | {"seconds": seconds or (3 if quick else 5)})
    for given, known in (workloads, WORKLOADS), (only, DIALECTS), (profile and [profile], PROFILERS):
        if unknown := set(given or ()) - set(known):
            raise typer.BadParameter(f"there is no {unknown.pop()}; there are {', '.join(known)}")
    if profile == "py-spy" and not find_py_spy():
        raise typer.BadParameter("py-spy is not installed. Run: .venv/bin/pip install py-spy")
    if sys.platform != "linux":
        raise typer.BadParameter("the benchmark needs Linux, whose accounting of CPU and memory it reads")
    _run_and_clean_up(options)


def _run(options):
    brief = options.quick or options.profile
    usual = ["ours"] if options.profile else ["ours", "colyseus"] if options.quick else list(DIALECTS)
    bench = Bench(
        cores=Cores(pin=options.pin),
        contenders=list(dict.fromkeys(options.only or usual)),
        rounds=options.rounds or (1 if brief else None),
        out=sys.stderr if options.quick else sys.stdout,
        **{
            name: vars(options)[name]
            for name in ("warm_up", "seconds", "window", "scale", "profile", "server_args")
        },
    )
    optimised = "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")
    bench.say(
        f"Python {platform.python_version()}, built {'with' if optimised else 'without'} optimisations."
    )
    if not bench.cores.pinned:
        bench.say(
            "Nothing is pinned to a core, so a server may use several, or share one with the generator."
        )
    headlines = []
    for name in options.workloads or (QUICK if brief else WORKLOADS):
        bench.say(f"\n== {name}")
        headlines += [(name, headline) for headline in WORKLOADS[name](bench)]
    if headlines:
        size = "" if options.scale == 1 else f", at {options.scale:g} of the full size"
        bench.say(f"\n== headlines{size}", table([[name, *headline.row] for name, headline in headlines]))
    if options.quick:
        figures = {each.key: each.value and round(each.value, 3) for _, each in headlines}
        print(json.dumps({key: figures.get(key) for key in _QUICK_KEYS}))


def _run_and_clean_up(options):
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
    typer.run(main)
