/** A room's chat. One is made for the whole stay, so a half-typed line survives the start and the end. */

import { about } from "../net/api.js";
import { needModule } from "../net/modules.js";
import { lineKey } from "../state/chat.js";
import { attempt, button, form } from "../ui/controls.js";
import { h, keyedList } from "../ui/dom.js";
import { requireName } from "../ui/naming.js";
import { hueOf } from "../ui/people.js";

/**
 * @import { ChatLine } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room @param {ChatLine} line */
function speaker(room, line) {
  const { n, at, name, player } = line;
  async function openMenu() {
    /** @type {typeof import("../account/line-menu.js")} */
    const { openLineMenu } = await needModule("account/line-menu.js");
    if (document.querySelector("dialog[open]")) return;
    openLineMenu({ kind: "room", code: room.code, n, at }, line, player === room.player?.id);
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

/** @param {Room} room */
export function chatPanel(room) {
  const log = h("div", { class: "chat-log", role: "log", "aria-label": "Chat messages", tabindex: 0 });
  const draw = keyedList(
    log,
    (/** @type {ChatLine} */ line) => `${lineKey(line)} ${line.name}`,
    (line) => ({ el: h("p", null, speaker(room, line), " ", h("bdi", null, line.text)) }),
  );
  const input = h("input", { "aria-label": "Message", placeholder: "Say something", autocomplete: "off" });
  about().then(({ limits }) => (input.maxLength = limits.max_chat_length));
  // Escape gives the keys back to the table.
  input.addEventListener("keydown", (event) => event.key === "Escape" && input.blur());

  async function say() {
    const text = input.value;
    if (!text.trim() || !(await requireName())) return;
    input.value = "";
    await room.ask({ t: "say", text }).catch((error) => {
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
      if (room.chat === drawn) return;
      drawn = room.chat;
      draw(drawn);
      follow();
    },
  };
}
