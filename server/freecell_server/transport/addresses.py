"""Where people reach this server, where they come from, and which pages may connect to it."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

import ifaddr

from freecell_server.config import Config

_EVERYWHERE = ("0.0.0.0", "::", "")
_TUNNELS = ("tailscale", "tun", "utun", "wg", "wireguard")
_CONTAINERS = ("br-", "bridge", "docker", "veth")
_VIRTUAL_MACHINES = ("hyper-v", "vboxnet", "virbr", "virtualbox", "vmnet", "vmware")
_HOST_HEADER = re.compile(r"([A-Za-z0-9._-]+|\[[0-9A-Fa-f:.]+\])(:\d{1,5})?")
_PORT = re.compile(r"^([\d.]+|\[.+\]):\d+$")


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_address(*, ipv6: bool = False) -> str | None:
    """This machine's likeliest address for phones nearby: its default route's, unless that is a VPN.

    A network with no way to the internet may have no default route, and then the adapters' names decide.
    """
    routed = _default_route_address(ipv6)
    adapters = {} if routed is None else {routed: ""}
    for adapter in ifaddr.get_adapters():
        for ip in adapter.ips:
            if isinstance(ip.ip, str) != ipv6:
                adapters[ip.ip if isinstance(ip.ip, str) else ip.ip[0]] = adapter.nice_name.lower()

    def unlikeliness(ip: str) -> tuple[bool, bool, bool, bool, str]:
        name = adapters[ip]
        is_virtual = name.startswith(_CONTAINERS + _VIRTUAL_MACHINES)
        return name.startswith(_TUNNELS), ip != routed, is_virtual, not ip.startswith("192.168."), ip

    usable = [ip for ip in adapters if not _is_loopback(ip) and not ipaddress.ip_address(ip).is_link_local]
    return min(usable, key=unlikeliness, default=None)


def _default_route_address(ipv6: bool) -> str | None:
    """Connecting a UDP socket sends nothing. It only has the system choose a route and our end of it."""
    family, anywhere = (socket.AF_INET6, "2001:db8::1") if ipv6 else (socket.AF_INET, "192.0.2.1")
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((anywhere, 9))
            return str(probe.getsockname()[0])
    except OSError:
        return None


class Clients:
    """Which address a limit counts a connection against."""

    def __init__(self, trusted_proxies: Iterable[str]) -> None:
        self._proxies = [ipaddress.ip_network(each, strict=False) for each in trusted_proxies]

    def is_proxy(self, peer: str) -> bool:
        address = _ip(peer)
        return address is not None and any(address in network for network in self._proxies)

    def address(self, peer: str, forwarded_for: Iterable[str] = ()) -> str:
        """The nearest hop that is not a trusted proxy, since a client can write anything before that."""
        hops = [
            _PORT.sub(r"\1", hop.strip()).strip("[]") for header in forwarded_for for hop in header.split(",")
        ]
        while hops and self.is_proxy(peer) and _ip(hops[-1]) is not None:
            peer = hops.pop()
        address = _ip(peer)
        # One IPv6 subscriber has a whole /64 to choose from.
        if isinstance(address, ipaddress.IPv6Address):
            return str(ipaddress.IPv6Network((int(address), 64), strict=False))
        return str(address or peer)


def _ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, ipaddress.IPv6Address) else address


class Addresses:
    def __init__(self, config: Config, port: int) -> None:
        everywhere = config.host in _EVERYWHERE
        self.local = http_url(
            ("::1" if config.host == "::" else "127.0.0.1") if everywhere else config.host, port
        )
        # Behind a proxy this machine's own address leads nowhere. On :: the server takes only IPv6.
        is_direct = everywhere and not config.trusted_proxies
        on_network = network_address(ipv6=config.host == "::") if is_direct else None
        self.network = None if on_network is None else http_url(on_network, port)
        self.public = config.public_url.rstrip("/") if config.public_url else None
        self.is_private = _is_loopback(config.host) and not (everywhere or self.public)
        """Only this machine can open its links."""
        origins = [*config.allow_origins, self.public or ""]
        self.origins = {origin.strip().rstrip("/").lower() for origin in origins} - {""}

    def for_links(self, host_header: str | None, peer: str = "", forwarded_proto: str | None = None) -> str:
        """The address to share, for someone at `peer` who reached the server as `host_header`."""
        if self.public:
            return self.public
        if host_header is None or not (valid := _HOST_HEADER.fullmatch(host_header)):
            return self.network or self.local
        # Whoever opens localhost and comes from elsewhere has a forwarded port, such as a container's.
        if self.network and _is_loopback(valid[1].strip("[]")) and _is_loopback(peer.removesuffix("/64")):
            return self.network
        return f"{'https' if forwarded_proto == 'https' else 'http'}://{host_header}"

    def allows(self, origin: str | None, host_header: str | None) -> bool:
        """Programs send no origin. A page must be this server's own, or from a site that is allowed."""
        if origin is None or origin.lower() in self.origins:
            return True
        try:
            return host_header is not None and urlsplit(origin).netloc.lower() == host_header.lower()
        except ValueError:
            return False


def _is_loopback(host: str) -> bool:
    if (address := _ip(host)) is None:
        return host.lower() == "localhost"
    return address.is_loopback or address.is_unspecified
