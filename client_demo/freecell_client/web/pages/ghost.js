/** Where a challenge link leads: whose run it is, their result, and the way in. It gives away no move. */

import { readRace } from "../net/api.js";
import { Refusal, roomCode } from "../net/protocol.js";
import { ghostPath } from "../room/ghosts.js";
import { goToRoom } from "../room/opening.js";
import { isVoid } from "../room/voids.js";
import { createGhostRoom } from "../state/hosting.js";
import { isSealed, sealedNotice } from "../trial/sealed.js";
import { linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, notice } from "../ui/layout.js";
import { namedForm } from "../ui/naming.js";
import { racerAvatar } from "../ui/people.js";
import { navigate, setTitle } from "../ui/router.js";
import { counted, day, raceTime } from "../ui/wording.js";

/** @import { Visit } from "../ui/router.js" */

/** @param {Visit} visit */
export async function ghostPage({ el, params, signal }) {
  const code = roomCode(params.code);
  if (!code || !/^\d+$/.test(params.seat)) {
    throw new Refusal("not_found", "that is not a whole challenge link; ask for it again");
  }
  fill(el, loading("Loading…"));
  const race = await readRace(code).catch((error) => {
    if (!isSealed(error, code)) throw error;
  });
  if (signal.aborted) return;
  if (!race || race.sealed) return void fill(el, sealedNotice(code));
  if (race.phase === "cancelled") {
    throw new Refusal("not_found", `race ${code} was called off, so it has no ghosts`);
  }
  if (race.phase !== "finished") {
    const watch = linkButton("Watch it", `/r/${code}?watch`, { kind: "primary" });
    return void fill(
      el,
      notice("This race is not over", "Its ghosts can be raced once it has ended.", watch),
    );
  }
  const racer = race.standings.find(({ seat }) => seat === Number(params.seat));
  if (!racer) throw new Refusal("not_found", `race ${code} has nobody in that seat; ask for the link again`);
  if (racer.ghost) return navigate(ghostPath(racer.ghost), { replace: true });
  if (!racer.moves) throw new Refusal("not_found", "that racer made no move, so there is no ghost to race");

  setTitle(`${racer.name}'s ghost`);
  const ghost = { race: code, seat: racer.seat };
  const { undo, autoplay, supermove } = race.settings;
  const facts = [
    `Deal #${race.deal}`,
    counted(racer.moves, "move"),
    racer.hints > 0 && counted(racer.hints, "hint"),
    racer.bot && "Played by a bot",
    !undo && "No undo",
    !autoplay && "No autoplay",
    supermove === "linear" && "Linear runs",
    day(race.ends_at ?? 0),
  ];
  const voided = isVoid(race.after_voids, racer.seat);
  const [caption, figure] =
    racer.time_ms === null
      ? ["Cards home", `${racer.cards_home}/52`]
      : [voided ? "Void time" : "Time to beat", raceTime(racer.time_ms)];
  const start = async () => goToRoom(await createGhostRoom(ghost), { ready: true });
  const challenge = h(
    "section",
    "felt showcase",
    racerAvatar({ ...racer, ghost }),
    h(
      "div",
      "title",
      h("p", "eyebrow", "A challenge"),
      h("h1", null, h("bdi", null, racer.name), "'s ghost"),
    ),
    h(
      "p",
      "mark",
      h("span", "muted", caption),
      " ",
      h("b", "figure", voided ? h("s", null, figure) : figure),
    ),
    voided && h("p", null, "This result has been voided, so it counts for nothing."),
    h(
      "p",
      "facts muted",
      facts.map((fact) => fact && h("span", null, fact)),
    ),
    namedForm("Race the ghost", start),
  );
  const how = h(
    "p",
    "muted centred",
    "A ghost is a recorded run, played back at its real pace. You get the same deal and the same rules, and see only how many cards it has home. The race is not rated. ",
    h("a", { href: "/rules" }, "How to play"),
  );
  fill(el, h("div", "page narrow", challenge, how));
}
