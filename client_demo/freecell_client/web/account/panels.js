/** The parts of a player's own page that look after their name. */

import { hasOneWayIn, readExport } from "../state/account.js";
import { askAsPlayer } from "../state/hosting.js";
import { identity, ownerOf } from "../state/identity.js";
import { button, field, form } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { panel } from "../ui/layout.js";
import { avatar, playerLink, tag } from "../ui/people.js";
import { toast } from "../ui/toast.js";
import { day, moment, sentence } from "../ui/wording.js";
import { unblock } from "./blocking.js";
import { passwordInput } from "./fields.js";
import { deletePlayer, signOut } from "./leaving.js";
import { addDevice } from "./pairing.js";
import { choosePassword, removePassword } from "./password.js";

/**
 * @import { Account, Device, Sanction } from "../net/types.js"
 * @import { ServerClock } from "../ui/deadline.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {(label: string, work: () => unknown, key?: string) => HTMLElement} Act Makes a button, after whose
 *   work the account is read again.
 */

/** How long a browser may take to begin saving a file. */
const DOWNLOAD_MS = 60_000;

/** @param {Child | Child[]} title @param {Child} detail @param {Child[]} actions */
const setting = (title, detail, ...actions) =>
  h(
    "li",
    null,
    h("div", "words", h("b", "who", title), h("span", "muted fine", detail)),
    h("div", "row", actions),
  );

/** @param {(Child | Child[])[]} rows */
const settings = (...rows) => h("ul", "rows account-rows", ...rows);

/** @param {Sanction} mute */
export function muteNote({ reason, until }) {
  const headline = `A moderator has muted you${until ? ` until ${moment(until)}` : ""}. `;
  return h(
    "p",
    "callout caution",
    h("span", null, h("b", null, headline), reason && [" Reason: ", h("bdi", null, sentence(reason))]),
  );
}

/** @param {Account} account @param {Act} act */
export function namePanel(account, act) {
  const password = account.has_password
    ? setting(
        "Password",
        "With your name, it signs you in anywhere.",
        act("Change", () => choosePassword(true), "password"),
        act("Remove", removePassword),
      )
    : setting(
        "Password",
        "None yet. With one, you can sign in anywhere.",
        act("Set a password", () => choosePassword(false), "password"),
      );
  return panel(
    "Your name",
    hasOneWayIn(account) &&
      h(
        "p",
        "callout advice",
        "If this browser's data is cleared, you lose your name. Set a password, or add a device.",
      ),
    settings(
      setting(
        h("bdi", "name", account.player.name),
        "Rivals see this name.",
        act("Rename", () => rename(account)),
      ),
      password,
    ),
  );
}

/** @param {Account} account */
function rename({ has_password }) {
  const password = passwordInput("current-password");
  const input = h("input", { autocomplete: "off", spellcheck: "false", autofocus: true });
  input.value = identity()?.name ?? "";
  async function submit() {
    await askAsPlayer({ t: "change_name", name: input.value, password: password.value });
    const { name } = await ownerOf(identity()?.token ?? "");
    dialog.close();
    toast(`You are ${name} now.`);
  }
  const dialog = openDialog(
    "Change your name",
    h(
      "p",
      "muted",
      "The new name shows in past races too, and is the one to sign in with. Anyone can take the old one.",
    ),
    form(
      "stack",
      submit,
      field("New name", input),
      has_password && field("Password", password),
      button("Change my name", null, { kind: "primary" }),
    ),
  );
  input.select();
  return dialog.closed;
}

/** @param {Account} account @param {Act} act @param {ServerClock} clock */
export function devicesPanel({ devices }, act, clock) {
  const add = act("Add a device", () => addDevice(devices, clock));
  const ownFirst = [...devices].sort((a, b) => Number(b.current) - Number(a.current));
  return h(
    "section",
    "panel devices",
    h("div", "panel-head", h("h2", null, "Devices"), add),
    settings(ownFirst.map((device) => deviceRow(device, act))),
  );
}

/** @param {Device} device @param {Act} act */
function deviceRow({ id, label, added_at, used_at, current }, act) {
  const name = label || "Unnamed device";
  async function end() {
    if (
      await confirmed(`Sign out ${name}?`, "It stops playing as you at once, even in a race.", "Sign out")
    ) {
      await askAsPlayer({ t: "sign_out", device: id });
    }
  }
  const out = act("Sign out", current ? signOut : end, id);
  out.setAttribute("aria-label", `Sign out ${current ? "this browser" : name}`);
  const dates = [added_at && `Added ${day(added_at)}`, !current && used_at && `Last used ${day(used_at)}`];
  return setting(
    [h("bdi", "name", name), current && tag("This one", "you")],
    dates.filter(Boolean).join(" · "),
    out,
  );
}

/** Nothing, if they have blocked nobody. @param {Account} account @param {Act} act */
export function blockedPanel({ blocked }, act) {
  const rows = blocked.map((player) => {
    const undo = act("Unblock", () => unblock(player), player.id);
    undo.setAttribute("aria-label", `Unblock ${player.name}`);
    return h("li", null, avatar(player.name, player.bot), h("span", "who", playerLink(player.name)), undo);
  });
  return rows.length > 0 && panel("Blocked", h("ul", "rows", rows));
}

/** @param {Account} account */
export function dataPanel(account) {
  async function download() {
    const href = URL.createObjectURL(await readExport());
    h("a", { href, download: `freecell-${account.player.name}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  }
  return panel(
    "Your data",
    settings(
      setting(
        "Take a copy",
        "All that is kept of you, as one JSON file.",
        button("Export", download, { kind: "small", icon: "download", key: "export" }),
      ),
      setting(
        "Leave for good",
        "Erases your name, rating and records.",
        button("Delete", () => deletePlayer(account), { kind: "small", key: "delete" }),
      ),
    ),
  );
}
