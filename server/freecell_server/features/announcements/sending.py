"""One request to a webhook."""

import asyncio
import ipaddress
import socket
import ssl
from datetime import UTC, datetime
from http import HTTPStatus
from importlib import import_module
from typing import NamedTuple

import msgspec

from freecell_protocol.events import Announcement

from . import discord
from .webhooks import Hook

PATIENCE_SECONDS = 5
_NEVER_TAKEN = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)
_LONGEST_WAIT = 3600


class Failure(NamedTuple):
    cause: str
    """It never holds the address, which may be a secret."""
    wait: float = 0
    """Seconds that the receiver has asked for."""
    is_about_the_message: bool = False


class Sender:
    def __init__(self) -> None:
        self._trust: ssl.SSLContext | None = None

    async def send(
        self, hook: Hook, message_id: str, announcement: Announcement, now: int, *, may_be_private: bool
    ) -> Failure | None:
        """It follows no redirect, and reads nothing of the answer's body."""
        if self._trust is None:  # Together these take a tenth of a second, and many servers never need them.
            await asyncio.to_thread(import_module, "httpx")
            self._trust = await asyncio.to_thread(ssl.create_default_context)
        import httpx
        import standardwebhooks

        is_discord = discord.is_discord(hook.url)
        body = msgspec.json.encode(discord.message(announcement) if is_discord else announcement)
        headers = {"Content-Type": "application/json", "User-Agent": "FreeCell-Race"}
        if not is_discord:
            signature = standardwebhooks.Webhook(hook.secret).sign(
                message_id, datetime.fromtimestamp(now // 1000, UTC), body.decode()
            )
            headers |= {
                "webhook-id": message_id,
                "webhook-timestamp": str(now // 1000),
                "webhook-signature": signature,
            }
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                url = httpx.URL(hook.url)
                name = url.raw_host.decode()
                # The address that was checked is the one that is used, whatever the name says a moment later.
                if not may_be_private:
                    if (address := await _public_address(name)) is None:
                        return Failure(
                            "its address is private, which needs the operator's --private-webhooks on"
                        )
                    headers["Host"], url = url.netloc.decode(), url.copy_with(host=address)
                async with (
                    httpx.AsyncClient(trust_env=False, verify=self._trust) as client,
                    client.stream(
                        "POST", url, content=body, headers=headers, extensions={"sni_hostname": name}
                    ) as answer,
                ):
                    status, wait = answer.status_code, answer.headers.get("Retry-After", "")
        except (TimeoutError, httpx.TimeoutException):
            return Failure(f"no answer within {PATIENCE_SECONDS} seconds")
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError) as error:
            return Failure(f"it could not be reached ({type(error).__name__})")
        if HTTPStatus.OK <= status < HTTPStatus.MULTIPLE_CHOICES:
            return None
        seconds = float(wait) if wait.isascii() and wait.replace(".", "", 1).isdigit() else 0
        return Failure(f"it answered {status}", min(_LONGEST_WAIT, seconds), status in _NEVER_TAKEN)


async def _public_address(name: str) -> str | None:
    found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
    addresses = [ipaddress.ip_address(each[4][0]) for each in found]
    plain = [getattr(each, "ipv4_mapped", None) or each for each in addresses]
    return str(min(plain, key=lambda each: each.version)) if all(each.is_global for each in plain) else None
