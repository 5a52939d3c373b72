"""What can be shown of docker-compose.yml and the image without a container engine."""

import json
import os
import re
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import redis

from tests.support.programs import require
from tests.support.redis_server import RedisServer, free_port

ROOT = Path(__file__).parent.parent
COMPOSE = (ROOT / "docker-compose.yml").read_text()
DOCKERFILE = (ROOT / "server/Dockerfile").read_text().replace("\\\n", "")


def service(name: str) -> str:
    return re.search(rf"^  {name}:\n((?:    .*\n)+)", COMPOSE, re.MULTILINE)[1]


def array(text: str, after: str) -> list[str]:
    return json.loads(re.search(rf"{after} (\[.*\])", text, re.MULTILINE)[1])


def instructions(name: str) -> list[str]:
    return re.findall(rf"^{name} (.*)", DOCKERFILE, re.MULTILINE)


def image_environment() -> dict[str, str]:
    return dict(line.split("=", 1) for line in instructions("ENV"))


def test_redis_has_a_volume_and_is_not_exposed():
    assert "- redis-data:/data" in service("redis")
    assert "\nvolumes:\n  redis-data:" in COMPOSE
    assert "ports:" not in service("redis")


def test_redis_as_configured_keeps_its_data_and_its_health_check_tells_the_truth():
    program, *options = array(service("redis"), "command:")
    assert program == "redis-server"
    _, client, *probe = array(service("redis"), "test:")
    with RedisServer("--appendonly", "no", *options) as server:
        check = [require(client), "-p", str(server.port), *probe]
        assert subprocess.run(check, capture_output=True).returncode == 0
        with redis.Redis.from_url(server.url) as connection:
            connection.set("race", "kept")
        server.kill()
        assert subprocess.run(check, capture_output=True).returncode != 0
        server.start()
        with redis.Redis.from_url(server.url) as connection:
            assert connection.get("race") == b"kept"


def test_server_waits_for_redis_and_publishes_the_port_it_listens_on():
    port = image_environment()["FREECELL_PORT"]
    assert "REDIS_URL: redis://redis:6379/0" in service("server")
    assert "redis:\n        condition: service_healthy" in service("server")
    assert f'"8765:{port}"' in service("server")
    assert instructions("EXPOSE") == [port]
    assert image_environment()["FREECELL_HOST"] == "0.0.0.0"


def test_image_does_not_run_as_root():
    [user] = instructions("USER")
    assert int(user) > 0
    assert f"useradd --uid {user} " in DOCKERFILE


def test_image_is_given_all_that_the_wheel_is_built_from():
    copied = {name for line in instructions("COPY") if "--from" not in line for name in line.split()[:-1]}
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    roots = {
        path.split("/")[0] for path in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    }
    assert copied >= {"pyproject.toml", "constraints.txt", settings["project"]["readme"], *roots}
    assert copied == set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE))
    assert [name for name in copied if not (ROOT / name).exists()] == []


def test_image_command_serves_on_redis_and_passes_its_health_check(tmp_path):
    [command] = array(DOCKERFILE, "^CMD")
    _, *probe = array(DOCKERFILE, "^HEALTHCHECK .* CMD")
    output = tmp_path / "output"
    with RedisServer() as store, output.open("w") as log:
        settings = {
            "FREECELL_HOST": "127.0.0.1",
            "FREECELL_PORT": str(free_port()),
            "FREECELL_DATA_DIR": str(tmp_path / "data"),
        }
        assert set(settings) <= set(image_environment())
        environment = {**os.environ, **settings, "REDIS_URL": store.url}

        def healthy() -> bool:
            return not subprocess.run(
                [sys.executable, *probe], env=environment, capture_output=True
            ).returncode

        assert not healthy()
        program = Path(sys.executable).with_name(command)
        with subprocess.Popen([program], env=environment, stdout=log, stderr=log) as server:
            try:
                while not healthy():
                    assert server.poll() is None, output.read_text()
                    time.sleep(0.05)
            finally:
                server.kill()
        with redis.Redis.from_url(store.url) as connection:
            assert connection.exists("freecell:format")
