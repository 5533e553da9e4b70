/** The page's icons. Each is one stroked path on a grid of 24 by 24. */

import { h } from "./patch.js";

const PATHS = {
  robot: "M4 21V10a8 7 0 0 1 16 0v11zM12 8v4M10 10h4M12 16.5v.5",
  board: "M9 3v18M15 3v18M3 9h18M3 15h18",
  people: "M9 4a3.5 3.5 0 1 0 .01 0M2 20a7 6 0 0 1 14 0M16 4.5a3.3 3.3 0 0 1 0 6.3M18.5 15a6 6 0 0 1 3.5 5",
  cards: "M8 3h12v15H8zM4 7v14h11M11.5 8h5M11.5 12h5",
  flask: "M9 3h6M10 3v7l-6 11h16l-6-11V3M7 16h10",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3.5 2",
  book: "M12 6c-2-2-6-2-9-2v14c3 0 7 0 9 2c2-2 6-2 9-2V4c-3 0-7 0-9 2v14",
  menu: "M4 6h16M4 12h16M4 18h16",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  shrink: "M9 4v5H4M20 9h-5V4M15 20v-5h5M4 15h5v5",
  bulb: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  tree: "M10 3h4v4h-4zM12 7v10M5 17v-5h14v5M3 17h4v4H3zM10 17h4v4h-4zM17 17h4v4h-4z",
  signal: "M4 12v.1M8.5 8a6 6 0 0 1 0 8M13 5.5a10 10 0 0 1 0 13M17.5 3a14 14 0 0 1 0 18",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  play: "M7 4l13 8l-13 8z",
  pause: "M8 5v14M16 5v14",
  step: "M5 5l10 7l-10 7zM19 5v14",
  left: "M15 5l-7 7l7 7",
  right: "M9 5l7 7l-7 7",
  up: "M5 15l7-7l7 7",
  down: "M5 9l7 7l7-7",
  undo: "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-4",
  redo: "M16 4l5 5l-5 5M21 9H10a6 6 0 0 0 0 12h4",
  swap: "M16 3l4 4l-4 4M20 7H5M8 13l-4 4l4 4M4 17h15",
  eye: "M2 12c5-9 15-9 20 0c-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 .01 0",
  save: "M12 3v12M7 10l5 5l5-5M4 20h16",
  load: "M12 15V3M7 8l5-5l5 5M4 20h16",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 14h10l1-14",
  close: "M5 5l14 14M19 5L5 19",
  screen: "M3 4h18v13H3zM8 21h8M12 17v4",
  mute: "M3 9v6h4l5 5V4L7 9zM16 9l6 6M22 9l-6 6",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
  printer: "M7 8V3h10v5M7 17H3V8h18v9h-4M7 13h10v8H7z",
  coins: "M9 3a6 6 0 1 0 .01 0M17 9.4a6 6 0 1 1-7.6 7.6M9 7v4",
  rack: "M3 4h18v16H3zM7.5 16v.1M12 16v.1M16.5 16v.1M12 12v.1M16.5 12v.1M16.5 8v.1",
  disc: "M12 3a9 9 0 1 0 .01 0M12 3v18M12 7h7M12 12h9M12 17h7",
  stones: "M3 21L21 3M6 16a2 2 0 1 0 .01 0M12 10a2 2 0 1 0 .01 0M18 4a2 2 0 1 0 .01 0",
  die: "M4 4h16v16H4zM8.5 8.5v.1M12 12v.1M15.5 15.5v.1M15.5 8.5v.1M8.5 15.5v.1",
  dots: "M4 4h8v8H4zM20 4v.1M20 12v8h-8M4 20v.1",
  scissors: "M6 15a3 3 0 1 0 .01 0M18 15a3 3 0 1 0 .01 0M8 15.5L18 3M16 15.5L6 3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] }));
}
