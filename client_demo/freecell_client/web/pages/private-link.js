/** Where a private link lands: it signs this browser in as the link's player. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { identity, ownerOf, setIdentity } from "../state/identity.js";
import { loadForTab, saveForTab } from "../state/storage.js";
import { button } from "../ui/controls.js";
import { fill } from "../ui/dom.js";
import { loading, notice } from "../ui/layout.js";
import { navigate, takeSecret } from "../ui/router.js";
import { toast } from "../ui/toast.js";

/** @import { Visit } from "../ui/router.js" */

/** The token has left the address, so a reload and "Try again" find it under this key. */
const PENDING = "private-link";

/** @param {Visit} visit */
export async function privateLinkPage({ el, signal }) {
  const token = takeSecret("token") ?? loadForTab(PENDING, "");
  saveForTab(PENDING, token);
  signal.addEventListener("abort", () => location.pathname.startsWith("/link") || saveForTab(PENDING, null));
  const broken = new Refusal(
    "not_found",
    "this private link is incomplete or from another server; copy it again from your profile",
  );
  if (!token) throw broken;
  fill(el, loading("Signing you in…"));
  const { name } = await ownerOf(token).catch((error) =>
    Promise.reject(refusedAs(error, "bad_token", "malformed") ? broken : error),
  );
  if (signal.aborted) return;
  const become = () => {
    setIdentity({ token, name });
    navigate("/", { replace: true });
    toast(`You are ${name} on this device.`);
  };
  const current = identity();
  if (!current || current.token === token) return become();
  const detail = `This browser is ${current.name} now. Only that name's own private link can bring it back.`;
  fill(el, notice(`Play as ${name}?`, detail, button("Switch player", become, { kind: "primary" })));
}
