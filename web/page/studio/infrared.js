/** The list of what the robots have sent and heard by infrared. */

import { h } from "../patch.js";
import { count, say } from "../words.js";

/** @param {import("../protocol.js").InfraredMessage[]} messages */
export function infraredList(messages) {
  const rows = messages.map(({ robot, is_heard, value, time }) =>
    h("li", { key: `${time} ${robot} ${is_heard}` },
      h("small", {}, `${count(Math.round(time * 10) / 10)} s`), " ", say(is_heard ? "studio.hears" : "studio.sends", { robot: say(`which.${robot}`) }), " ", h("b", {}, value)));
  return rows.length ? h("ul.infrared", {}, rows.reverse()) : h("small", {}, say("studio.no_messages"));
}
