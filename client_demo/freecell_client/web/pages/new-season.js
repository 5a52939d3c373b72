/** Creating a season. Nothing has to be filled in. */

import { create } from "../events/asking.js";
import { eventPath } from "../events/references.js";
import { seasonFields } from "../events/season-fields.js";
import { button, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keepDraft } from "../ui/draft.js";
import { pageHead } from "../ui/layout.js";
import { requireName } from "../ui/naming.js";
import { navigate, setTitle } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export function newSeasonPage({ el }) {
  setTitle("New season");
  const fields = seasonFields();

  async function submit() {
    const settings = fields.read();
    if (!(await requireName())) return;
    const { code } = await create({ t: "create_season", settings });
    forgetDraft();
    navigate(eventPath({ kind: "season", code }), { replace: true });
  }

  const creating = form(
    "panes",
    submit,
    h("section", "panel", fields.el),
    button("Create the season", null, { kind: "primary large" }),
  );
  const forgetDraft = keepDraft(creating, "season");
  const heading = pageHead(
    "New season",
    "One table over many tournaments and trials. You can change all of this later.",
  );
  fill(el, h("div", "page narrow new-event", heading, creating));
}
