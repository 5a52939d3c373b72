/** The fields that choose a tournament's settings. Each shows only for the formats that it matters in. */

import { Refusal } from "../net/protocol.js";
import { spectatorsSee } from "../room/settings.js";
import { field, newId } from "../ui/controls.js";
import { descriptionInput } from "../ui/description.js";
import { h } from "../ui/dom.js";
import { chosenTime, settingFields } from "../ui/setting-fields.js";
import { QUALIFYING_COUNTS, sourceField } from "../ui/source-field.js";
import { counted, span, timeZone } from "../ui/wording.js";
import { formatName, SEEDINGS } from "./wording.js";

/** @import { Format, TournamentInfo, TournamentSettings } from "../net/types.js" */

/** @type {[Format, string][]} */
const PITCHES = [
  ["single", "Lose once and you are out. The quickest."],
  ["double", "Everyone gets a second chance."],
  ["swiss", "Nobody is knocked out. You meet those on your score."],
  ["round-robin", "Everyone plays everyone. For up to 32."],
  ["heats", "Several race at once, and the best go on."],
];

const GROUP_COUNTS = [2, 3, 4, 5, 6, 8, 12, 16];
const BREAKS = [300, 600, 900, 1800, 3600, 86_400];

/** What a `datetime-local` field holds for this time. @param {number} at */
const localInput = (at) =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/**
 * @param {number} mostRacers
 * @param {TournamentInfo} [info] The tournament, if it exists. Only what it can still change is offered.
 */
export function tournamentFields(mostRacers, info) {
  const current = info && { ...info.settings, starts_at: info.starts_at };
  const fields = settingFields(current);
  const { setting, pick, toggle, showOnly, showWhatApplies, valueOf, read } = fields;
  /** @type {Format} */
  let format = current?.format ?? "single";

  const title = h("input", { maxlength: 80, placeholder: "Club night", autocomplete: "off" });
  const description = descriptionInput(2);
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

  const feedsKnockout = Boolean(info?.next_stage);
  const mayBeginWithGroups = () => !info && (format === "single" || format === "double");
  const beginsWithGroups = () => mayBeginWithGroups() && valueOf("groups") !== null;
  const groups = (/** @type {number | null} */ count) => (count ? counted(count, "group") : "No groups");

  const basics = [
    setting("name", field("Name", title), () => title.value.trim()),
    setting(
      "description",
      field("Description, if you like", description),
      () => description.value,
      () => !info,
    ),
    setting(
      "format",
      h("fieldset", "choice formats", h("legend", null, "Format"), formats),
      () => format,
      () => !feedsKnockout,
    ),
    feedsKnockout &&
      h("p", "muted fine", "These are the settings of the groups. The knockout has its own, on its page."),
    h(
      "div",
      "settings-fields",
      pick("best_of", "Each match", [1, 3, 5, 7, 9], 1, games, () => format !== "heats"),
      pick("groups", "Groups first", [null, ...GROUP_COUNTS], null, groups, mayBeginWithGroups),
      pick(
        "groups",
        "Played in",
        feedsKnockout ? GROUP_COUNTS : [null, ...GROUP_COUNTS],
        null,
        groups,
        is("round-robin"),
      ),
      pick(
        "advance",
        "Go on from each",
        [1, 2, 3, 4],
        2,
        (count) => (count > 1 ? `The best ${count}` : "The winner"),
        () => feedsKnockout || beginsWithGroups(),
      ),
      pick(
        "starts_after",
        "Break before the knockout",
        [null, ...BREAKS],
        null,
        (time) => (time ? span(time) : "1 min"),
        beginsWithGroups,
      ),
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
  const entry = toggle("open", "Anyone with the link can register", true);
  const closeEntry = () => entry.querySelectorAll("input").forEach((box) => (box.checked = false));
  const source = info ? null : sourceField(fields, "are entered, seeded by their places.", closeEntry);
  const qualifying =
    source?.el ??
    pick(
      "qualify_top",
      "How many qualify",
      QUALIFYING_COUNTS,
      8,
      String,
      () => Boolean(current?.qualify_from) && !info?.group_stage,
    );
  const awaitsEvent = () =>
    !start.value && (info ? info.awaits_qualifiers : ![null, "season"].includes(source?.kind() ?? null));
  const sharedBreak = h(
    "p",
    "muted fine",
    "With no start time, the groups too start that break after the earlier event ends.",
  );
  showOnly(sharedBreak, () => awaitsEvent() && beginsWithGroups() && valueOf("starts_after") !== null);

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
      pick(
        "starts_after",
        "Or, once the earlier stage ends",
        [null, 60, ...BREAKS],
        null,
        (time) => (time === null ? "Start by hand" : `Start ${span(time)} later`),
        () => awaitsEvent() && !beginsWithGroups(),
      ),
    ),
    h("p", "muted fine", `In your own time zone (${timeZone()}). Leave it empty to start by hand.`),
    sharedBreak,
  ];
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
  return { basics, timing, entry, qualifying, rest, read, from: source?.given ?? "" };
}
