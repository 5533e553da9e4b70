/** Syntax highlighting for Aseba code. It can also underline a compile error and highlight one line. */

import { h } from "../patch.js";

export const KEYWORDS = "abs and call callsub const do else elseif emit end for if in not onevent or return step sub then var when while".split(" ");
const TOKEN = /#\*[^]*?(?:\*#|$)|#.*|[A-Za-z_][\w.]*|\d\w*|\n|[^\w#\n]+/g;

/**
 * @param {string} token
 * @param {string[]} given
 */
function kindOf(token, given) {
  if (token.startsWith("#")) return "comment";
  if (KEYWORDS.includes(token)) return "keyword";
  if (given.includes(token)) return "given";
  return /^\d/.test(token) ? "number" : "";
}

/**
 * @param {string} source
 * @param {{from: number, to: number, line: number} | null} mistake
 * @param {number | null} litLine
 * @param {string[]} given the names that the program can use without declaring them
 */
export function colouredLines(source, mistake = null, litLine = null, given = ["board", "cell"]) {
  /** @type {import("../patch.js").Child[][]} */
  const lines = [[]];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    const isWrong = mistake !== null && index < Math.max(mistake.to, mistake.from + 1) && index + token.length > mistake.from;
    const kind = kindOf(token, given);
    token.split("\n").forEach((part, number) => {
      if (number > 0) lines.push([]);
      if (part) lines[lines.length - 1].push(kind || isWrong ? h("span", { class: [kind, isWrong && "wrong"] }, part) : part);
    });
  }
  return lines.map((parts, index) => h("span.line", { class: [index + 1 === mistake?.line && "faulty", index + 1 === litLine && "lit"] }, parts));
}
