/** The notices that a match can raise: robots that do not answer, stops, and things that the teacher should know. */

import { send } from "../link.js";
import { h } from "../patch.js";
import { MARKS } from "../rules.js";
import { portChooser } from "../setup/port-chooser.js";
import { teamName } from "../teams.js";
import { button, notice, problemNotice } from "../widgets.js";
import { playerName, say } from "../words.js";
import { isHeldUp, missingNotice } from "./status.js";

/** @import { MatchView } from "../protocol.js" */

/**
 * Whether the latest order had to go through the computer, because the drawer did not hear it by infrared.
 * @param {MatchView} match
 */
function isInfraredBlocked({ said }) {
  const latest = said.findLast((message) => message.kind === "busy");
  return latest?.kind === "busy" && latest.via === "host";
}

/**
 * @param {import("../state.js").State} state
 * @param {MatchView} match
 */
export function alerts(state, match) {
  const { mayAct } = state.host;
  const { away, stop, stop_words, simulated, players, earlier_score: earlier } = match;
  const cure = (/** @type {string} */ action, /** @type {string} */ key) => mayAct && button("", say(key), () => send(action));

  /** @param {NonNullable<typeof earlier>} before */
  const newScore = (before) => {
    const [cross, square] = MARKS.map((mark) => `${teamName(mark, before.teams)} (${playerName(before.players[mark])}) ${before.score[mark]}`);
    const isOnlyRenamed = MARKS.every((mark) => before.players[mark] === players[mark]);
    return notice(say("match.new_score"), say("match.new_score.cure", { cross, square }), isOnlyRenamed && cure("keep_score", "match.keep_score"));
  };
  return [
    h("div#alerts", { role: "alert" },
      away.length > 0 && [missingNotice(away), !simulated && portChooser(state)],
      stop && stop_words && problemNotice(stop_words, stop.unsure_of ? cure("mark_is_there", "match.mark_is_there") : null, simulated && cure("put_back", "match.put_back")),
      match.notice && problemNotice(match.notice, cure("dismiss", "close")),
      match.unseated.map((mark) => h("div", {}, notice(say("match.unseated", { player: players[mark] }), say("match.unseated.cure")))),
      mayAct && match.needs_calibration && match.awaits_game && notice(say("match.uncalibrated"), say("match.uncalibrated.cure"), cure("set_up", "match.calibrate")),
    ),
    mayAct && h("div#remarks", { role: "status" },
      !isHeldUp(match) && isInfraredBlocked(match) && h("div#infrared", {}, notice(say("match.infrared"), say("match.infrared.cure"))),
      earlier && h("div#earlier-score", {}, newScore(earlier)),
    ),
  ];
}
