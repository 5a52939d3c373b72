"""The acts on the community itself: roles, settings and invitations. They all raise Refusal."""

from collections.abc import Mapping
from typing import cast

from msgspec.structs import asdict, replace

from freecell_protocol import to_server as msg
from freecell_protocol.community import CommunitySettings, Role
from freecell_protocol.errors import ErrorCode, Refusal
from freecell_protocol.text import counted, duration, plain, plain_lines
from freecell_server.features.community import sign_up
from freecell_server.features.community.service import StoredCommunity
from freecell_server.features.players.codes import new_typed_code
from freecell_server.store import Commit, Delete

from .moderators import Moderators
from .on_players import overtaken
from .rules.acts import Act

_MOST_ROLES = 200
_LONGEST_NAME, _LONGEST_RULES = 60, 4000
_ROLE_WORDS: dict[Role, str] = {
    "player": "an ordinary player",
    "trusted": "a trusted player",
    "moderator": "a moderator",
    "owner": "the owner",
}
_SETTING_WORDS = {"sign_up": "who may sign up", "listed_by": "who may list events"}


async def give_role(m: Moderators, act: Act, player: str, role: Role) -> None:
    before = (await m.community.read()).role(player)
    if before == "owner" and role != "owner":
        raise Refusal(ErrorCode.NOT_ALLOWED, "only the operator can appoint another owner")
    act = replace(act, verb="made", player=player, details=f" {_ROLE_WORDS[role]}")
    act = replace(act, earlier={"role": before}, later={"role": role})
    told, advice = f"made you {_ROLE_WORDS[role]}", ""
    if role in ("moderator", "owner"):
        stored = (await m.players.by_id(player)).stored
        if stored.password_hash is None:
            advice += " Set a password on your own page, so that you cannot lose this name."
        if stored.recovered_at is not None:
            advice += " Your name was once recovered by a link, so sign out any device that you do not know."
    await _change_role(m, player, before, role, await m.record(act, told, is_the_owners=True, advice=advice))


async def set_role(m: Moderators, act: Act, request: msg.SetRole) -> None:
    await give_role(m, act, request.player, request.role)


async def restore_role(m: Moderators, act: Act, along: Commit) -> None:
    await _change_role(m, act.player or "", act.later["role"], cast(Role, act.earlier["role"]), along)


async def _change_role(m: Moderators, player: str, before: str, role: Role, along: Commit) -> None:
    def edit(stored: StoredCommunity) -> StoredCommunity:
        if stored.role(player) != before:
            raise overtaken()
        kept = {each: held for each, held in stored.roles.items() if each != player}
        others = {each: held for each, held in kept.items() if held != "owner"} if role == "owner" else kept
        if role not in ("player", "owner") and len(others) >= _MOST_ROLES:
            raise Refusal(ErrorCode.LIMIT, f"at most {_MOST_ROLES} players can have a role")
        return replace(stored, roles=others if role == "player" else others | {player: role})

    # Or a moderator could make a recovery link for a player, and use it once that player outranks them.
    await m.players.change(player, lambda stored: replace(stored, recovery_hash=None))
    await m.community.change(edit, along)


async def set_community(m: Moderators, act: Act, request: msg.SetCommunity) -> None:
    wanted = {
        name: value
        for name in CommunitySettings.__struct_fields__
        if (value := getattr(request, name)) is not None
    }
    if "name" in wanted:
        wanted["name"] = plain(wanted["name"]) or CommunitySettings().name
    if "rules" in wanted:
        wanted["rules"] = plain_lines(wanted["rules"])
    if len(wanted.get("name", "")) > _LONGEST_NAME or len(wanted.get("rules", "")) > _LONGEST_RULES:
        most = f"its name has at most {_LONGEST_NAME} characters, and its rules {_LONGEST_RULES}"
        raise Refusal(ErrorCode.LIMIT, f"a community is brief: {most}")
    before = asdict((await m.community.read()).settings)
    if not (later := {name: value for name, value in wanted.items() if value != before[name]}):
        raise Refusal(ErrorCode.WRONG_PHASE, "that would change nothing")
    words = ", ".join(_SETTING_WORDS.get(name, f"its {name}") for name in later)
    act = replace(
        act,
        verb=f"changed the community: {words}",
        earlier={name: before[name] for name in later},
        later=later,
    )
    await _change_settings(m, act.earlier, act.later, await m.record(act))


async def set_sign_up(m: Moderators, act: Act, request: msg.SetSignUp) -> None:
    before = (await m.community.read()).settings.sign_up
    state = "open" if request.sign_up == "open" else "by invitation"
    if before == request.sign_up:
        raise Refusal(ErrorCode.WRONG_PHASE, f"sign-up is {state} already")
    act = replace(
        act, verb=f"made sign-up {state}", earlier={"sign_up": before}, later={"sign_up": request.sign_up}
    )
    await _change_settings(m, act.earlier, act.later, await m.record(act))


async def restore_settings(m: Moderators, act: Act, along: Commit) -> None:
    await _change_settings(m, act.later, act.earlier, along)


async def _change_settings(
    m: Moderators, before: Mapping[str, str], after: Mapping[str, str], along: Commit
) -> None:
    def edit(stored: StoredCommunity) -> StoredCommunity:
        if not before.items() <= asdict(stored.settings).items():
            raise overtaken()
        return replace(stored, settings=replace(stored.settings, **after))

    await m.community.change(edit, along)


async def invite_newcomers(m: Moderators, act: Act, request: msg.InviteNewcomers) -> str:
    code = new_typed_code(4)
    verb = (
        f"made an invitation for {counted(request.uses, 'new player')}, good for {duration(request.seconds)}"
    )
    act = replace(
        act, verb=verb, until=act.at + request.seconds * 1000, later={"key": sign_up.invitation_key(code)}
    )
    commit = await m.record(act)
    commit.writes += sign_up.invitation(code, request.uses, request.seconds, act.by)
    await m.node.runtime.writer.commit(commit)
    return code


async def withdraw_invitation(m: Moderators, act: Act, along: Commit) -> None:
    along.writes.append(Delete(act.later["key"]))
    await m.node.runtime.writer.commit(along)
