/** The welcome screen. If there is an interrupted match, the offer to resume it comes before that of a new match. */

import { go } from "../address.js";
import { boardPicture } from "../board.js";
import { icon } from "../icons.js";
import { send, transport } from "../link.js";
import { h } from "../patch.js";
import { matchSummary, teamName } from "../teams.js";
import { button, notice } from "../widgets.js";
import { playerName, say } from "../words.js";
import { picture } from "./pictures.js";
import { obstacleWords } from "./port-chooser.js";

/** @import { InterruptedMatch, Mark, state as Classroom } from "../protocol.js" */

/**
 * @param {InterruptedMatch} stored
 * @param {() => void} carryOn
 */
export function carryOnOffer(stored, carryOn) {
  return button(".carry-on", [boardPicture(stored), h("span", {}, h("strong", {}, say("carry_on")), matchSummary(stored, []))], carryOn, { key: stored.match });
}

/**
 * Names the players that the teacher has seated in advance, if she has.
 * @param {Classroom} classroom
 */
export function nextPlayers({ next_players, teams }) {
  if (!next_players) return null;
  const side = (/** @type {Mark} */ mark) => (teams[mark] ? teamName(mark, teams) : playerName(next_players[mark]));
  return h("p#next-players.card", {}, say("class.next_players", { cross: side("cross"), square: side("square") }));
}

/**
 * @param {import("../state.js").State} state
 * @param {Classroom} classroom
 */
export function welcome(state, classroom) {
  const { interrupted } = classroom;
  const obstacle = obstacleWords(state);
  /** @type {(id: string, name: import("../icons.js").IconName, act: () => void, props: import("../patch.js").Props) => import("../patch.js").Tree} */
  const choice = (id, name, act, props) => button(`#${id}.choice`, [icon(name), h("b", {}, say(`welcome.${id}`)), h("span", {}, say(`welcome.${id}.more`))], act, props);
  return h("section#welcome.illustrated", {},
    h("div.stack", {},
      h("h2.headline", {}, say("welcome.title")),
      nextPlayers(classroom),
      interrupted.length > 0 && h("div#interrupted.stack", {}, interrupted.map((stored) => carryOnOffer(stored, () => send("carry_on", { match: stored.match })))),
      choice("simulate", "screen", () => send("simulate"), { class: [interrupted.length === 0 && "primary"] }),
      choice("real", "robot", () => go("robots", "print"), { refusal: obstacle?.join(" ") }),
      obstacle && h("div#no-robots", {}, notice(obstacle[0], obstacle[1])),
      state.site?.hasNewVersion && button("#new-version", say("site.new_version"), () => transport.useNewVersion?.()),
      state.site?.worksOffline && h("small#works-offline", {}, say("site.works_offline")),
    ),
    picture("welcome"),
  );
}
