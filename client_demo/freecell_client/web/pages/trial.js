/** A trial's page, from before its opening to its final standings. */

import { Refusal, roomCode } from "../net/protocol.js";
import { chatPanel } from "../room/chat.js";
import { TrialChat } from "../state/trial-chat.js";
import { ownTrials, Trial, trialClock } from "../state/trial.js";
import { dealsPanel } from "../trial/deals.js";
import { head } from "../trial/head.js";
import { organiserControls } from "../trial/organiser-controls.js";
import { record } from "../trial/record.js";
import { standingsPanel } from "../trial/standings.js";
import { tickDeadlines } from "../ui/deadline.js";
import { descriptionPanel } from "../ui/description.js";
import { fill, h } from "../ui/dom.js";
import { loading, showFailure } from "../ui/layout.js";
import { placeLinks } from "../ui/reporting.js";
import { setTitle } from "../ui/router.js";
import { extrasPane } from "./event-extras.js";

/** @param {import("../ui/router.js").Visit} visit */
export function trialPage({ el, params, signal }) {
  const code = roomCode(params.code);
  if (!code) throw new Refusal("not_found", "that is not a trial's code: a code is like K7QX4M");
  fill(el, loading("Opening the trial…"));
  setTitle(`Trial ${code}`);
  const t = new Trial(code, signal);
  /** @type {ReturnType<typeof head>[]} */
  let panes = [];
  const description = descriptionPanel((text) => t.ask({ t: "describe", text }), signal);
  const extras = extrasPane("trial", code, signal);

  function layOut() {
    panes = [head, organiserControls, dealsPanel, standingsPanel, record].map((pane) => pane(t));
    const [top, controls, deals, standings, aside] = panes.map((pane) => pane.el);
    const isDaily = t.info.date !== null;
    if (!isDaily) aside.prepend(trialChat(t.code, signal));
    const lists = h("div", "panes with-aside", standings, aside);
    const links = placeLinks("trial", t.code, signal);
    fill(
      el,
      h("div", "page trial", top, description.el, controls, !isDaily && extras.el, deals, lists, links),
    );
    setTitle(t.info.settings.name);
  }

  t.polled.listen(() => {
    if (!t.polled.latest) return showFailure(el, t.polled.failure);
    if (!panes.length) layOut();
    for (const pane of panes) pane.update();
    const { settings, own, date, phase } = t.info;
    description.update(settings.description, Boolean(own?.organiser));
    if (!date) extras.update(Boolean(own?.organiser), phase);
    if (!settings.public && own && (own.organiser || own.standing) && !ownTrials.get(code)) {
      ownTrials.set(code, settings.name);
    }
  });
  tickDeadlines(trialClock, signal);
  return t.polled.refresh();
}

/** @param {string} code @param {AbortSignal} signal */
function trialChat(code, signal) {
  const chat = chatPanel(new TrialChat(code, signal, () => chat.update()), "trial");
  return chat.el;
}
