"""A tournament as everyone sees it. It holds no cards, no deal and no secret that is still in use."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from msgspec.structs import replace

from freecell_protocol import tournaments as view
from freecell_protocol.draw import seed_hash
from freecell_protocol.events import kind_only
from freecell_protocol.rooms import Player
from freecell_server.steps import Steps

from .entries import accepts_entries
from .events import MODERATOR, SERVER, Audited
from .groups import letter
from .judge import score
from .progress import seed_order
from .reasons import reasons
from .records import Record, annulled, counts_games, records
from .standings import ranked, tied_with_previous
from .state import Entrant, Match, Tournament
from .swiss import default_rounds

Described: TypeAlias = tuple[Tournament, view.TournamentInfo]


def describe(
    t: Tournament, player_names: Mapping[str, str], earlier: Described | None = None
) -> Steps[view.TournamentInfo]:
    """An `earlier` description saves most of the work late in a large tournament."""
    names = _names(t, player_names)
    done = {} if earlier is None else _still_done(t, names, *earlier)
    table = yield from records(t)
    why = yield from reasons(t, table, names)
    standings, matches, audit = [], [], []
    for standing in _standings(t, table, why, names, player_names):
        standings.append(standing)
        yield
    for number, match in enumerate(t.matches.values(), 1):
        if match.placing is None or match.how is not None:
            matches.append(done.get(number) or _match(t, number, match, names))
            yield
    for act in t.audit:
        audit.append(_audit_entry(act, names, player_names))
        yield
    entered = {each.player for each in t.on_the_list()}
    return view.TournamentInfo(
        tournament=t.code,
        name=t.settings.name,
        phase=t.phase,
        paused=t.paused,
        settings=replace(t.settings, qualify_from=kind_only(t.settings.qualify_from)),
        organisers=tuple(Player(each, player_names.get(each, "")) for each in t.organisers),
        created_at=t.created_at,
        starts_at=t.starts_at,
        ended_at=t.ended_at,
        accepts_entries=accepts_entries(t),
        rounds=t.rounds,
        seed_hash=seed_hash(t.seed),
        seed=t.seed if t.is_over else None,
        earlier_seeds=t.earlier_seeds,
        champion=None if t.champion is None else names[t.champion],
        notices=(*_notices(t), *_on_qualifying(t, player_names)),
        barred=tuple(sorted(t.barred)),
        invited=tuple(Player(each, player_names.get(each, "")) for each in t.invited if each not in entered),
        next_stage=t.next_stage,
        group_stage=t.group_stage,
        awaits_qualifiers=t.awaits_qualifiers,
        standings=standings,
        matches=matches,
        audit=audit,
    )


def dropped(t: Tournament, player_names: Mapping[str, str]) -> list[view.DroppedEntrant]:
    """Each name once, by the entry that it has now or else by its last."""
    latest = {e.name_digest: e for e in sorted(t.entrants.values(), key=lambda e: e.status != "removed")}
    return [
        view.DroppedEntrant(each.id, _name_of(each, player_names), each.status)
        for each in latest.values()
        if each.status != "in"
    ]


def _names(t: Tournament, player_names: Mapping[str, str]) -> dict[int, str]:
    """By entrant. Someone who has since renamed themselves to a roster name is told apart from it."""
    names = {each.id: _name_of(each, player_names) for each in t.entrants.values()}
    if labels := {each.label.casefold() for each in t.on_the_list() if each.label}:
        for each in t.on_the_list():
            if each.label is None and names[each.id].casefold() in labels:
                names[each.id] += " (renamed)"
    return names


def _name_of(entrant: Entrant, player_names: Mapping[str, str]) -> str:
    return entrant.label or player_names.get(entrant.player or "", "")


def listing(t: Tournament) -> view.TournamentListing:
    """As it is stored: without the organiser's name, which can change or be erased."""
    return view.TournamentListing(
        tournament=t.code,
        name=t.settings.name,
        format=t.settings.format,
        phase=t.phase,
        entrants=len(t.seeds),
        open=t.settings.open,
        created_at=t.created_at,
        starts_at=t.starts_at,
        paused=t.paused,
        organiser=Player(t.organisers[0], ""),
        groups=t.settings.groups if t.next_stage else None,
        after_groups=t.group_stage is not None,
    )


def _still_done(
    t: Tournament, names: Mapping[int, str], before: Tournament, shown: view.TournamentInfo
) -> dict[int, view.Match]:
    """By number, the matches of `shown` that were decided and have not changed."""
    if any(names[each.entrant] != each.name for each in shown.standings):
        return {}
    same = {each.id for each in t.matches.values() if each is before.matches.get(each.id)}
    return {each.number: each for each in shown.matches if each.status == "done" and each.id in same}


def _match(t: Tournament, number: int, match: Match, names: Mapping[int, str]) -> view.Match:
    pairing, placing = match.pairing, match.placing or ()
    wins = score(t, match).wins if pairing.stage != "heat" else {}
    slots = []
    for source in pairing.sources:
        entrant = t.occupant(source)
        times = [game.times[entrant] for game in match.games if entrant in game.times]
        slots.append(
            view.Slot(
                entrant=entrant,
                bye=entrant is None and t.is_known(source),
                source=source.match,
                source_place=source.place + 1 if source.match else None,
                score=0 if entrant is None else wins.get(entrant, 0),
                place=None if entrant not in placing else 1 if match.draw else placing.index(entrant) + 1,
                best_time_ms=min(times, default=None),
            )
        )
    live = match.live_game if t.phase == "running" else None
    room = live if live is not None and live.opened else None
    is_playing = bool(match.games) and not t.is_over
    return view.Match(
        id=match.id,
        number=number,
        title=pairing.title,
        stage=pairing.stage,
        round=pairing.round,
        status="done" if match.placing is not None else "playing" if is_playing else "waiting",
        slots=tuple(slots),
        players=tuple(names[each] for each in t.known_players(match)),
        advance=pairing.advance,
        winner=None if match.winner is None else names[match.winner],
        draw=match.draw,
        how=match.how,
        interrupted=any(game.interrupted for game in match.games),
        races=tuple(game.race for game in match.games if game.started or game is room),
        race=room.race if room else None,
        begun=room is not None and room.begun,
        no_show_at=room.no_show_at if room else None,
        started_at=match.games[0].begun_at if match.games else None,
        ended_at=match.decided_at,
    )


def _notices(t: Tournament) -> Iterator[str]:
    if not t.is_signing_up:
        return
    if t.start_missed and not t.awaits_qualifiers:
        who = "checked in" if t.phase == "check_in" else "entered"
        yield (
            f"The set start came with fewer than two players {who}. Nobody has lost their place: "
            "it now starts when an organiser starts it, or sets a new time."
        )
    wanted, count = t.settings.rounds or 0, len(t.seeds)
    if t.settings.format == "swiss" and count > 1 and (most := default_rounds(count, wanted)) < wanted:
        yield (
            f"{count} players cannot play {wanted} rounds without meeting twice. "
            f"Unless more enter, it ends after round {most}."
        )


def _on_qualifying(t: Tournament, names: Mapping[str, str]) -> Iterator[str]:
    if not t.is_signing_up or t.settings.qualify_from is None:
        return
    kind = "group stage" if t.group_stage else t.settings.qualify_from.partition(":")[0]
    if t.source is None or t.awaits_qualifiers:
        late = " Its set start has passed, so an organiser must then start it." * t.start_missed
        yield f"It takes its entrants from a {kind} that has not ended.{late}"
        return
    if t.source.phase == "cancelled":
        yield f"The {kind} that it took its entrants from was cancelled. An organiser can invite players."
    elif t.source.phase != "finished":
        yield "Its entrants follow the season's table as it stands, until the start."
    how = "as the better seed" if kind in ("tournament", "group stage") else "by lot"
    for inside, outside in t.source.level:
        one, other = names.get(inside, ""), names.get(outside, "")
        yield f"{one} and {other} were level at the cut. {one} goes on {how}."
    if reserves := ", ".join(names.get(each, "") for each in t.source.reserves):
        whose = ", each for their own group" * bool(t.group_stage)
        yield f"If a qualifier withdraws before the start, a reserve takes their place{whose}: {reserves}."


def _how_qualified(place: int, group: int | None) -> str:
    return f"Qualified in place {place}" if group is None else f"Place {place} in group {letter(group)}"


def _standings(
    t: Tournament,
    table: Mapping[int, Record],
    why: Mapping[int, str],
    names: Mapping[int, str],
    player_names: Mapping[str, str],
) -> Iterator[view.Standing]:
    began, leavers, tied = t.has_begun, annulled(t), tied_with_previous(t, table)
    is_seeded = began or t.reseeded or t.settings.seeding != "random"
    order = seed_order(t)
    seeds = {entrant: seed for seed, entrant in enumerate(order, 1)}
    unseeded = [each.id for each in t.on_the_list() if each.id not in seeds]
    upcoming, cheats = _next_matches(t), t.cheats if t.is_over else ()
    winner = t.matches.last.winner if t.matches else None
    more_rounds = t.rounds_drawn < (t.rounds or 0)
    this_round = tuple(match.id for match in t.undecided()) if more_rounds else ()
    for each in [*(ranked(t, table) if began else order), *unseeded]:
        entrant, record = t.entrants[each], table[each]
        status: view.EntrantStatus = "in" if entrant.status == "removed" else entrant.status
        if status == "in" and began and not t.is_league and each not in upcoming and each != winner:
            status = "eliminated"
        if each in cheats:
            status = "disqualified"
        playing = status == "in" and t.phase == "running"
        match = upcoming.get(each) if playing else None
        game = match.live_game if match is not None else None
        waiting_for = this_round if match is None else _waiting_for(t, match, upcoming)
        league = t.is_league and each in seeds and began
        act = _audit_entry(t.notices[each], names, player_names) if each in t.notices else None
        yield view.Standing(
            entrant=each,
            name=names[each],
            player=entrant.player,
            bot=entrant.bot,
            roster=entrant.label is not None,
            checked_in=entrant.checked_in,
            seed=seeds.get(each) if is_seeded else None,
            rating=entrant.rating,
            status=status,
            place=t.places.get(each),
            wins=record.wins,
            draws=record.draws,
            losses=record.losses,
            points=record.points if league else None,
            buchholz=record.buchholz if league and t.settings.format == "swiss" else None,
            sonneborn_berger=record.sonneborn_berger if league else None,
            game_difference=record.game_difference if league and counts_games(t) else None,
            annulled=each in leavers,
            match=match.id if match is not None else None,
            race=game.race if game is not None and game.opened and each in game.players else None,
            waiting_for=waiting_for if playing else (),
            awaits_round=playing and match is None and more_rounds,
            notice=None if act is None else f"{act.by} {act.text}.",
            reason=why.get(each),
            tied=each in tied,
            group=None if (group := t.group_of(each)) is None else letter(group),
            qualified=None if entrant.qualified is None else _how_qualified(*entrant.qualified),
        )


def _next_matches(t: Tournament) -> dict[int, Match]:
    """For each entrant, the match that they are in, or else the first that they are due in."""
    upcoming: dict[int, Match] = {}
    for match in sorted(t.undecided(), key=lambda match: match.players is None):
        for entrant in t.known_players(match):
            upcoming.setdefault(entrant, match)
    return upcoming


def _waiting_for(t: Tournament, match: Match, upcoming: Mapping[int, Match]) -> tuple[str, ...]:
    if match.players is not None:
        return ()
    feeding = [each.match for each in match.pairing.sources if each.match and not t.is_known(each)]
    rivals = (upcoming[entrant] for entrant in t.known_players(match))
    return tuple(dict.fromkeys([*feeding, *(each.id for each in rivals if each is not match)]))


def _audit_entry(act: Audited, names: Mapping[int, str], player_names: Mapping[str, str]) -> view.AuditEntry:
    named = [*(names[entrant] for entrant in act.entrants), player_names.get(act.player or "", "")]
    by = {MODERATOR: "A moderator", SERVER: "The server"}.get(act.by) or player_names.get(act.by, "")
    return view.AuditEntry(at=act.at, by=by, act=act.act, text=act.text.format(*named))
