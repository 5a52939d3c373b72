/** The spectator's view of a tournament's closest live game, which moves on by itself. */

import { Refusal, roomCode } from "../net/protocol.js";
import { chatPanel } from "../room/chat.js";
import { watchStage } from "../room/watch.js";
import { knockoutOf } from "../state/groups.js";
import { identity } from "../state/identity.js";
import { shareCasterKey, tournamentCasterKeys } from "../state/organising.js";
import { Room } from "../state/room.js";
import { follow } from "../state/tournament.js";
import { Coverage } from "../streams/coverage.js";
import { gamePicker } from "../streams/game-picker.js";
import { interval } from "../streams/between-games.js";
import { fill, h, redrawing, setText, within } from "../ui/dom.js";
import { loading, showFailure } from "../ui/layout.js";
import { navigate, setTitle, takeSecret } from "../ui/router.js";
import { toast } from "../ui/toast.js";

/**
 * @import { LiveGame } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { Visit } from "../ui/router.js"
 */

/** @param {Visit} visit */
export function followPage({ el, params, signal }) {
  const code = roomCode(params.code);
  if (!code) throw new Refusal("not_found", "that is not a tournament's code: a code is like K7QX4M");
  const given = takeSecret("caster");
  if (given) tournamentCasterKeys.set(code, given);
  const [t, life] = [follow(code, signal), within(signal)];
  let isShown = false;
  fill(el, loading("Opening the tournament…"));
  setTitle(`Tournament ${code}`);

  function look() {
    if (t.connection.failure) {
      life.abort();
      showFailure(el, t.connection.failure);
    } else if (isShown) return;
    else if (t.isKnown) {
      isShown = true;
      show(el, t, life.signal);
    } else if (t.connection.state === "reconnecting") {
      fill(el, loading("Cannot reach the server. Trying again…"));
    }
  }
  t.listen(look, life.signal);
  look();
}

/** @param {HTMLElement} el @param {Tournament} t @param {AbortSignal} signal */
function show(el, t, signal) {
  let token = identity()?.token;
  const ownSeat = (/** @type {LiveGame} */ game) =>
    game.standings.find((racer) => racer.player === t.player?.id);
  // Opening a room takes the seat that this browser's player has in it, so such a room is never opened.
  const mayShow = (/** @type {LiveGame} */ game) => !ownSeat(game);
  const pinned = new URLSearchParams(location.search).get("match")?.toUpperCase() || null;
  const coverage = new Coverage(t, signal, draw, { pinned, mayShow });
  const picker = gamePicker((match) => coverage.pin(match));
  const [stage, between] = [h("div", null, loading("Looking for a game…")), h("div", "page narrow")];
  const news = h("p", { class: "unseen", role: "status" });
  const drawBetween = redrawing(between, (/** @type {[string | null, ...unknown[]]} */ [ownRace]) =>
    interval(t, coverage.pinned, ownRace),
  );
  /** @type {{ room: Room, life: AbortController } | null} */
  let shown = null;
  const knockout = knockoutOf(t, signal, draw);
  shareCasterKey(t.info);

  function draw() {
    if (identity()?.token !== token) {
      // This browser has become another player, perhaps in another tab, and that player's seats are not known.
      token = identity()?.token;
      t.connection.renew();
    }
    const next = knockout();
    if (next?.info.matches.length) return navigate(`/t/${next.code}/live`, { replace: true });
    const { games } = coverage;
    if (!games || t.connection.state !== "online") return;
    const own = games.find((game) => ["waiting", "racing"].includes(ownSeat(game)?.status ?? ""));
    const game = own || !coverage.game || !mayShow(coverage.game) ? null : coverage.game;
    picker.update(own ? [] : games.filter(mayShow), coverage);
    const search = coverage.pinned === null ? "" : `?${new URLSearchParams({ match: coverage.pinned })}`;
    if (search !== location.search) history.replaceState(null, "", location.pathname + search);
    if (game?.race !== shown?.room.code || shown?.room.connection.failure) {
      shown?.life.abort();
      const life = within(signal);
      shown = game && { room: watch(t.code, game.race, stage, life.signal), life };
      setText(news, game ? `Now showing ${game.title}` : "");
    }
    setTitle(`${game?.title ?? "Live"} · ${t.info.name}`);
    if (game) return;
    const { name, phase, paused, champion, matches } = t.info;
    const playing = matches
      .filter(({ status }) => status === "playing")
      .map((match) => [match.players, match.slots]);
    drawBetween([own?.race ?? null, coverage.pinned, name, phase, paused, champion, playing]);
    if (!between.isConnected) fill(stage, between);
  }

  picker.el.hidden = true;
  fill(el, h("div", "following", picker.el, stage, news));
}

/**
 * Watch a game in `el`, which keeps what it has until the game's boards have come.
 * @param {string} tournament
 * @param {string} race
 * @param {HTMLElement} el
 * @param {AbortSignal} signal
 */
function watch(tournament, race, el, signal) {
  const room = new Room(race, tournamentCasterKeys.get(tournament));
  const chat = chatPanel(room);
  /** @type {ReturnType<typeof watchStage> | null} */
  let view = null;
  let frame = 0;

  function draw() {
    frame = 0;
    if (signal.aborted || !room.hasEntered) return;
    if (!view) {
      view = watchStage(room, chat.el, signal);
      fill(el, view.el);
      if (tournamentCasterKeys.get(tournament) && !room.casterKey) {
        tournamentCasterKeys.set(tournament, null);
        toast("That caster link is not for this tournament, so you are watching like anyone else.");
      }
    }
    view.update();
    chat.update();
  }

  room.listen(() => (frame ||= requestAnimationFrame(draw)), signal);
  signal.addEventListener("abort", () => room.connection.close());
  return room;
}
