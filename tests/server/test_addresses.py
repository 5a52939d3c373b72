"""Which address goes into links, on machines with more adapters than the one that leads anywhere."""

import json
import socket
from types import SimpleNamespace

import ifaddr
import pytest

from freecell_server import Config, serve
from freecell_server.transport import addresses
from freecell_server.transport.addresses import Addresses
from tests.support.raw import http

WINDOWS = {"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1", "Intel(R) Wi-Fi 6": "10.0.0.7"}


@pytest.fixture
def machine(monkeypatch):
    """Give it these adapters, and default routes from these addresses."""

    def give(adapters, *routed):
        class Probe(socket.socket):
            def connect(self, _):
                [self.own] = [ip for ip in routed if (":" in ip) == (self.family == socket.AF_INET6)] or [
                    None
                ]
                if self.own is None:
                    raise OSError("Network is unreachable")

            def getsockname(self):
                return self.own, 0

        def make(name, ip):
            return ifaddr.Adapter("{GUID}", name, [ifaddr.IP((ip, 0, 0) if ":" in ip else ip, 24, name)])

        listed = [make(name, ip) for name, ip in ({"lo": "127.0.0.1"} | adapters).items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
        monkeypatch.setattr(addresses, "socket", SimpleNamespace(**vars(socket) | {"socket": Probe}))

    return give


@pytest.mark.parametrize(
    ("adapters", "routed", "advertised"),
    [
        (WINDOWS, ["10.0.0.7"], "10.0.0.7"),
        ({"Ethernet 2": "192.168.56.1", "Wi-Fi": "10.0.0.7"}, ["10.0.0.7"], "10.0.0.7"),
        ({"bridge100": "192.168.64.1", "en0": "172.20.1.9"}, ["172.20.1.9"], "172.20.1.9"),
        ({"br-lan": "10.0.0.7", "eth1": "192.168.9.1"}, ["10.0.0.7"], "10.0.0.7"),
        ({"utun3": "10.8.0.2", "en0": "172.20.1.9"}, ["10.8.0.2"], "172.20.1.9"),
        (WINDOWS, [], "10.0.0.7"),
        ({"eth0": "169.254.3.4"}, [], None),
    ],
)
def test_the_default_routes_address_is_advertised(machine, adapters, routed, advertised):
    machine(adapters, *routed)
    assert Addresses(Config(host="0.0.0.0"), 80).network == (advertised and f"http://{advertised}:80")


def test_a_server_on_ipv6_advertises_no_ipv4_address(machine):
    machine({"eth0": "10.0.0.7", "eth1": "fe80::1"}, "10.0.0.7")
    assert Addresses(Config(host="::"), 80).network is None
    machine({"eth0": "10.0.0.7", "eth1": "fd00::1", "eth2": "fd00::7"}, "10.0.0.7", "fd00::7")
    assert Addresses(Config(host="::"), 80).for_links("[::1]:80", "::/64") == "http://[fd00::7]:80"


@pytest.mark.parametrize(
    ("options", "host", "peer", "link"),
    [
        ({}, "localhost:80", "127.0.0.1", "http://10.0.0.7:80"),
        ({}, "<b>", "10.0.0.8", "http://10.0.0.7:80"),
        ({}, "club.local", "127.0.0.1", "http://club.local"),
        ({}, "localhost:9000", "172.17.0.1", "http://localhost:9000"),
        ({"trusted_proxies": ("127.0.0.1",)}, "localhost:80", "127.0.0.1", "http://localhost:80"),
        ({"host": "127.0.0.1"}, "localhost:80", "127.0.0.1", "http://localhost:80"),
        ({"public_url": "https://race.example/"}, "10.0.0.2", "10.0.0.8", "https://race.example"),
    ],
)
def test_only_someone_on_this_machine_is_given_another_address_than_they_used(
    machine, options, host, peer, link
):
    machine(WINDOWS, "10.0.0.7")
    assert Addresses(Config(**{"host": "0.0.0.0"} | options), 80).for_links(host, peer) == link


async def test_the_api_knows_a_visitor_from_this_machine(tmp_path):
    async with serve(Config(port=0, data_dir=tmp_path)) as server:
        server._node.gateway.addresses.network = "http://10.0.0.7:80"
        assert json.loads((await http(server.url, "/api/server"))[2])["url"] == "http://10.0.0.7:80"
