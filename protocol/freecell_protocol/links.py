"""The links that people pass around, as the browser reads them. A secret travels only in the fragment."""

__all__ = [
    "challenge_link",
    "event_link",
    "invitation_link",
    "pairing_link",
    "private_link",
    "room_caster_link",
    "room_link",
    "tournament_caster_link",
    "tournament_link",
    "trial_link",
]


def room_link(site: str, code: str) -> str:
    return f"{site}/r/{code}"


def room_caster_link(site: str, code: str, key: str) -> str:
    return f"{room_link(site, code)}?watch#caster={key}"


def challenge_link(site: str, race: str, seat: int) -> str:
    """Whoever opens it races that run's ghost."""
    return f"{site}/ghost/{race}/{seat}"


def tournament_link(site: str, code: str, key: str | None = None) -> str:
    """With a key, a claim link."""
    return f"{site}/t/{code}" + (f"#claim={key}" if key else "")


def tournament_caster_link(site: str, code: str, key: str) -> str:
    return f"{tournament_link(site, code)}#caster={key}"


def trial_link(site: str, code: str) -> str:
    return f"{site}/trials/{code}"


def event_link(site: str, kind: str, code: str) -> str:
    """Of a tournament, a trial, a schedule or a season."""
    return tournament_link(site, code) if kind == "tournament" else f"{site}/{kind}s/{code}"


def private_link(site: str, token: str) -> str:
    return f"{site}/link#token={token}"


def pairing_link(site: str, code: str) -> str:
    """For a recovery code too."""
    return f"{site}/pair#code={code}"


def invitation_link(site: str, code: str) -> str:
    return f"{site}/join#invitation={code}"
