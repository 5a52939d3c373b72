"""What can be shown of docker-compose.yml and the image without a container engine."""

import json
import os
import re
import subprocess
import sys
import time
import tomllib
from dataclasses import fields
from pathlib import Path
from unittest.mock import patch

import pytest
import redis

from freecell_server import Config
from freecell_server.cli.options import read_options, variable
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


def read_compose(home: Path, **variables: str) -> dict:
    """The file as docker-compose reads it, which needs no engine."""
    command = [require("docker-compose"), "--file", ROOT / "docker-compose.yml", "config", "--format", "json"]
    read = subprocess.run(command, capture_output=True, text=True, env={"HOME": str(home), **variables})
    assert (read.returncode, read.stderr) == (0, "")
    return json.loads(read.stdout)


@pytest.fixture
def compose(tmp_path) -> dict:
    return read_compose(tmp_path)


def test_every_variable_is_passed_on_except_those_that_wire_the_containers_together(tmp_path):
    wiring = ("host", "port", "redis_url", "data_dir", "trusted_proxies")
    wiring += ("backup_dir", "backup_seconds", "backups_kept")
    for_nodes = {variable(option) for option in fields(Config) if option.name not in wiring}
    for_proxy = set(re.findall(r"FREECELL_PROXY_\w+", (ROOT / "server/haproxy.cfg").read_text()))
    for_proxy -= {"FREECELL_PROXY_BIND", "FREECELL_PROXY_DNS"}
    services = read_compose(tmp_path, **dict.fromkeys(for_nodes | for_proxy, "given"))["services"]
    for name, wanted in [("node1", for_nodes), ("proxy", for_proxy)]:
        assert {key for key, value in services[name]["environment"].items() if value == "given"} == wanted
    assert services["proxy"]["environment"]["FREECELL_PROXY_DNS"]


def test_only_the_proxy_is_exposed_and_only_the_nodes_reach_redis(compose):
    services = compose["services"]
    assert [name for name, each in services.items() if "ports" in each] == ["proxy"]
    assert [(port["published"], port["target"]) for port in services["proxy"]["ports"]] == [("8765", 8765)]
    [network] = services["redis"]["networks"]
    assert compose["networks"][network]["internal"]
    assert network not in services["proxy"]["networks"]
    assert [(each["type"], each["target"]) for each in services["redis"]["volumes"]] == [("volume", "/data")]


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


def test_the_proxy_names_the_nodes_which_wait_for_redis_and_trust_the_proxy(compose):
    services, port = compose["services"], image_environment()["FREECELL_PORT"]
    [mounted] = services["proxy"]["volumes"]
    proxied = re.findall(r"FREECELL_NODE\d-(.*)}", Path(mounted["source"]).read_text())
    nodes = {name: each for name, each in services.items() if "build" in each}
    assert len(nodes) >= 2
    assert set(proxied) == {f"{name}:{port}" for name in nodes}
    [front] = services["proxy"]["networks"]
    [addresses] = compose["networks"][front]["ipam"]["config"]
    for node in nodes.values():
        assert set(node["networks"]) == {front, *services["redis"]["networks"]}
        assert node["depends_on"]["redis"]["condition"] == "service_healthy"
        with patch.dict(os.environ, {name: value for name, value in node["environment"].items() if value}):
            config, _ = read_options([])
        assert (config.redis_url, config.trusted_proxies) == ("redis://redis:6379/0", (addresses["subnet"],))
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
