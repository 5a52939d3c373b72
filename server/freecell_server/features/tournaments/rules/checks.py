"""Whether an organiser's settings and roster make a tournament on this server. Each raises Refusal."""

from collections.abc import Mapping, Sequence
from typing import get_args

import msgspec
from msgspec.structs import asdict, replace

from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.files.contacts import given_name
from freecell_protocol.text import clean_name, plain, plain_lines
from freecell_protocol.tournaments import (
    LARGEST_GROUP,
    LARGEST_ROUND_ROBIN,
    Format,
    Plain,
    TournamentSettings,
)

from . import groups

_FURTHEST_START_MS = 366 * 24 * 3600 * 1000


def edited(settings: TournamentSettings, changes: Mapping[str, Plain]) -> TournamentSettings:
    if unknown := changes.keys() - set(settings.__struct_fields__):
        raise Refusal(ErrorCode.MALFORMED, f"there is no setting {min(unknown)[:32]!a}")
    if changes.get("caster", settings.caster) != settings.caster:
        raise Refusal(ErrorCode.NOT_ALLOWED, "a caster key is made only when a tournament is created")
    if changes.get("qualify_from", settings.qualify_from) != settings.qualify_from:
        raise Refusal(ErrorCode.NOT_ALLOWED, "an earlier stage is chosen only when a tournament is created")
    try:
        changed = titled(msgspec.convert(asdict(settings) | dict(changes), TournamentSettings))
    except msgspec.ValidationError as error:
        raise Refusal(ErrorCode.MALFORMED, f"bad setting: {plain(str(error))[-160:]}") from None
    if changed.groups is not None and changed.format != "round-robin":
        raise Refusal(ErrorCode.NOT_ALLOWED, "groups are put before a knockout only when it is created")
    return changed


def titled(settings: TournamentSettings) -> TournamentSettings:
    return replace(
        settings,
        name=plain(settings.name) or TournamentSettings().name,
        description=plain_lines(settings.description),
    )


def check_settings(settings: TournamentSettings, now: int, most_racers: int) -> None:
    if settings.format not in (formats := get_args(Format)):
        raise Refusal(ErrorCode.MALFORMED, f"a tournament's format is one of {', '.join(formats)}")
    if settings.best_of % 2 == 0:
        raise Refusal(ErrorCode.MALFORMED, "a match is the best of an odd number of games")
    if settings.starts_at is not None and not now < settings.starts_at < now + _FURTHEST_START_MS:
        raise Refusal(ErrorCode.MALFORMED, "the start must be in the future, and within a year")
    groups.check(settings)
    if settings.format == "heats":
        if 2 * settings.advance > settings.heat_size:
            raise Refusal(ErrorCode.MALFORMED, "at most half of a heat can go on")
        if settings.heat_size > most_racers:
            raise Refusal(ErrorCode.LIMIT, f"a room here seats at most {most_racers} racers")


def capacity(settings: TournamentSettings, most: int) -> int:
    if settings.format == "round-robin":
        most = min(most, settings.groups * LARGEST_GROUP if settings.groups else LARGEST_ROUND_ROBIN)
    if settings.size is not None and settings.size > most:
        raise Refusal(ErrorCode.LIMIT, f"a tournament of this format has at most {most} entrants here")
    return settings.size or most


def clean_names(names: Sequence[str], longest: int) -> tuple[str, ...]:
    cleaned = []
    for number, name in enumerate(names, 1):
        try:
            cleaned.append(clean_name(given_name(name), longest))
        except Refusal as refusal:
            raise Refusal(ErrorCode.BAD_ROSTER, f"name {number} of the roster: {refusal}") from None
    return tuple(cleaned)
