/** The ways in which this browser stops being its player: signing out, becoming another, and deleting them. */

import { refusedAs } from "../net/protocol.js";
import { accountIfAny, endToken, hasOneWayIn, mayShareToken } from "../state/account.js";
import { askAsPlayer } from "../state/hosting.js";
import { identity, setIdentity } from "../state/identity.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { navigate } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { codeInput, passwordInput } from "./fields.js";
import { choosePassword } from "./password.js";

/** @import { Account } from "../net/types.js" */

/** How a player would get their name back. @param {Account | null} account Null if it is not known. */
export function wayBack(account) {
  if (!account) return "To come back to that name you will need its password, or another device that has it.";
  const { name } = account.player;
  if (account.has_password) return `Your password brings ${name} back.`;
  if (!hasOneWayIn(account)) return `A pairing code from another of your devices brings ${name} back.`;
  return mayShareToken(account)
    ? `${name} has no password, so only a private link that you have kept brings the name back.`
    : `It is the only way in to ${name}, who has no password. You would lose the name, with its races and rating.`;
}

/** Resolves when its dialogs have closed. */
export async function signOut() {
  const [account, token] = [await accountIfAny(), identity()?.token ?? ""];
  const isShared = account ? mayShareToken(account) : Boolean(identity()?.shared);
  const isLast = account !== null && hasOneWayIn(account);
  const everywhere = h("input", { type: "checkbox" });
  let wantsPassword = false;

  async function leave() {
    // Whoever walks away from a borrowed computer must be signed out of it, even with the server down.
    setIdentity(null);
    navigate("/");
    const failure = (!isShared || everywhere.checked) && (await endToken(token).catch((error) => error));
    if (failure instanceof Error && !refusedAs(failure, "bad_token", "banned")) {
      toast("This browser has forgotten you, but the server was not told. It stays in your list of devices.");
    }
  }
  function keepFirst() {
    wantsPassword = true;
    dialog.close();
  }
  const stay = isLast
    ? button("Set a password", keepFirst, { kind: "primary" })
    : button("Go back", () => dialog.close());
  stay.autofocus = true;
  const dialog = openDialog(
    "Sign out of this browser?",
    h("p", isLast ? "callout caution" : "muted", wayBack(account)),
    isShared && h("label", "check", everywhere, "Also end my private link, and sign out all who came by it"),
    h("div", "row end", stay, button("Sign out", leave, { kind: "danger" })),
  );
  await dialog.closed;
  if (wantsPassword) await choosePassword(false);
}

/** @param {Account} account */
export function deletePlayer({ player, has_password }) {
  const [name, password] = [codeInput(), passwordInput("current-password")];
  async function submit() {
    await askAsPlayer({ t: "delete_player", name: name.value, password: password.value });
    setIdentity(null);
    navigate("/");
    toast(`${player.name} has been deleted.`);
  }
  openDialog(
    `Delete ${player.name}?`,
    h(
      "p",
      "muted",
      "Your name, devices, rating, records and chat go for good, and anyone can take the name. Past races keep your moves, with no name. Nobody can undo this.",
    ),
    form(
      "stack",
      submit,
      field("Type your name to confirm", name),
      has_password && field("Password", password),
      button("Delete for good", null, { kind: "danger" }),
    ),
  );
}
