/** What surrounds every page: the header, and the place for notices. */

import { ROOT } from "../registry.js";
import { communityEvents, communityName, PRODUCT_NAME } from "../state/community.js";
import { identity, identityEvents } from "../state/identity.js";
import { followMe, isModerator, knownMe } from "../state/me.js";
import { openAppearance } from "./appearance.js";
import { button, linkButton } from "./controls.js";
import { openDialog } from "./dialog.js";
import { fill, h, redrawing } from "./dom.js";
import { signInPath } from "./naming.js";
import { noticeBar } from "./notice-bar.js";
import { avatar } from "./people.js";
import { reopen, routerEvents } from "./router.js";
import { toasts } from "./toast.js";
import { counted } from "./wording.js";

/** Null for anyone but a moderator. */
const openReports = () => (isModerator() ? (knownMe()?.reports ?? 0) : null);

/** @param {HTMLElement} control @param {number | null} reports */
function withCount(control, reports) {
  if (reports) control.append(h("span", { class: "count", "data-count": reports }));
  return control;
}

/** @param {number} reports */
function moderationLink(reports) {
  const link = linkButton("Moderation", "/moderation", { kind: "quiet section moderating", icon: "shield" });
  link.setAttribute("aria-label", reports ? `Moderation, ${counted(reports, "open report")}` : "Moderation");
  if (location.pathname === "/moderation") link.setAttribute("aria-current", "page");
  return withCount(link, reports);
}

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
  function openMenu() {
    const reports = openReports();
    const more = [
      linkButton("Community", "/community", { kind: "large" }),
      reports !== null &&
        linkButton(reports ? `Moderation (${reports})` : "Moderation", "/moderation", { kind: "large" }),
      !identity() && linkButton("Sign in", signInPath(), { kind: "large" }),
    ];
    openDialog("Menu", h("div", "choices", links("large"), more));
  }
  const redrawNav = redrawing(
    nav,
    (/** @type {{ name?: string, reports: number | null, path: string }} */ { name, reports }) => [
      ...links("quiet section"),
      reports !== null && moderationLink(reports),
      withCount(
        button("Menu", openMenu, { icon: "menu", bare: true, kind: "quiet menu", key: "menu" }),
        reports,
      ),
      button("Appearance", openAppearance, { icon: "sliders", bare: true, kind: "quiet" }),
      name &&
        h(
          "a",
          { class: "button quiet account", href: "/me", "aria-label": `Your profile, ${name}` },
          avatar(name),
          h("bdi", "name", name),
        ),
    ],
  );
  const drawNav = () =>
    redrawNav({ name: identity()?.name, reports: openReports(), path: location.pathname });
  followMe(drawNav);
  identityEvents.addEventListener("rename", drawNav);
  routerEvents.addEventListener("change", drawNav);
  // The page's connections still speak for the player who has gone.
  identityEvents.addEventListener("leave", () => reopen());
  const logo = h("img", {
    src: new URL("icon.svg", ROOT).href,
    alt: "",
    width: 30,
    height: 30,
  });
  const title = h("span", { dir: "auto" });
  const drawTitle = () =>
    fill(title, communityName() === PRODUCT_NAME ? ["FreeCell ", h("b", null, "Race")] : communityName());
  communityEvents.addEventListener("change", drawTitle);
  const brand = h("a", { class: "brand", href: "/" }, logo, drawTitle());
  const outlet = h("main", { tabindex: -1 });
  fill(document.body, noticeBar, h("header", "site-header", brand, nav), outlet, toasts);
  return outlet;
}
