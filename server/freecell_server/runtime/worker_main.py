"""A worker process: it reads a pure function and its argument, writes the outcome, and reads the next.

It is run as a script of its own, not through multiprocessing, which would run the embedding program again.
"""

import contextlib
import os
import pickle
import signal
import sys
import traceback
from collections.abc import Callable

from freecell_protocol.errors import Refusal


def main(cpu_seconds: float, memory_mib: int) -> None:
    """The limits hold for each job. 0 is none."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which then ends its workers.
    jobs, outcomes, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    if sys.platform != "win32":
        import resource

        # At 19 a busy machine gives it so little time that its caller would blame the job for being long.
        os.nice(10 if cpu_seconds else 19)
        if memory_mib:
            with contextlib.suppress(ValueError):  # A lower limit is in force already.
                resource.setrlimit(resource.RLIMIT_DATA, (memory_mib << 20, memory_mib << 20))
    with contextlib.suppress(EOFError, BrokenPipeError, MemoryError):
        while True:
            work, argument = pickle.load(jobs)
            if sys.platform != "win32":
                signal.setitimer(signal.ITIMER_PROF, cpu_seconds)  # Its signal ends the process.
            outcome = pickle.dumps(_attempt(work, argument))
            outcomes.write(len(outcome).to_bytes(4) + outcome)
            outcomes.flush()
    os._exit(0)  # An orderly exit would complain of the broken pipe.


def _attempt(work: Callable[[object], object], argument: object) -> tuple[str, object]:
    try:
        return "done", work(argument)
    except Refusal as refusal:
        return "refused", (refusal.code, str(refusal))
    except MemoryError:
        raise
    except Exception:
        return "failed", traceback.format_exc()


if __name__ == "__main__":
    main(float(sys.argv[1]), int(sys.argv[2]))
