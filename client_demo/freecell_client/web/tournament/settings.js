/** The fields that choose a tournament's settings. Each shows only for the formats that it matters in. */

import { Refusal } from "../net/protocol.js";
import { spectatorsSee } from "../room/settings.js";
import { field, newId } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { chosenTime, settingFields } from "../ui/setting-fields.js";
import { span, timeZone } from "../ui/wording.js";
import { formatName, SEEDINGS } from "./wording.js";

/** @import { Format, TournamentSettings } from "../net/types.js" */

/** @type {[Format, string][]} */
const PITCHES = [
  ["single", "Lose once and you are out. The quickest."],
  ["double", "Everyone gets a second chance."],
  ["swiss", "Nobody is knocked out. You meet those on your score."],
  ["round-robin", "Everyone plays everyone. For up to 32."],
  ["heats", "Several race at once, and the best go on."],
];

/** What a `datetime-local` field holds for this time. @param {number} at */
const localInput = (at) =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/**
 * @param {number} mostRacers
 * @param {TournamentSettings} [current] The settings to begin from, if the tournament exists.
 */
export function tournamentFields(mostRacers, current) {
  const { setting, pick, toggle, showWhatApplies, read } = settingFields(current);
  /** @type {Format} */
  let format = current?.format ?? "single";

  const title = h("input", { maxlength: 80, placeholder: "Club night", autocomplete: "off" });
  const start = h("input", { type: "datetime-local", oninput: showWhatApplies });
  const size = h("input", { inputmode: "numeric", autocomplete: "off", placeholder: "No limit" });
  title.value = current?.name ?? "";
  start.value = current?.starts_at ? localInput(current.starts_at) : "";
  size.value = String(current?.size ?? "");

  function mostEntrants() {
    const typed = size.value.trim();
    if (!typed) return null;
    if (/^\d{1,4}$/.test(typed) && Number(typed) >= 2) return Number(typed);
    throw new Refusal("malformed", "the most players is a number from 2 up, or empty for no limit");
  }

  const group = newId();
  const formats = PITCHES.map(([value, pitch]) => {
    const onchange = () => {
      format = value;
      showWhatApplies();
    };
    const radio = h("input", { type: "radio", name: group, checked: value === format, onchange });
    return h(
      "label",
      "option",
      radio,
      h("span", null, h("b", null, formatName(value)), h("span", "muted fine", pitch)),
    );
  });
  const is = (/** @type {Format} */ wanted) => () => format === wanted;
  const games = (/** @type {number} */ count) => (count > 1 ? `Best of ${count}` : "One game");
  const heatSizes = [2, 3, 4, 5, 6, 8, 12, 16].filter((each) => each <= mostRacers);

  const basics = [
    setting("name", field("Name", title), () => title.value.trim()),
    setting("format", h("fieldset", "choice formats", h("legend", null, "Format"), formats), () => format),
    h(
      "div",
      "settings-fields",
      pick("best_of", "Each match", [1, 3, 5, 7, 9], 1, games, () => format !== "heats"),
      pick("heat_size", "Racers in a heat", heatSizes, 4, String, is("heats")),
      pick("advance", "How many go on", [1, 2, 3, 4, 6, 8], 2, String, is("heats")),
      pick(
        "rounds",
        "Rounds",
        [null, 3, 4, 5, 6, 7, 8, 9, 11],
        null,
        (count) => String(count ?? "To suit the field"),
        is("swiss"),
      ),
      toggle("third_place", "Play for third place", false, is("single")),
    ),
  ];
  const timing = [
    h(
      "div",
      "settings-fields timing",
      setting("starts_at", field("Start time", start), () => chosenTime(start, "start")),
      pick(
        "check_in",
        "Check-in opens",
        [0, 300, 900, 1800, 3600],
        900,
        (time) => (time ? `${span(time)} before` : "Only by hand"),
        () => start.value !== "",
      ),
    ),
    h("p", "muted fine", `In your own time zone (${timeZone()}). Leave it empty to start by hand.`),
  ];
  const entry = toggle("open", "Anyone with the link can register", true);
  const rest = h(
    "div",
    "settings-fields",
    pick(
      "seeding",
      "Seeding",
      /** @type {TournamentSettings["seeding"][]} */ (Object.keys(SEEDINGS)),
      "list",
      (by) => SEEDINGS[by],
    ),
    setting("size", field("Most players", size), mostEntrants),
    pick("no_show", "Time to get ready", [60, 120, 180, 300, 600, 1800, 3600, 86_400], 180, span),
    pick("time_limit", "Time for a game", [180, 300, 600, 900, 1800, 3600], 900, span),
    pick(
      "grace",
      "After the first finish",
      [30, 60, 180, 300, 600],
      180,
      (time) => `${span(time)} more`,
      is("heats"),
    ),
    pick("countdown", "Countdown", [0, 3, 5, 10, 30], 5, (time) => (time ? span(time) : "None")),
    pick("supermove", "Moving runs", ["doubling", "linear"], "doubling", (rule) =>
      rule === "linear" ? "Linear" : "Doubling",
    ),
    pick("spectator_delay", "Spectators see", [0, 15, 30, 60, 120, null], 60, spectatorsSee),
    h(
      "div",
      "toggles",
      toggle("public", "List it publicly", true),
      toggle("undo", "Allow undo", true),
      toggle("hints", "Allow hints", false),
      toggle("autoplay", "Autoplay", true),
      toggle("caster", "Make a caster link", false, () => !current),
    ),
  );

  showWhatApplies();
  return { basics, timing, entry, rest, read };
}
