/** The teacher's workshop tab: the address for joining, the list of teams, and importing and exporting their files. */

import { all, button, byId, field, fill, html, rebuild, write } from "../dom.js";
import { download } from "../files.js";
import { host, on, render, send } from "../link.js";
import { showToast, problemNotice } from "../problem.js";
import { say } from "../words.js";
import { colouredLines } from "./code.js";
import { STEPS, ask, latest } from "./link.js";
import { nameWithMark } from "./standings.js";
import { showTournament } from "./tournament.js";
import { MAX_CODE_BYTES } from "./work.js";

/** @typedef {import("../protocol.js").TeamSummary} Summary */

/** The size limit of an imported player: the limit for code, plus space for the header comments of a saved file. */
const MAX_FILE_BYTES = MAX_CODE_BYTES + 1024;
const dialog = /** @type {HTMLDialogElement} */ (byId("team-dialog"));
/**
 * @type {Map<number, HTMLElement>} Each team's button, by team id. The buttons are reused, so that a click is not lost
 *   when another team's progress redraws the list.
 */
const tiles = new Map();
/** The id of the team that the dialog shows. */
let chosen = 0;
let openPanel = "teams-panel";
let opensRoom = false;

const teamOf = (/** @type {number} */ id) => latest.class?.teacher?.teams.find((team) => team.id === id);

/** @param {number} id */
function openTeam(id) {
  chosen = id;
  field("rename").value = teamOf(id)?.name ?? "";
  byId("invitation").hidden = true;
  byId("team-source").hidden = true;
  render();
  dialog.showModal();
}

/** @param {Summary} team */
function tile(team) {
  const box = tiles.get(team.id) ?? button("", () => openTeam(team.id));
  tiles.set(team.id, box);
  const remarks = [
    say(team.uses_code ? "work.code" : "work.cards"),
    team.has_handed_in ? say("class.handed_in", { steps: team.hand_in_steps ?? "…" }) : "",
    team.is_here ? "" : say("class.away"),
  ];
  const bar = () => STEPS.map((_, step) => html("i", { class: step < team.steps ? "climbed" : "" }));
  rebuild(box, team, () => [
    html("b", {}, nameWithMark(team.name, team.mark)),
    html("span", { class: "progress", role: "img", "aria-label": say("class.steps", { steps: team.steps }) }, ...bar()),
    html("small", {}, remarks.filter(Boolean).join(" · ")),
  ]);
  box.classList.toggle("handed-in", team.has_handed_in);
  return box;
}

/** @param {string | null} room */
function showAddress(room) {
  const address = `${room ?? `${location.origin}/`}join`;
  write(byId("join-address"), address.replace("http://", ""));
  fill(byId("join-here"), { href: "join" });
  byId("join-code").hidden = !room;
  byId("open-to-the-room").hidden = Boolean(room);
  // The room's address is in the query string so that the browser fetches a new QR code when the room changes.
  const src = room && `join.svg?${encodeURIComponent(room)}`;
  if (src && byId("join-code").getAttribute("src") !== src) fill(byId("join-code"), { src });
}

/** @param {import("../protocol.js").state} state */
export function showClass({ room, match }) {
  if (!latest.class?.teacher) return;
  const { is_open, takes_hand_ins, tournament, teacher } = latest.class;
  const { teams, trouble } = teacher;
  rebuild(byId("class-trouble"), trouble, () => (trouble ? [problemNotice(trouble)] : []));
  byId("class-closed").hidden = is_open;
  byId("class-open").hidden = !is_open;
  for (const tab of all("[data-class]")) {
    tab.ariaExpanded = String(tab.dataset.class === openPanel);
    byId(tab.dataset.class ?? "").hidden = tab.dataset.class !== openPanel;
  }
  showAddress(room);
  const boxes = teams.map(tile);
  rebuild(byId("tiles"), teams.map(({ id }) => id), () => boxes);
  write(byId("class-count"), say("class.count", { teams: teams.length, handed: teams.filter((team) => team.has_handed_in).length }));
  write(byId("close-hand-in"), say(takes_hand_ins ? "class.close_hand_in" : "class.reopen_hand_in"));
  write(byId("team-title"), teamOf(chosen)?.name ?? "");
  if (!teamOf(chosen)) dialog.close();
  showTournament(tournament, teams, match);
}

/**
 * Reads a file as text. Unlike `File.text()`, a `FileReader` honours a byte-order mark, so it can decode the UTF-16
 * files that Notepad saves as "Unicode".
 * @param {File} file
 * @returns {Promise<string>}
 */
function readText(file) {
  const reader = new FileReader();
  reader.readAsText(file);
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
  });
}

/** @param {File} file */
async function loadHandIn(file) {
  if (file.size > 2 * MAX_FILE_BYTES) return showToast(`${file.name}: ${say("code.too_large")}`);
  if (!/\.(aseba|txt)$/i.test(file.name)) return showToast(say("class.not_a_player", { name: file.name }));
  const text = await readText(file);
  if (text.includes("\0")) return showToast(say("class.not_a_player", { name: file.name }));
  if (text.length > MAX_FILE_BYTES) return showToast(`${file.name}: ${say("code.too_large")}`);
  ask("import", { name: file.name, text });
  // Pause between files to stay under the host's rate limit of twenty messages a second.
  await new Promise((resolve) => setTimeout(resolve, 60));
}

on("invitation", ({ team, code }) => {
  byId("invitation").hidden = team !== chosen;
  write(byId("invitation-code"), `${code.slice(0, 4)} ${code.slice(4)}`);
});
on("source", ({ team, text }) => {
  byId("team-source").hidden = team !== chosen;
  byId("team-source").replaceChildren(...colouredLines(text));
});
on("imported", ({ name }) => showToast(say("class.imported", { name })));

byId("open-workshop").onclick = () => {
  opensRoom = !document.body.classList.contains("site");
  ask("open");
};
// Opening the workshop makes the page reconnect with the class's key. Only that new connection may open the room, so
// wait for its "hello".
on("hello", () => {
  if (opensRoom) send("open_room");
  opensRoom = false;
});
byId("open-to-the-room").onclick = () => send("open_room");
byId("close-hand-in").onclick = () => ask("take_hand_ins", { open: !latest.class?.takes_hand_ins });
byId("save-code").onclick = async () => {
  const archive = await host.zip("class").catch(() => null);
  if (archive) download("morpion-class.zip", archive);
  else showToast(say("refusal.not_now"));
};
byId("save-results").onclick = () => ask("save_results");
byId("remove-empty").onclick = () => confirm(say("confirm.remove_empty")) && ask("remove_empty");
byId("erase-class").onclick = () => confirm(say("confirm.erase_class")) && ask("erase");
byId("load-hand-ins").onclick = () => byId("hand-in-files").click();
byId("hand-in-files").onchange = async () => {
  const files = [...(field("hand-in-files").files ?? [])];
  // Clear the input, or choosing the same file again would not fire a change event.
  field("hand-in-files").value = "";
  for (const file of files) await loadHandIn(file);
};
byId("rename-form").onsubmit = (event) => {
  event.preventDefault();
  ask("rename", { team: chosen, name: field("rename").value });
};
byId("invite").onclick = () => ask("invite", { team: chosen });
byId("read-code").onclick = () => ask("read", { team: chosen });
byId("remove-team").onclick = () => confirm(say("confirm.remove_team", { name: teamOf(chosen)?.name })) && ask("remove", { team: chosen });
for (const tab of all("[data-class]")) {
  tab.onclick = () => {
    openPanel = tab.dataset.class ?? "";
    render();
  };
}
