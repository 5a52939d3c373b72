"""`make demo`: start a server, race four bots on it, and print the podium."""

import contextlib
import os
import random
import subprocess
import sys
import tempfile

from freecell_client.cli.bots import race_bots
from freecell_client.cli.online import run


def main() -> None:
    with tempfile.TemporaryDirectory() as data:
        command = [
            sys.executable,
            "-m",
            "freecell_server",
            "--host",
            "127.0.0.1",
            "--port",
            "0",
            "--data-dir",
            data,
        ]
        # Whatever the environment names, the demo's players stay out of a real store.
        kept = {
            name: value for name, value in os.environ.items() if not name.startswith(("FREECELL_", "REDIS_"))
        }
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=kept) as server:
            try:
                assert server.stdout is not None
                if not (announcement := server.stdout.readline()):
                    sys.exit("the server did not start")
                paces = [random.uniform(0.1, 0.2) for _ in range(4)]
                run(race_bots(announcement.split()[-1], code=None, deal=None, paces=paces))
            finally:
                server.terminate()


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
