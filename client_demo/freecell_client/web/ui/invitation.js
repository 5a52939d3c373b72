/** The link to a tournament or a trial, to copy or to scan. */

import { about } from "../net/api.js";
import { copyField, sharingAdvice } from "./controls.js";
import { h } from "./dom.js";

/**
 * @param {string} title
 * @param {string} noun What the link leads to.
 * @param {string} path
 * @param {string} qr The address of its QR code.
 * @param {(link: string) => Element | null} [more] What goes under the link.
 */
export function invitationPanel(title, noun, path, qr, more) {
  const advice = h("p", "muted");
  const picture = h("img", { class: "qr", src: qr, alt: `QR code of the link to this ${noun}` });
  const el = h("div", "invitation", h("h2", null, title), advice, picture);
  about().then(({ url }) => {
    advice.textContent = sharingAdvice(url);
    el.append(copyField(`Link to this ${noun}`, url + path), more?.(url + path) ?? "");
  });
  return el;
}
