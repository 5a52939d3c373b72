/** Where a private link lands: it signs this browser in as the link's player. */

import { linkSecret, welcome } from "../account/arriving.js";
import { wayBack } from "../account/leaving.js";
import { Refusal, refusedAs } from "../net/protocol.js";
import { accountIfAny } from "../state/account.js";
import { identity, ownerOf, setIdentity } from "../state/identity.js";
import { button } from "../ui/controls.js";
import { fill } from "../ui/dom.js";
import { loading, notice } from "../ui/layout.js";

/** @import { Visit } from "../ui/router.js" */

/** @param {Visit} visit */
export async function privateLinkPage({ el, signal }) {
  const token = linkSecret("token", signal);
  const broken = new Refusal(
    "not_found",
    "this private link is incomplete, has been signed out, or is from another server",
  );
  if (!token) throw broken;
  fill(el, loading("Signing you in…"));
  const { name } = await ownerOf(token).catch((error) =>
    Promise.reject(refusedAs(error, "bad_token", "malformed") ? broken : error),
  );
  if (signal.aborted) return;
  const current = identity();
  const become = () => {
    setIdentity({ token, name, shared: true });
    welcome(name, "/");
  };
  if (!current || current.token === token) return become();
  const detail = `This browser is ${current.name} now. ${wayBack(await accountIfAny())}`;
  fill(el, notice(`Play as ${name}?`, detail, button("Switch player", become, { kind: "primary" })));
}
