/** Creating a tournament. Nothing has to be filled in. */

import { about } from "../net/api.js";
import { createTournament } from "../state/organising.js";
import { rosterField } from "../tournament/roster.js";
import { tournamentFields } from "../tournament/settings.js";
import { button, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { keepDraft } from "../ui/draft.js";
import { inviteeField } from "../ui/invitee-field.js";
import { pageHead, panel } from "../ui/layout.js";
import { requireName } from "../ui/naming.js";
import { navigate, setTitle } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/wording.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function newTournamentPage({ el }) {
  setTitle("New tournament");
  const fields = tournamentFields((await about()).limits.max_racers);
  const roster = rosterField("Roster, if you have one");
  const invitees = inviteeField();

  async function submit() {
    const settings = fields.read();
    if (!(await requireName())) return;
    const { code, warning } = await createTournament(settings, await roster.read(), invitees.read());
    forgetDraft();
    navigate(`/t/${code}`, { replace: true });
    if (warning) toast(sentence(warning));
  }

  const creating = form(
    "panes",
    submit,
    h("section", "panel", fields.basics),
    panel(
      "Players",
      fields.from && fields.qualifying,
      roster.el,
      fields.entry,
      invitees.el,
      !fields.from && fields.qualifying,
    ),
    panel("Start", fields.timing),
    h("details", "panel", h("summary", null, "More settings"), fields.rest),
    button("Create the tournament", null, { kind: "primary large" }),
  );
  const forgetDraft = keepDraft(creating, `tournament${fields.from}`);
  const heading = pageHead("New tournament", "You organise it, and you can play in it too.");
  fill(el, h("div", "page narrow new-event", heading, creating));
}
