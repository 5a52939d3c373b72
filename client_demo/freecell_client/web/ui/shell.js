/** What surrounds every page: the header, and the place for notices. */

import { identity, identityEvents } from "../state/identity.js";
import { openAppearance } from "./appearance.js";
import { button } from "./controls.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";
import { noticeBar } from "./notice-bar.js";
import { avatar } from "./people.js";
import { reopen, routerEvents } from "./router.js";
import { toasts } from "./toast.js";

/**
 * Draws the shell, and gives the element that pages go in.
 * @param {[label: string, path: string][]} sections
 */
export function drawShell(sections) {
  const nav = h("nav", { "aria-label": "Site" });
  const links = (/** @type {string} */ kind) =>
    sections.map(([label, path]) =>
      h(
        "a",
        { class: `button ${kind}`, href: path, "aria-current": location.pathname === path && "page" },
        label,
      ),
    );
  /** A phone's header has no room for the sections. */
  const openMenu = () => openDialog("Menu", h("div", "choices", links("large")));
  const drawNav = () => {
    const name = identity()?.name;
    fill(
      nav,
      links("quiet section"),
      button("Menu", openMenu, { icon: "menu", bare: true, kind: "quiet menu" }),
      button("Appearance", openAppearance, { icon: "sliders", bare: true, kind: "quiet" }),
      name &&
        h(
          "a",
          { class: "button quiet account", href: "/me", "aria-label": `Your profile, ${name}` },
          avatar(name),
          h("bdi", "name", name),
        ),
    );
  };
  identityEvents.addEventListener("change", drawNav);
  identityEvents.addEventListener("rename", drawNav);
  routerEvents.addEventListener("change", drawNav);
  // The page's connections still speak for the player who has gone.
  identityEvents.addEventListener("leave", () => reopen());
  const logo = h("img", {
    src: new URL("../icon.svg", import.meta.url).href,
    alt: "",
    width: 30,
    height: 30,
  });
  const brand = h(
    "a",
    { class: "brand", href: "/" },
    logo,
    h("span", null, "FreeCell ", h("b", null, "Race")),
  );
  const outlet = h("main", { tabindex: -1 });
  fill(document.body, noticeBar, h("header", "site-header", brand, nav), outlet, toasts);
  return outlet;
}
