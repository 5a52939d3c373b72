/** Handing out the links that claim a roster's names: to copy, as a file, or on paper. */

import { about } from "../net/api.js";
import { button, copyField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { qrCode } from "../ui/qr.js";
import { toast } from "../ui/toast.js";

/**
 * @import { Claims } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @typedef {{ entrant: number, name: string, link: string, qr: string[] | null }} ClaimLink
 */

/**
 * The links that have not been used. QR codes cost the server time, so they come only `withCodes`.
 * @param {Tournament} t
 * @returns {Promise<ClaimLink[]>}
 */
export async function claimLinks(t, { withCodes = false } = {}) {
  const { url } = await about();
  const { claims } = /** @type {Claims} */ (await t.ask({ t: "claims", qr_site: withCodes ? url : null }));
  return claims.map(({ entrant, name, key, qr }) => ({
    entrant,
    name,
    qr,
    link: `${url}/t/${t.code}#claim=${key}`,
  }));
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
  const life = new AbortController();
  const printer = printButton(t, links, life.signal);
  const dialog = openDialog(
    "Claim links",
    h("p", "muted", "Give each player their own link. It works once, for whoever opens it first."),
    h("div", "row", copy, save, printer),
    h("ul", "rows claims", rows),
  );
  dialog.closed.then(() => {
    life.abort();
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

/**
 * Until `signal` aborts, the page prints as slips. The browser's own menu does not wait for a request, so
 * there the slips have their links, but no QR codes until the button or Ctrl+P has fetched them.
 * @param {Tournament} t
 * @param {ClaimLink[]} links
 * @param {AbortSignal} signal
 */
function printButton(t, links, signal) {
  let printed = links;
  const paper = h("div", "slips");
  async function printWithCodes() {
    printed = await claimLinks(t, { withCodes: true });
    if (!signal.aborted) print();
  }
  const el = button("Print", printWithCodes, { kind: "small" });
  function draw() {
    paper.replaceChildren(...printed.map((link) => slip(t, link)));
    document.body.append(paper);
  }
  /** @param {KeyboardEvent} event */
  function takeShortcut(event) {
    if (event.key !== "p" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    el.click();
  }
  addEventListener("beforeprint", draw, { signal });
  addEventListener("keydown", takeShortcut, { signal });
  signal.addEventListener("abort", () => paper.remove());
  return el;
}

/** To cut out. @param {Tournament} t @param {ClaimLink} claim */
const slip = (t, { name, link, qr }) =>
  h(
    "div",
    null,
    qr && qrCode(qr),
    h("p", null, h("bdi", null, t.info.name), h("b", null, h("bdi", null, name)), h("small", null, link)),
  );
