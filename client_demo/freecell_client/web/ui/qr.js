/** Drawing a QR code. */

import { svg } from "./dom.js";

const MARGIN = 4;

/** @param {string[]} rows As the server gives them: 1 is dark and 0 is light. */
export function qrCode(rows) {
  const side = rows.length + 2 * MARGIN;
  const squares = rows.flatMap((row, y) =>
    [...row].map((bit, x) => (bit === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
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
