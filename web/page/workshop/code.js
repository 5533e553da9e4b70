/** Syntax highlighting for Aseba code. It can also underline a compile error and highlight one line. */

import { html } from "../dom.js";

const KEYWORDS = "abs and call callsub const do else elseif emit end for if in not onevent or return step sub then var when while".split(" ");
const GIVEN = ["board", "cell"];
const TOKEN = /#\*[^]*?(?:\*#|$)|#.*|[A-Za-z_][\w.]*|\d\w*|\n|[^\w#\n]+/g;

/** @param {string} token */
function kindOf(token) {
  if (token.startsWith("#")) return "comment";
  if (KEYWORDS.includes(token)) return "keyword";
  if (GIVEN.includes(token)) return "given";
  return /^\d/.test(token) ? "number" : "";
}

/**
 * @param {string} source
 * @param {{from: number, to: number, line: number} | null} mistake
 * @param {number | null} litLine
 * @returns {HTMLElement[]} one element for each line of the source
 */
export function colouredLines(source, mistake = null, litLine = null) {
  const lines = [html("span", { class: "line" })];
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    const isWrong = mistake !== null && index < Math.max(mistake.to, mistake.from + 1) && index + token.length > mistake.from;
    const kind = `${kindOf(token)}${isWrong ? " wrong" : ""}`.trim();
    token.split("\n").forEach((part, number) => {
      if (number > 0) lines.push(html("span", { class: "line" }));
      if (part) lines[lines.length - 1].append(kind ? html("span", { class: kind }, part) : part);
    });
  }
  if (mistake) lines[mistake.line - 1]?.classList.add("faulty");
  if (litLine) lines[litLine - 1]?.classList.add("lit");
  return lines;
}
