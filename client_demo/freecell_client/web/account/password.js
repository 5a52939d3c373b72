/** Setting, changing and removing a password. Each resolves when its dialog closes. */

import { askAsPlayer } from "../state/hosting.js";
import { identity } from "../state/identity.js";
import { refreshMe } from "../state/me.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { passwordInput, showPassword, usernameInput } from "./fields.js";

/** It tells a password manager whose password this is. */
const hiddenName = () => Object.assign(usernameInput(identity()?.name ?? ""), { hidden: true });

/** @param {string | null} password @param {string} current @param {string} done */
async function save(password, current, done) {
  await askAsPlayer({ t: "set_password", password, current });
  toast(done);
  refreshMe().catch(() => {});
}

/** @param {boolean} hasOne @param {string} why */
export function choosePassword(hasOne, why = "Your name and this password will sign you in on any device.") {
  const [current, next] = [passwordInput("current-password"), passwordInput("new-password")];
  (hasOne ? current : next).autofocus = true;
  const submit = () => save(next.value, current.value, "Your password is saved.").then(dialog.close);
  const dialog = openDialog(
    hasOne ? "Change your password" : "Set a password",
    h("p", "muted", why),
    hasOne &&
      h(
        "p",
        "muted",
        "Your other devices stay signed in. To end one, press Sign out beside it, under Devices on your page.",
      ),
    form(
      "stack",
      submit,
      hiddenName(),
      hasOne && field("Current password", current),
      field("New password", next),
      showPassword(current, next),
      button("Save the password", null, { kind: "primary" }),
    ),
  );
  return dialog.closed;
}

export function removePassword() {
  const current = Object.assign(passwordInput("current-password"), { autofocus: true });
  const submit = () => save(null, current.value, "Your password is removed.").then(dialog.close);
  const dialog = openDialog(
    "Remove your password?",
    h("p", "muted", "Only the devices that are signed in will then keep your name."),
    form(
      "stack",
      submit,
      hiddenName(),
      field("Current password", current),
      button("Remove the password", null, { kind: "danger" }),
    ),
  );
  return dialog.closed;
}
