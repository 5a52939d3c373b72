/** Choosing the settings of a new room. */

import { about } from "../../net/api.js";
import { hostRoom } from "../../room/opening.js";
import { settingsFields } from "../../room/settings.js";
import { button, form } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";

/** @param {import("../home.js").Named} named */
export async function openSettings(named) {
  const fields = settingsFields((await about()).limits.max_racers);
  function submit() {
    const { settings, seated } = fields.read();
    return named(() => hostRoom(settings, {}, seated))();
  }
  openDialog(
    "Room settings",
    form("stack", submit, fields.el, button("Create this room", null, { kind: "primary large" })),
  );
}
