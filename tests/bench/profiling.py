"""Profiling our server over the measured window alone. Run as a module, this is the server under cProfile."""

import asyncio
import contextlib
import cProfile
import os
import pstats
import shutil
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

PROFILERS = ("cprofile", "py-spy")
_LINES = 35


def server_module(profiler):
    return __name__ if profiler == "cprofile" else "freecell_server"


def find_py_spy():
    return shutil.which("py-spy", path=Path(sys.executable).parent) or shutil.which("py-spy")


def _output(pid, suffix):
    return Path(tempfile.gettempdir()) / f"freecell-profile-{pid}.{suffix}"


@contextlib.asynccontextmanager
async def profiled(profiler, pid):
    if profiler == "cprofile":
        os.kill(pid, signal.SIGUSR1)
        yield
        os.kill(pid, signal.SIGUSR2)
    elif profiler == "py-spy":
        path = _output(pid, "folded")
        options = [
            "--pid",
            str(pid),
            "--rate",
            "500",
            "--nonblocking",
            "--format",
            "raw",
            "--output",
            str(path),
        ]
        spy = await asyncio.create_subprocess_exec(find_py_spy(), "record", *options, stdout=sys.stderr)
        try:
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                spy.send_signal(signal.SIGINT)
            await spy.wait()
    else:
        yield


def print_profile(profiler, pid):
    """The heaviest functions, and where the whole profile is."""
    if profiler == "cprofile":
        path = _output(pid, "prof")
        pstats.Stats(str(path), stream=sys.stderr).strip_dirs().sort_stats("tottime").print_stats(_LINES)
    else:
        path, own, within = _output(pid, "folded"), Counter(), Counter()
        for line in path.read_text().splitlines():
            stack, _, samples = line.rpartition(" ")
            functions = [frame.rpartition(":")[0] + ")" for frame in stack.split(";")]
            own[functions[-1]] += int(samples)
            within.update(dict.fromkeys(functions, int(samples)))
        print("   own within", file=sys.stderr)
        for function, samples in own.most_common(_LINES):
            print(
                f"{samples / own.total():6.1%} {within[function] / own.total():6.1%} {function}",
                file=sys.stderr,
            )
    print(f"The whole profile: {path}", file=sys.stderr)


if __name__ == "__main__":
    from freecell_server.cli import main

    profile = cProfile.Profile()
    signal.signal(signal.SIGUSR1, lambda *_: profile.enable())
    signal.signal(signal.SIGUSR2, lambda *_: profile.dump_stats(_output(os.getpid(), "prof")))
    main()
