/** The "Teams and players" panel, which sets the teams' names and who plays each side, and ends a game or the match. */

import { onClassroomChange, send } from "../link.js";
import { h } from "../patch.js";
import { MARKS } from "../rules.js";
import { seatField } from "../seat-field.js";
import { state } from "../state.js";
import { afterAsking, button, textField } from "../widgets.js";
import { playerName, say } from "../words.js";
import { seatableTeams } from "../workshop/tournament.js";

/** @import { Mark, MatchView, Teams } from "../protocol.js" */

const PLAYERS = ["human", "random", "negamax:1", "negamax:2", "negamax", "master"];

/**
 * @param {import("../state.js").State} state
 * @param {Mark} mark
 * @param {string} seated
 */
function seatList({ host }, mark, seated) {
  const seatable = seatableTeams(host.class?.teacher?.teams ?? []);
  // The seated program has its own entry, because it may be older than the latest hand-in of the team with that name.
  const nameOf = (/** @type {string} */ player) =>
    player.endsWith(".aseba") ? say("match.seated", { name: player.replace(/\.aseba$/, "") }) : (seatable.get(player) ?? playerName(player));
  const seat = (/** @type {string} */ player) => send("seat", { mark, player });
  return seatField(`seat-${mark}`, say(`match.seat.${mark}`), { options: [...PLAYERS, ...seatable.keys()], seated, nameOf, seat });
}

/**
 * @param {import("../state.js").State} state
 * @param {MatchView} match
 * @param {Teams} teams
 */
export function settingsPanel(state, { players, turn, drawn }, teams) {
  const sides = MARKS.map((mark) => [
    textField(`name-${mark}`, say(`match.name.${mark}`), teams[mark], {
      placeholder: say(`team.${mark}`),
      onchange: () => send("team", { mark, name: state.page.fields[`name-${mark}`] ?? teams[mark] }),
    }),
    seatList(state, mark, players[mark]),
  ]);
  const asking = (/** @type {string} */ action, /** @type {string | false} */ refusal = false) =>
    button(`#${action}`, say(`match.${action}`), afterAsking(say(`confirm.${action}`), say(`match.${action}`), () => send(action)), { refusal, "data-asks": true });
  return h("div#settings.card", {},
    h("div.seats", {}, sides),
    h("div.row", {},
      button("", say("match.redraw"), () => send("redraw"), { refusal: (!turn || drawn === 0) && say("refusal.no_mark") }),
      asking("abandon", !turn && say("refusal.no_game")),
      asking("reset_score"),
      asking("leave"),
    ),
  );
}

// A name's field shows what was typed only until the host has changed that name.
onClassroomChange(({ match, teams }, before) => {
  for (const mark of MARKS) if (!match || teams[mark] !== before?.teams[mark]) delete state.page.fields[`name-${mark}`];
});
