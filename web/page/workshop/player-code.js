/** The code editor for a team's player, with a short reference to the language. */

import { h } from "../patch.js";
import { section } from "../widgets.js";
import { say, translated } from "../words.js";
import { codeEditor } from "./editor.js";
import { TYPING_PAUSE_MS, change, currentReport, isTooLarge } from "./work.js";

const NAMES = ["board", "cell", "math.rand", "math.min", "math.max", "math.fill", "math.copy", "math.dot"];
/** An example for each entry of the short reference, by the last part of the entry's message id. */
const EXAMPLES = {
  board: "board[4]",
  cell: "cell = 4",
  var: "var n = 0\nvar row[3] = [0, 1, 2]",
  if: "if board[0] == 0 then … else … end",
  for: "for i in 0:8 do … end",
  while: "while n < 9 do … end",
  return: "return",
  sub: "callsub look\nsub look …",
  rand: "call math.rand(n)\nn = abs (n % 9)",
};

/** The compile error or the run-time fault of the current code, with its line. */
function problem() {
  const { mistake, failure } = currentReport() ?? {};
  if (mistake) return mistake;
  const { line, failure: message } = failure?.choices[0] ?? {};
  return line && message ? { line, message, from: -1, to: -1 } : null;
}

/**
 * @param {string} code
 * @param {{isPlaying: boolean, followsTheCards: boolean, litLine: number | null}} options `isPlaying` says whether this
 *   code is the team's player, and so whether the grading report is about it.
 */
export function playerCode(code, { isPlaying, followsTheCards, litLine }) {
  const mistake = isPlaying && !followsTheCards ? problem() : null;
  const words = mistake && say("code.mistake", { line: mistake.line, message: translated(mistake.message) });
  const reference = Object.entries(EXAMPLES).map(([name, example]) => [h("dt", {}, example), h("dd", {}, say(`reference.${name}`))]);
  return h("div#coding.card.stack", {},
    codeEditor("code", code, {
      label: say(followsTheCards ? "code.follows_cards" : "code.about"),
      names: NAMES,
      mistake,
      problem: isTooLarge(["code"]) ? say("code.too_large") : words,
      litLine: isPlaying ? litLine : null,
      edit: (code) => change({ code, uses_code: true }, TYPING_PAUSE_MS),
    }),
    section("reference", say("reference.title"), h("dl.reference", { translate: "no" }, reference), true),
  );
}
