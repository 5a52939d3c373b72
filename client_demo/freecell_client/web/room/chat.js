/** A room's or an event's chat. One is made for the whole stay, so a half-typed line survives the start and the end. */

import { about } from "../net/api.js";
import { needModule } from "../net/modules.js";
import { lineKey } from "../state/chat.js";
import { attempt, button, form } from "../ui/controls.js";
import { h, keyedList } from "../ui/dom.js";
import { requireName } from "../ui/naming.js";
import { hueOf } from "../ui/people.js";
import { roleBadge } from "../ui/role-badge.js";

/**
 * @import { ChatLine, PlaceKind, Player, Request } from "../net/types.js"
 * @typedef {object} Place Where people talk.
 * @property {string} code
 * @property {Player | null} player
 * @property {ChatLine[]} chat
 * @property {(request: Request) => Promise<unknown>} ask
 */

/** @param {Place} place @param {PlaceKind} kind @param {ChatLine} line */
function speaker(place, kind, line) {
  const { n, at, name, player } = line;
  async function openMenu() {
    /** @type {typeof import("../account/line-menu.js")} */
    const { openLineMenu } = await needModule("account/line-menu.js");
    if (document.querySelector("dialog[open]")) return;
    openLineMenu({ kind, code: place.code, n, at }, line, player === place.player?.id);
  }
  return h(
    "button",
    {
      type: "button",
      class: `speaker hue-${hueOf(name)}`,
      "aria-haspopup": "dialog",
      onclick: () => attempt(openMenu),
    },
    h("bdi", null, name),
  );
}

/** @param {Place} place @param {PlaceKind} kind */
export function chatPanel(place, kind = "room") {
  const log = h("div", { class: "chat-log", role: "log", "aria-label": "Chat messages", tabindex: 0 });
  const draw = keyedList(
    log,
    (/** @type {ChatLine} */ line) => `${lineKey(line)} ${line.name}`,
    (line) => ({
      el: h("p", null, speaker(place, kind, line), roleBadge(line.player), " ", h("bdi", null, line.text)),
    }),
  );
  const input = h("input", { "aria-label": "Message", placeholder: "Say something", autocomplete: "off" });
  about().then(({ limits }) => (input.maxLength = limits.max_chat_length));
  // Escape gives the keys back to the table.
  input.addEventListener("keydown", (event) => event.key === "Escape" && input.blur());

  async function say() {
    const text = input.value;
    if (!text.trim() || !(await requireName())) return;
    input.value = "";
    await place.ask({ t: "say", text }).catch((error) => {
      input.value ||= text;
      throw error;
    });
  }

  let following = true;
  log.addEventListener(
    "scroll",
    () => (following = log.scrollHeight - log.scrollTop - log.clientHeight < 40),
  );
  const follow = () => following && log.scrollTo(0, log.scrollHeight);
  /** @type {ChatLine[]} */
  let drawn = [];
  const send = button("Send", null, { icon: "send", bare: true });
  return {
    el: h(
      "section",
      "panel chat",
      h("h2", null, "Chat"),
      log,
      form("", say, h("div", "joined", input, send)),
    ),
    /** Call after moving `el`, which loses its scroll position. */
    follow,
    update() {
      if (place.chat === drawn) return;
      drawn = place.chat;
      draw(drawn);
      follow();
    },
  };
}
