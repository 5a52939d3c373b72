/** Adding a device: a code to scan, type or send, for as long as it works. */

import { about } from "../net/api.js";
import { readAccount } from "../state/account.js";
import { askAsPlayer } from "../state/hosting.js";
import { button, copyField, isLoopback, sharingAdvice } from "../ui/controls.js";
import { deadline, tickDeadlines } from "../ui/deadline.js";
import { openDialog } from "../ui/dialog.js";
import { every, fill, h } from "../ui/dom.js";
import { qrCode } from "../ui/qr.js";
import { toast } from "../ui/toast.js";

/**
 * @import { Device, Pairing } from "../net/types.js"
 * @import { ServerClock } from "../ui/deadline.js"
 */

const LOOK_MS = 2000;

/** Resolves when the dialog closes, as it does once the code is used. @param {Device[]} had @param {ServerClock} clock */
export async function addDevice(had, clock) {
  const [{ url }, body, life] = [await about(), h("div", "stack pairing"), new AbortController()];
  let expiresAt = Infinity;

  async function offer() {
    const { code, qr, expires_at } = /** @type {Pairing} */ (
      await askAsPlayer({ t: "pairing", qr_site: url })
    );
    expiresAt = expires_at;
    fill(
      body,
      h("p", "muted", "Scan this with the other device. Or press Sign in there, and type the code."),
      qr &&
        h("div", { class: "picture", role: "img", "aria-label": "QR code of the pairing link" }, qrCode(qr)),
      h("p", "pairing-code", code),
      copyField("Pairing link", `${url}/pair#code=${code}`),
      h(
        "p",
        "muted fine",
        "Whoever has it can become you. It works once, for ",
        deadline(clock, expires_at),
        ".",
      ),
      isLoopback(url) && h("p", "callout", sharingAdvice(url)),
    );
  }

  async function look() {
    if (expiresAt === Infinity) return;
    if (clock.now() > expiresAt) {
      expiresAt = Infinity;
      const again = button("Get a new code", offer, { kind: "primary" });
      fill(body, h("p", { class: "muted", role: "status" }, "That code has run out."), again);
      again.focus();
    }
    const account = await readAccount().catch(() => null);
    const added = account?.devices.find(({ id }) => !had.some((old) => old.id === id));
    if (!added || life.signal.aborted) return;
    dialog.close();
    toast(`${added.label || "The other device"} is signed in.`);
  }

  await offer();
  const dialog = openDialog("Add a device", body);
  tickDeadlines(clock, life.signal, body);
  every(LOOK_MS, life.signal, look);
  await dialog.closed;
  life.abort();
}
