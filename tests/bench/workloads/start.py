"""How long a server takes to be ready on a large embedded store, and on an empty one."""

import asyncio
import os
import tempfile
from pathlib import Path
from time import monotonic

from freecell_server.store import Append, Commit, open_store
from tests.support.server_process import ServerProcess

from ..report import Headline

_MIB, _ENTRY_BYTES = 1024, 1024


async def _fill(folder, mib):
    store = await open_store(redis_url=None, data_dir=folder)
    for number in range(1, mib + 1):
        writes = [Append(f"filler:{number}", os.urandom(_ENTRY_BYTES)) for _ in range(2**20 // _ENTRY_BYTES)]
        await store.commit("filler", number, [Commit(writes, token=b"filler")])
    await store.close()


def start(bench):
    with tempfile.TemporaryDirectory(prefix="freecell-bench-") as temporary:
        empty, large = Path(temporary, "empty"), Path(temporary, "large")
        asyncio.run(_fill(empty, 0))
        asyncio.run(_fill(large, bench.scaled(_MIB)))
        size = sum(each.stat().st_size for each in large.iterdir()) / 2**20
        folders = {"empty": empty, (column := f"{size:,.0f} MiB"): large}

        def measure(name):
            began = monotonic()
            with ServerProcess(data_dir=folders[name], redis_url=None):
                return {"start_s": monotonic() - began}

        runs = bench.interleave(folders, measure)
    bench.say(runs.table({"start_s": "until it listens, s"}))
    return [Headline("a start on the large store, over the empty", runs.ratio("start_s", column, "empty"))]
