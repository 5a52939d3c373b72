/** Line icons on a 24-unit grid. They are decoration: their control carries the words. */

import { svg } from "./dom.js";

const PATHS = {
  arrow: "M5 12h14M13 6l6 6-6 6",
  back: "M17 6l-8 6 8 6zM6 6v12",
  bolt: "M13.5 3L5 13.5h6L10.5 21 19 10.5h-6z",
  bot: "M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3zM12 8V4.5M10.5 4h3M9 12.5v2M15 12.5v2",
  cards: "M10 4h8a2 2 0 0 1 2 2v11a2 2 0 0 1-2 2h-8a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4.5 8l-1 .3L6 19",
  check: "M5 12.5l4.5 4.5L19 7.5",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  crown: "M5 18L3.5 8l5 3.5L12 5.5l3.5 6 5-3.5L19 18z",
  down: "M6 9.5l6 6 6-6",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 19.5h14",
  eye: "M2.5 12Q6 5.5 12 5.5T21.5 12Q18 18.5 12 18.5T2.5 12zM9.5 12a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  flag: "M5.5 21V4M5.5 4.5H19l-3 4.5 3 4.5H5.5",
  forward: "M7 6l8 6-8 6zM18 6v12",
  ghost: "M5 20.5V10.5a7 7 0 0 1 14 0v10L15.5 18 12 20.5 8.5 18zM9.5 10v1.5M14.5 10v1.5",
  grid: "M4.5 4.5h6v6h-6zM13.5 4.5h6v6h-6zM4.5 13.5h6v6h-6zM13.5 13.5h6v6h-6z",
  help: "M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M9.5 9.7a2.5 2.5 0 1 1 3.7 2.1Q12 12.5 12 13.5M12 16.7v.1",
  hint: "M9 16.5c0-2.5-3-3.5-3-7.5a6 6 0 0 1 12 0c0 4-3 5-3 7.5zM10 20.5h4",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11",
  menu: "M4.5 7h15M4.5 12h15M4.5 17h15",
  more: "M4.6 12a.7.7 0 1 0 1.4 0 .7.7 0 1 0-1.4 0M11.3 12a.7.7 0 1 0 1.4 0 .7.7 0 1 0-1.4 0M18 12a.7.7 0 1 0 1.4 0 .7.7 0 1 0-1.4 0",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  play: "M8 5l11 7-11 7z",
  plus: "M12 5v14M5 12h14",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H9a4.750 4.750 0 0 0 0 9.5h4",
  restart: "M19.5 13a7.6 7.6 0 1 1-2.3-6.4L19.5 9M19.5 4v5h-5",
  screen: "M5 5h14a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2zM8.5 20.5h7M6.5 13.5h6",
  send: "M12 19V5M6 11l6-6 6 6",
  sliders:
    "M4 8h8M17 8h3M4 16h3M12 16h8M12 8a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M7 16a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0",
  timer: "M4.5 13.5a7.5 7.5 0 1 0 15 0 7.5 7.5 0 1 0-15 0M12 9.5v4l2.5 1.5M10 2.5h4",
  trophy: "M7.5 4h9v6a4.5 4.5 0 0 1-9 0zM7.5 6H4q0 5 3.7 5.3M16.5 6H20q0 5-3.7 5.3M12 14.5V20M8 20h8",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h11a4.750 4.750 0 0 1 0 9.5h-4",
  up: "M6 14.5l6-6 6 6",
  user: "M8 8a4 4 0 1 0 8 0 4 4 0 1 0-8 0M4.5 20Q6 15 12 15t7.5 5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: PATHS[name] }),
  );
}
