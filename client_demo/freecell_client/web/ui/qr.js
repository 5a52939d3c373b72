/** Drawing a QR code. */

import { qrModules } from "../state/qr.js";
import { svg } from "./dom.js";

const MARGIN = 4;

/** Null if the text is too long for one. @param {string} text */
export function qrCode(text) {
  const modules = qrModules(text);
  if (!modules) return null;
  const side = modules.length + 2 * MARGIN;
  const squares = modules.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return svg(
    "svg",
    {
      viewBox: `${-MARGIN} ${-MARGIN} ${side} ${side}`,
      "shape-rendering": "crispEdges",
      "aria-hidden": "true",
    },
    svg("path", { d: squares.join("") }),
  );
}
