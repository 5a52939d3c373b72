/** Creating a time trial. Nothing has to be filled in. */

import { createTrial } from "../state/trial.js";
import { trialFields } from "../trial/settings.js";
import { button, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keepDraft } from "../ui/draft.js";
import { pageHead } from "../ui/layout.js";
import { requireName } from "../ui/naming.js";
import { navigate, setTitle } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/wording.js";

/** @param {import("../ui/router.js").Visit} visit */
export function newTrialPage({ el }) {
  setTitle("New time trial");
  const fields = trialFields();

  async function submit() {
    const settings = fields.read();
    if (!(await requireName())) return;
    const { code, warning } = await createTrial(settings, fields.invited());
    forgetDraft();
    navigate(`/trials/${code}`, { replace: true });
    if (warning) toast(sentence(warning));
  }

  const creating = form(
    "panes",
    submit,
    h("section", "panel", fields.basics),
    h("details", "panel", h("summary", null, "More settings"), fields.rest),
    button("Create the trial", null, { kind: "primary large" }),
  );
  const forgetDraft = keepDraft(creating, `trial${fields.from}`);
  const heading = pageHead("New time trial", "The deals are secret from you too, so you can play.");
  fill(el, h("div", "page narrow new-event", heading, creating));
}
