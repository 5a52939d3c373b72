"""The recipe in server/small/, with a real Caddy on loopback and its own authority, and scheduled backups."""

import os
import re
import signal
import ssl
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
import structlog

from freecell_server import serve
from freecell_server.cli.commands import run_command
from tests.support.commands import freecell_race
from tests.support.programs import require
from tests.support.racing import Club, eventually
from tests.support.raw import http
from tests.support.redis_server import free_port

RECIPE = Path(__file__).parents[2] / "server/small"


@contextmanager
def running(command, **options):
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


async def test_the_recipe_serves_a_race_over_wss_and_knows_its_visitors(tmp_path, monkeypatch):
    """Only the name, the ports and the folder differ from the files."""
    port, site = free_port(), f"127.0.0.1:{free_port()}"

    def here(name):
        text = (RECIPE / name).read_text().replace("race.example.org", site).replace(":8765", f":{port}")
        return text.replace("/var/lib/freecell", str(tmp_path))

    loopback = "{\n admin off\n skip_install_trust\n auto_https disable_redirects\n}\n"
    (tmp_path / "Caddyfile").write_text(
        loopback + here("Caddyfile").replace("\trespond", "\tbind 127.0.0.1\n\trespond")
    )
    unit = dict(re.findall(r"^Environment=(\w+)=(.+)$", here("freecell.service"), re.M))
    unit |= {"FREECELL_PORT": str(port), "FREECELL_ADDRESS_MISSES": "1"}
    homes = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path))
    authority = tmp_path / "caddy/pki/authorities/local/root.crt"

    async def get(path, visitor="127.0.0.1", **headers):
        trust = ssl.create_default_context(cafile=authority)
        async with httpx.AsyncClient(
            transport=httpx.AsyncHTTPTransport(trust, local_address=visitor)
        ) as client:
            return await client.get(f"https://{site}{path}", headers=headers)

    async def is_up():
        try:
            return (await get("/readyz")).is_success
        except (OSError, httpx.HTTPError):
            return False

    with (
        running([sys.executable, "-m", "freecell_server"], env=os.environ | unit) as server,
        running([require("caddy"), "run"], cwd=tmp_path, env=os.environ | homes),
    ):
        await eventually(is_up)
        assert (await get("/api/server")).json()["url"] == f"https://{site}"
        paths = "/metrics", "/metrics/", "//metrics", "/%6detrics"
        assert {(await get(path)).status_code for path in paths} == {404}

        async def guess(visitor, **headers):
            return (await get("/api/races/BBBBBB", visitor, **headers)).status_code

        forged = {"X-Forwarded-For": "10.9.9.9"}
        assert [await guess("127.0.0.2"), await guess("127.0.0.2", **forged), await guess("127.0.0.3")] == [
            404,
            429,
            404,
        ]

        assert "SSL_CERT_FILE" in (await freecell_race("leaderboard", "--url", f"https://{site}")).err
        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
        raced = await freecell_race(
            "bots", "--url", f"https://{site}", "--count", 2, "--pace", 0, "--deal", 1, "--json"
        )
        assert [each["status"] for each in raced.objects[-1]["standings"]] == ["finished"] * 2
        await eventually(lambda: list((tmp_path / "backups").glob("*.backup")))
        server.send_signal(signal.SIGTERM)
        assert server.wait(10) == 0


def test_systemd_finds_nothing_wrong_with_the_unit(tmp_path):
    unit = (
        (RECIPE / "freecell.service")
        .read_text()
        .replace("/opt/freecell/bin", str(Path(sys.executable).parent))
    )
    (tmp_path / "freecell.service").write_text(unit)
    command = [require("systemd-analyze"), "verify", "--man=no", tmp_path / "freecell.service"]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert (checked.returncode, [line for line in checked.stderr.splitlines() if "freecell" in line]) == (
        0,
        [],
    )


async def metric(url, name):
    return float(re.search(rf"^freecell_{name} (\S+)$", (await http(url, "/metrics"))[2].decode(), re.M)[1])


async def test_scheduled_backups_keep_the_last_few_and_touch_no_other_file(config, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    old = [folder / f"freecell-2020-01-0{day}T000000Z.backup" for day in (1, 2, 3)]
    for age, file in enumerate([*old, folder / "by-hand.backup", folder / ".freecell-killed.partial"]):
        file.write_text("")
        os.utime(file, (age, age))
    async with serve(config) as server, Club(server.url) as club:
        await club.player("Wren")
    for _ in "due", "not due again":
        async with serve(replace(config, backup_dir=str(folder), backups_kept=2)) as server:

            async def is_done():
                return await metric(server.url, "backup_time_seconds") > 10**9

            await eventually(is_done)
        first, second, new = sorted(folder.iterdir())
        assert (first.name, second) == ("by-hand.backup", old[2])
    restored = replace(config, redis_url=None, data_dir=tmp_path / "restored")
    await run_command(restored, "restore", str(new))
    assert "Wren" in await run_command(restored, "ban", "Wren")


@pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
async def test_the_last_backup_of_a_store_that_has_lost_its_data_is_not_deleted(config, tmp_path):
    (folder := tmp_path / "backups").mkdir()
    old = [folder / f"freecell-2020-01-0{day}T000000Z.backup" for day in (1, 2, 3)]
    for age, (file, size) in enumerate(zip(old, (90_000, 100_000, 10), strict=True)):
        file.write_bytes(bytes(size))
        os.utime(file, (age, age))
    with structlog.testing.capture_logs() as logged:
        async with serve(replace(config, backup_dir=str(folder), backups_kept=1)):
            await eventually(lambda: not old[2].exists())
    assert [each.exists() for each in old] == [False, True, False]
    assert any("may have lost" in each["event"] for each in logged)


@pytest.mark.parametrize("store_options", ["embedded"], indirect=True)
async def test_a_failed_backup_is_logged_and_counted_and_the_server_goes_on(config, tmp_path):
    (tmp_path / "a file").write_text("")
    with structlog.testing.capture_logs() as logged:
        async with serve(replace(config, backup_dir=str(tmp_path / "a file/backups"))) as server:
            await eventually(lambda: metric(server.url, "backup_failures_total"))
            assert (await http(server.url, "/readyz"))[0] == 200
    assert [each["log_level"] for each in logged if "backup failed" in each["event"]] == ["error"]
