/** The screen on which the next game and its players are chosen. Nothing on it affects the game that is being played. */

import { go } from "../address.js";
import { send } from "../link.js";
import { h } from "../patch.js";
import { button, form, selectField } from "../widgets.js";
import { gameName, hasWords, say } from "../words.js";
import { kindOf, seatName, sideName, titleOf } from "./names.js";

/** @import { State } from "../state.js" */

const SEAT_IDS = ["lab-first", "lab-second", "lab-third", "lab-fourth"];
const LEVELS = [1, 2, 3, 4, 5, 6].map((level) => `level:${level}`);
const USUAL_OPPONENT = "level:4";
const TWO_SIDED = ["negamax:1s", "alphabeta", "minimax"];
/** @type {Record<string, string[]>} The searchers that these games offer in place of those in `TWO_SIDED`. */
const SEARCHERS = { pig: ["expectimax"], "dots-and-boxes": ["expectimax"], "phantom-tictactoe": [], goofspiel: [] };
/** @type {Record<string, string[] | undefined>} */
const OPTIONS = { pig: ["3", "4"], "dots-and-boxes": ["3x3", "4x4", "5x5"], goofspiel: ["5"] };
/** @type {Record<string, import("../icons.js").IconName | undefined>} */
const ICONS = {
  "last-coin": "coins", "connect-four": "rack", othello: "disc", gomoku: "stones", pig: "die", "dots-and-boxes": "dots", "phantom-tictactoe": "eye", goofspiel: "cards",
};

/**
 * @param {State} state
 * @param {string} kind
 */
export function offeredPlayers({ site }, kind) {
  // The static site offers no remote player, because an external program needs the host's WebSocket to connect.
  return ["human", ...LEVELS, ...(SEARCHERS[kind] ?? TWO_SIDED), "mcts", "random", ...(site ? [] : ["remote"])];
}

/** @param {string} kind */
export function rulesOf(kind) {
  return hasWords(`rules.${kind}`) ? say(`rules.${kind}`) : "";
}

/**
 * @param {State} state
 * @param {import("../protocol.js").state} classroom
 */
export function newGame(state, { games, lab }) {
  const { next } = state.page.lab;
  const game = next.game || (lab?.game ?? games[0]);
  const kind = kindOf(game);
  const present = lab?.game === game ? lab.players : [];
  const seats = present.length || (kind === "pig" ? Number(game.split(":")[1] ?? 2) : 2);
  const options = offeredPlayers(state, kind);
  const players = SEAT_IDS.slice(0, seats).map((_, seat) =>
    [next.players[seat], lab?.players[seat]].find((player) => player && options.includes(player)) ?? (seat === 0 ? "human" : USUAL_OPPONENT));

  const cards = games.map((name) =>
    button("", gameName(name), () => (next.game = name), { icon: ICONS[name] ?? "board", "data-game": name, "aria-pressed": name === kind }));
  const sizes = OPTIONS[kind]?.map((option) => `${kind}:${option}`);
  const lists = players.map((value, seat) =>
    selectField(SEAT_IDS[seat], sideName(kind, seat), { options, value, nameOf: seatName, choose: (player) => (next.players[seat] = player) }));
  return h("div#lab-chooser", {},
    h("div.stack", {}, h("h2.headline", {}, say("lab.choose")), h("div#lab-games", {}, cards)),
    form("#lab-form.card.stack", () => send("lab_start", { game, players }) && go("lab", ""),
      h("h3", {}, gameName(kind)),
      h("p#lab-rules", {}, rulesOf(kind)),
      sizes && selectField("lab-game", say("lab.game"), { options: [kind, ...sizes], value: game, nameOf: titleOf, choose: (chosen) => (next.game = chosen) }),
      h("div.seats", {}, lists),
      h("div.row.main-action", {},
        h("button#lab-start.primary", {}, say("lab.start")),
        lab && button("#lab-return.quiet", say("back"), () => go("lab", ""), { icon: "left" })),
    ),
  );
}
