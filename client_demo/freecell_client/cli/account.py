"""`freecell-race sign-in`, `pair` and `password`."""

import getpass
import sys
from typing import Annotated

import typer

from freecell_protocol.links import pairing_link

from .. import identity
from ..links import is_link, read_pairing
from ..sdk.address import DEFAULT_URL
from ..sdk.client import Client
from .arguments import read
from .online import AsJson, Url, run
from .output import can_ask, fail, print_json, printable

Whose = Annotated[
    str | None, typer.Option("--name", metavar="NAME", help="Which of your names; by default the last used.")
]


def sign_in(
    typed: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Your name, or a pairing or recovery link.")
    ] = None,
    code: Annotated[
        str | None, typer.Option("--code", metavar="CODE", help="A pairing or recovery code, or its link.")
    ] = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Use a name from another device, by its password or a code.

    The password is asked for, or read from standard input if that is no terminal.
    """
    if (typed is None) == (code is None):
        fail("give either your name, or a pairing or recovery code with --code", 2)
    if typed is not None and not is_link(typed):
        client = run(identity.sign_in_by_password(url, typed, _secret("Password")))
    else:
        code, server = read(read_pairing, typed or code or "")
        client = run(identity.sign_in_by_code(server or url, code))
    assert client.player is not None
    if as_json:
        print_json({"name": client.player.name, "url": client.url})
    else:
        print(printable(f"You are {client.player.name}. To race: freecell-race play --url {client.url}"))


def pair(url: Url = DEFAULT_URL, name: Whose = None, as_json: AsJson = False) -> None:
    """Print a code and a link that sign in one more device."""
    client = _own(url, name)
    site, pairing = run(client.share_url()), run(client.account.pairing())
    link = pairing_link(site, pairing.code)
    if as_json:
        print_json({"code": pairing.code, "link": link, "expires_at": pairing.expires_at})
        return
    print(printable(f"Code: {pairing.code}"))
    print(printable(f"Link: {link}"))
    print("Open the link on the other device, or give it to `freecell-race sign-in` there.")
    print("It works once, for ten minutes, and whoever uses it can play as you.")


def password(
    remove: Annotated[bool, typer.Option("--remove", help="Have no password.")] = False,
    url: Url = DEFAULT_URL,
    name: Whose = None,
) -> None:
    """Set a password, with which your name signs in anywhere.

    With no terminal it reads lines from standard input: the current password if there is one, then the new.
    """
    client = _own(url, name)
    account = run(client.account.read())
    current = _secret("Current password") if account.has_password else ""
    new = None if remove else _secret("New password")
    if new is not None and can_ask() and _secret("The same again") != new:
        fail("the two differ, so nothing has changed")
    run(client.account.set_password(new, current=current))
    print(printable(f"{account.player.name} has {'no' if remove else 'a new'} password."))


def _own(url: str, name: str | None) -> Client:
    if (name := name or identity.known_name(url)) is None or not identity.has_used(url, name):
        fail(
            f"you have not played{f' as {name}' if name else ''} on this server; "
            "begin with `freecell-race play` or `freecell-race sign-in`"
        )
    return identity.existing(url, name)


def _secret(what: str) -> str:
    """Never from an argument, which the shell's history and the list of processes would show."""
    try:
        if can_ask():
            secret = getpass.getpass(f"{what}: ")
        else:
            secret = "" if sys.stdin is None else sys.stdin.readline().rstrip("\r\n")
    except UnicodeDecodeError:
        fail("the password is not text in this terminal's encoding", 2)
    if not secret:
        fail("the password is missing; type it when asked, or give it on standard input", 2)
    return secret
