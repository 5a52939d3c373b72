/** Naming co-organisers. A roster's names are not the site's, so an entrant is picked and never typed. */

import { Refusal } from "../net/protocol.js";
import { button, field, form } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { tag } from "../ui/people.js";

/** @param {import("../state/tournament.js").Tournament} t */
export function openOrganisers(t) {
  const [list, select] = [h("ul", "rows"), h("select")];
  const input = h("input", { autocomplete: "off", spellcheck: "false", maxlength: 200 });

  /** @param {object} who */
  const appoint = (who) => t.ask({ t: "appoint", ...who }).then(draw);

  async function appointEntrant() {
    if (!select.value) throw new Refusal("not_found", "choose a player");
    await appoint({ entrant: Number(select.value) });
  }

  async function appointOutsider() {
    const name = input.value.trim();
    if (!name) throw new Refusal("bad_name", "type the name that they have on this site");
    const detail = `Whoever has the name ${name} on this site gets the controls and every claim link. That need not be the entrant of the same name.`;
    if (!(await confirmed(`Appoint this site's ${name}?`, detail, "Appoint them"))) return;
    await appoint({ name, outsider: true });
    input.value = "";
  }

  /** @param {import("../net/types.js").Player} organiser @param {number} index */
  function row({ id, name }, index) {
    const entry = t.info.standings.find(({ player }) => player === id);
    const dismiss = () => appoint({ name, organiser: false });
    return h(
      "li",
      null,
      h("span", "who", h("bdi", "name", name), entry && entry.name !== name && tag(`Plays as ${entry.name}`)),
      index
        ? button(`Dismiss ${name}`, dismiss, { icon: "close", bare: true, kind: "quiet small" })
        : tag("Creator"),
    );
  }

  function draw() {
    const { organisers, standings } = t.info;
    const others = standings.filter(({ player }) => player && !organisers.some(({ id }) => id === player));
    fill(list, organisers.map(row));
    fill(
      select,
      h("option", { value: "" }, others.length ? "Choose a player" : "Nobody to choose"),
      others.map(({ entrant, name }) => h("option", { value: String(entrant) }, name)),
    );
  }

  /** @param {HTMLElement} control @param {string} verb @param {() => unknown} submit */
  const line = (control, verb, submit) =>
    form("", submit, h("div", "joined at-end", control, button(verb, null)));
  draw();
  openDialog(
    "Co-organisers",
    h("p", "muted", "They can do all that you can, except name others."),
    list,
    line(field("One of the players", select), "Appoint", appointEntrant),
    line(field("Someone else, by their name on this site", input), "Appoint…", appointOutsider),
  );
}
