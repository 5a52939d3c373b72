"""What Linux knows about a process, and which core it runs on."""

import contextlib
import os
import resource
import time
from pathlib import Path


class Cores:
    """One core for the server under test, and another for the generator and Redis."""

    def __init__(self, *, pin):
        self.all = sorted(os.sched_getaffinity(0))
        self.pinned = pin and len(self.all) > 1 and _pin({self.all[0]})

    def server(self):
        """A process that is started inside this runs on the server's core."""
        return self._on({self.all[-1]})

    def every(self):
        return self._on(set(self.all))

    @contextlib.contextmanager
    def _on(self, cores):
        before = os.sched_getaffinity(0)
        if self.pinned:
            _pin(cores)
        try:
            yield
        finally:
            if self.pinned:
                _pin(before)


def _pin(cores):
    try:
        os.sched_setaffinity(0, cores)
    except OSError:
        return False
    return True


def give_way():
    """From now on, any other process on this core goes first."""
    with contextlib.suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def allow_many_connections():
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def cpu_seconds(*pids):
    """User and system time of all their threads, by the clock that clock_getcpuclockid(3) names."""
    return sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)


def stolen_seconds():
    """For each core, how long it has been ready to run while a hypervisor ran something else."""
    stolen = int(Path("/proc/stat").read_text().split()[8])
    return stolen / os.sysconf("SC_CLK_TCK") / os.cpu_count()


def resident_kib(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0])
