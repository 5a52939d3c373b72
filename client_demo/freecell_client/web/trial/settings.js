/** The fields that choose a trial's settings. */

import { field } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { chosenTime, settingFields } from "../ui/setting-fields.js";
import { moment, span, timeZone } from "../ui/wording.js";
import { namesIn } from "./wording.js";

const [HOUR, DAY] = [3600, 86_400];
const WINDOWS = [600, 1800, HOUR, 3 * HOUR, 12 * HOUR, DAY, 2 * DAY, 3 * DAY, 7 * DAY, 14 * DAY, 31 * DAY];

/** @param {number} most */
const upTo = (most) => Array.from({ length: most }, (_, i) => i + 1);

export function trialFields() {
  const { setting, pick, toggle, read } = settingFields();
  const title = h("input", { maxlength: 80, placeholder: "Weekend trial", autocomplete: "off" });
  const opening = h("input", { type: "datetime-local" });
  const names = h("textarea", { rows: 3, spellcheck: "false" });
  const byInvitation = h("input", { type: "checkbox" });
  const invited = h(
    "div",
    { class: "stack", hidden: true },
    field("Invite by name, one to a line", names),
    h("p", "muted fine", "Their names on this site. You can invite more later, so this can stay empty."),
  );
  byInvitation.addEventListener("change", () => (invited.hidden = !byInvitation.checked));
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
    h("div", "settings-fields", pick("deals", "Deals", upTo(48), 3, String), length),
    times,
    setting("open", h("label", "check", byInvitation, "By invitation only"), () => !byInvitation.checked),
    invited,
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
  return { basics, rest, read, invited: () => (byInvitation.checked ? namesIn(names.value) : []) };
}
