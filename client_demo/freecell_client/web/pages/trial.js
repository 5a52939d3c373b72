/** A trial's page, from before its opening to its final standings. */

import { Refusal, roomCode } from "../net/protocol.js";
import { ownTrials, Trial, trialClock } from "../state/trial.js";
import { dealsPanel } from "../trial/deals.js";
import { head } from "../trial/head.js";
import { organiserControls } from "../trial/organiser-controls.js";
import { record } from "../trial/record.js";
import { standingsPanel } from "../trial/standings.js";
import { tickDeadlines } from "../ui/deadline.js";
import { fill, h } from "../ui/dom.js";
import { loading, showFailure } from "../ui/layout.js";
import { placeLinks } from "../ui/reporting.js";
import { setTitle } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export function trialPage({ el, params, signal }) {
  const code = roomCode(params.code);
  if (!code) throw new Refusal("not_found", "that is not a trial's code: a code is like K7QX4M");
  fill(el, loading("Opening the trial…"));
  setTitle(`Trial ${code}`);
  const t = new Trial(code, signal);
  /** @type {ReturnType<typeof head>[]} */
  let panes = [];

  function layOut() {
    panes = [head, organiserControls, dealsPanel, standingsPanel, record].map((pane) => pane(t));
    const [top, controls, deals, standings, aside] = panes.map((pane) => pane.el);
    const lists = h("div", "panes with-aside", standings, aside);
    fill(el, h("div", "page trial", top, controls, deals, lists, placeLinks("trial", t.code, signal)));
    setTitle(t.info.settings.name);
  }

  t.polled.listen(() => {
    if (!t.polled.latest) return showFailure(el, t.polled.failure);
    if (!panes.length) layOut();
    for (const pane of panes) pane.update();
    const { settings, own } = t.info;
    if (!settings.public && own && (own.organiser || own.standing) && !ownTrials.get(code)) {
      ownTrials.set(code, settings.name);
    }
  });
  tickDeadlines(trialClock, signal);
  return t.polled.refresh();
}
