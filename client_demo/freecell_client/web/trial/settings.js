/** The fields that choose a trial's settings. */

import { field } from "../ui/controls.js";
import { descriptionInput } from "../ui/description.js";
import { h, setText } from "../ui/dom.js";
import { inviteeField } from "../ui/invitee-field.js";
import { chosenTime, settingFields } from "../ui/setting-fields.js";
import { sourceField } from "../ui/source-field.js";
import { moment, span, timeZone } from "../ui/wording.js";

const [HOUR, DAY] = [3600, 86_400];
const WINDOWS = [600, 1800, HOUR, 3 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY, 31 * DAY];

/** @param {number} most */
const upTo = (most) => Array.from({ length: most }, (_, i) => i + 1);

export function trialFields() {
  const fields = settingFields();
  const { setting, pick, toggle, showWhatApplies, read } = fields;
  const title = h("input", { maxlength: 80, placeholder: "Weekend trial", autocomplete: "off" });
  const opening = h("input", { type: "datetime-local" });
  const description = descriptionInput(2);
  const invitees = inviteeField();
  const byInvitation = h("input", { type: "checkbox" });
  byInvitation.addEventListener("change", () => (invitees.el.open ||= byInvitation.checked));
  const source = sourceField(fields, "are invited.", () => (byInvitation.checked = true));
  const length = pick("window", "Open for", WINDOWS, DAY, span);
  const times = h("p", { class: "muted fine", role: "status" });

  function showTimes() {
    const seconds = WINDOWS[length.querySelector("select")?.selectedIndex ?? 0];
    const opensAt = opening.value ? new Date(opening.value).getTime() : null;
    setText(
      times,
      `It opens ${opensAt ? moment(opensAt) : "at once"}, and closes ${moment((opensAt ?? Date.now()) + seconds * 1000)}.`,
    );
  }
  for (const control of [length, opening]) control.addEventListener("change", showTimes);
  showTimes();

  const basics = [
    setting("name", field("Name", title), () => title.value.trim()),
    setting("description", field("Description, if you like", description), () => description.value),
    h("div", "settings-fields", pick("deals", "Deals", upTo(48), 3, String), length),
    times,
    setting("open", h("label", "check", byInvitation, "By invitation only"), () => !byInvitation.checked),
    invitees.el,
    source.el,
  ];
  const rest = h(
    "div",
    "stack",
    setting("opens_at", field("Opening time", opening), () => chosenTime(opening, "opening")),
    h("p", "muted fine", `In your own time zone (${timeZone()}). Leave it empty to open at once.`),
    h(
      "div",
      "settings-fields",
      pick("tries", "Tries for each deal", upTo(10), 1, String),
      pick("time_limit", "Time for a try", [60, 180, 300, 600, 900, 1800, HOUR], 900, span),
      pick("countdown", "Countdown", [0, 3, 5, 10, 30], 3, (time) => (time ? span(time) : "None")),
      pick("supermove", "Moving runs", ["doubling", "linear"], "doubling", (rule) =>
        rule === "linear" ? "Linear" : "Doubling",
      ),
      h(
        "div",
        "toggles",
        toggle("public", "List it publicly", true),
        toggle("undo", "Allow undo", true),
        toggle("autoplay", "Autoplay", true),
      ),
    ),
    toggle("blind", "Blind: no standings or pace bars until the close", false),
  );
  showWhatApplies();
  return { basics, rest, read, invited: invitees.read, from: source.given };
}
