/** Who is online, for the front page. */

import { identity } from "../state/identity.js";
import { button } from "../ui/controls.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { counted } from "../ui/wording.js";
import { inviteToDuel } from "./duel.js";
import { playerChip } from "./player-chip.js";
import { isWaiting } from "./waiting.js";

/**
 * @import { Me, Online } from "../net/types.js"
 * @import { Polled } from "../state/polled.js"
 * @import { Invitee } from "./player-chip.js"
 */

const SHOWN_AT_FIRST = 6;

/** How many others are online, and how many others wait for a quick race. @param {Polled<Online>} online */
export function crowdLine(online) {
  const el = h("span", "crowd");
  online.listen(() => {
    if (online.failure?.code === "unavailable") {
      setText(el, "The server can't save just now");
      el.classList.remove("is-online");
      return;
    }
    if (!online.latest) return;
    const { total, names } = online.latest;
    const waiting = online.latest.waiting - Number(isWaiting());
    const others = total - Number(names.includes(identity()?.name ?? ""));
    const here = others ? `${counted(others, "player")} online` : "Nobody else is online";
    setText(el, waiting > 0 ? `${here} · ${waiting} waiting` : here);
    el.classList.toggle("is-online", others > 0);
  });
  return el;
}

/** Rivals who are online, then the others who are, then the other rivals. @param {string[]} names @param {Me | null} me */
function invitees(names, me) {
  const rivals = (me?.rivals ?? []).map(({ name, online }) => ({
    name,
    online: online || names.includes(name),
    rival: true,
  }));
  const known = new Set([identity()?.name, ...rivals.map(({ name }) => name)]);
  const others = names
    .filter((name) => !known.has(name))
    .map((name) => ({ name, online: true, rival: false }));
  return [...rivals, ...others].sort((a, b) => Number(b.online) - Number(a.online));
}

/**
 * People to invite with one press. It hides while there are none.
 * @param {Polled<Online>} online
 * @param {Polled<Me | null>} me
 * @param {(work: () => unknown) => () => Promise<unknown>} named Gets the player a name first.
 */
export function peoplePanel(online, me, named) {
  const chips = h("div", "row");
  const head = h(
    "div",
    null,
    h("h2", null, "Race someone"),
    h("p", "muted fine", "Press a name to invite them to a rated race."),
  );
  const el = h("section", { class: "panel people", hidden: true }, head, chips);
  let most = SHOWN_AT_FIRST;
  function showAll() {
    most = Infinity;
    update();
    chips.querySelectorAll("button")[SHOWN_AT_FIRST]?.focus();
  }
  const draw = redrawing(chips, (/** @type {[Invitee[], number]} */ [shown, more]) => [
    ...shown.map((player) =>
      playerChip(
        player,
        named(() => inviteToDuel(player.name)),
      ),
    ),
    more > 0 && button(`${more} more`, showAll, { kind: "quiet", key: "show all" }),
  ]);
  function update() {
    const all = invitees(online.latest?.names ?? [], me.latest);
    draw([all.slice(0, most), Math.max(0, all.length - most)]);
    el.hidden = !all.length;
  }
  online.listen(update);
  me.listen(update);
  return el;
}
