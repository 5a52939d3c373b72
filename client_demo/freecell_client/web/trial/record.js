/** What anyone can check of a trial: its rules, its seed and its organisers' acts. */

import { h } from "../ui/dom.js";
import { auditPanel, drawPanel, rulesPanel } from "../ui/record.js";
import { moment, span } from "../ui/wording.js";

/** @param {import("../net/types.js").TrialInfo} info */
function rulesOf({ settings, opens_at, creator, organisers, disqualified }) {
  return [
    ["Opening", moment(opens_at)],
    ["Entry", settings.open ? "Anyone with the link" : "By invitation"],
    ...(settings.qualify_from ? [["Invited", `The best of a ${settings.qualify_from.split(":")[0]}`]] : []),
    ["Standings", settings.blind ? "Hidden until the close" : "Live"],
    ["Time for a try", span(settings.time_limit)],
    ["Undo", settings.undo ? "Allowed" : "Off"],
    ["Autoplay", settings.autoplay ? "Safe cards" : "Off"],
    ["Moving runs", settings.supermove === "linear" ? "Linear" : "Doubling"],
    ...(creator ? [["Organiser", creator.name]] : []),
    ...organisers.map(({ name }) => ["Co-organiser", name]),
    ...disqualified.map((name) => ["Disqualified", name]),
  ];
}

/** @type {import("./head.js").Pane} */
export function record(t) {
  const [rules, draw, audit] = [rulesPanel(), drawPanel(), auditPanel()];
  function update() {
    rules.update(rulesOf(t.info));
    draw.update(t.info);
    audit.update(t.info.audit);
  }
  return { el: h("div", "panes", rules.el, t.info.creator && audit.el, draw.el), update };
}
