/** Handing out the links that claim a roster's names: to copy, as a file, or on paper. */

import { about } from "../net/api.js";
import { button, copyField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { qrCode } from "../ui/qr.js";
import { toast } from "../ui/toast.js";

/**
 * @import { Claims } from "../net/tournaments.js"
 * @import { Tournament } from "../state/tournament.js"
 * @typedef {{ entrant: number, name: string, link: string }} ClaimLink
 */

/** The links that have not been used. @param {Tournament} t @returns {Promise<ClaimLink[]>} */
export async function claimLinks(t) {
  const [{ url }, answer] = await Promise.all([about(), t.ask({ t: "claims" })]);
  const { claims } = /** @type {Claims} */ (answer);
  return claims.map(({ entrant, name, key }) => ({ entrant, name, link: `${url}/t/${t.code}#claim=${key}` }));
}

/** @param {Tournament} t */
export async function openClaims(t) {
  const links = await claimLinks(t);
  if (!links.length) {
    openDialog(
      "Claim links",
      h("p", "muted", "Every name is claimed. A player's own menu issues a new link."),
    );
    return;
  }
  const rows = links.map(({ name, link }) =>
    h("li", null, h("span", "who", h("bdi", "name", name)), copyField(`Claim link for ${name}`, link)),
  );
  const save = h(
    "a",
    { class: "button small", href: URL.createObjectURL(sheet(links)), download: `${t.code}-links.csv` },
    "Download",
  );
  const copy = button("Copy all", () => copyAll(links, copy), { kind: "small" });
  const paper = slips(t, links);
  const dialog = openDialog(
    "Claim links",
    h("p", "muted", "Give each player their own link. It works once, for whoever opens it first."),
    h(
      "div",
      "row",
      copy,
      save,
      button("Print", () => print(), { kind: "small" }),
    ),
    h("ul", "rows claims", rows),
  );
  // The codes are drawn only if they are wanted, however the printing is asked for.
  const life = new AbortController();
  addEventListener("beforeprint", () => document.body.append(paper()), { signal: life.signal, once: true });
  dialog.closed.then(() => {
    life.abort();
    document.querySelector(".slips")?.remove();
    URL.revokeObjectURL(save.href);
  });
}

/** @param {ClaimLink[]} links @param {HTMLElement} control */
async function copyAll(links, control) {
  const text = links.map(({ name, link }) => `${name}: ${link}`).join("\n");
  // The clipboard API exists only in secure contexts, and a server on the local network is not one.
  const source = h("textarea", { class: "unseen", readonly: true }, text);
  control.after(source);
  source.select();
  const copied = document.execCommand("copy");
  source.remove();
  control.focus();
  toast(copied ? "Links copied." : "This browser would not copy them. Download them instead.");
}

/** A spreadsheet would run a name that starts like a formula. @param {ClaimLink[]} links */
function sheet(links) {
  const cell = (/** @type {string} */ text) => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = links.map(({ name, link }) => `${cell(name)},${cell(link)}\r\n`);
  return new Blob(["\ufeffname,link\r\n", ...rows], { type: "text/csv" });
}

/** A slip for each name, to cut out. @param {Tournament} t @param {ClaimLink[]} links */
const slips = (t, links) => () =>
  h(
    "div",
    "slips",
    links.map(({ name, link }) =>
      h(
        "div",
        null,
        qrCode(link),
        h("p", null, h("bdi", null, t.info.name), h("b", null, h("bdi", null, name)), h("small", null, link)),
      ),
    ),
  );
