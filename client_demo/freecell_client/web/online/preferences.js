/** A player's choices about being seen and invited. The server keeps them, for all their devices. */

import { readMe } from "../net/api.js";
import { askAsPlayer } from "../state/hosting.js";
import { attempt, segmented } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";

/** @import { InvitationsFrom, Preferences } from "../net/types.js" */

/** @type {[InvitationsFrom, string][]} */
const INVITERS = [
  ["anyone", "Anyone"],
  ["rivals", "Rivals"],
  ["nobody", "Nobody"],
];

/** @param {string} token */
export function onlinePreferences(token) {
  const el = h("div", "stack online-preferences");
  /** One change at a time, so that the last one made is the one that stays. */
  let saving = Promise.resolve();

  /** @param {Preferences} saved */
  function draw(saved) {
    /** @param {Partial<Preferences>} change */
    function choose(change) {
      const send = () => askAsPlayer({ t: "prefer", ...change }).then(() => Object.assign(saved, change));
      saving = saving.then(() =>
        attempt(send, (problem) => {
          toast(problem);
          draw(saved);
        }),
      );
    }
    const visible = h("input", { type: "checkbox", checked: saved.visible });
    visible.addEventListener("change", () => choose({ visible: visible.checked }));
    fill(
      el,
      segmented("Who may invite me", INVITERS, saved.invitations, (invitations) => choose({ invitations }), {
        showLegend: true,
      }),
      h("label", "check", visible, "Show me as online"),
      h("p", "muted fine", "A rival is someone you have raced. Nobody can invite you while you are hidden."),
    );
  }
  attempt(
    () => readMe(token).then((me) => me && draw(me.preferences)),
    (problem) => fill(el, h("p", "muted", problem)),
  );
  return el;
}
