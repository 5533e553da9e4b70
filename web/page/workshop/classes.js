/** The teacher's controls for making, choosing, saving, loading and erasing classes. */

import { fileResults, loadEach } from "../files.js";
import { lessonLink } from "../lesson.js";
import { nextMessage, on, send, sendToWorkshop } from "../link.js";
import { h } from "../patch.js";
import { render } from "../render.js";
import { state } from "../state.js";
import { afterAsking, button, dialog, fileButton, form, textField } from "../widgets.js";
import { say } from "../words.js";
import { loadIntoTheWorkshop } from "./hand-in-files.js";
import { beTheTeacher } from "./membership.js";

/** @import { State } from "../state.js" */

const { host, page } = state;
const closeDialog = () => void (page.dialog = null);

/**
 * Sends an action that makes a class the current one. Its pupils are about to join, so the room is opened too.
 * @param {"new_class" | "switch_class"} action
 * @param {string} name
 */
function openClass(action, name) {
  if (!sendToWorkshop(action, { name })) return;
  beTheTeacher(true);
  if (state.site || host.classroom?.room) return;
  // The first class makes the page reconnect with a new key, and only that new connection may open the room.
  if (host.class?.teacher?.key) send("open_room");
  else page.class.opensRoom = true;
}

/**
 * @param {string[]} classes
 * @param {string | null} current
 */
function classButtons(classes, current) {
  return h("div#class-list.row", {}, classes.map((name) =>
    button("", h("bdi", {}, name), () => (name === current ? closeDialog() : openClass("switch_class", name)), { key: name, "aria-pressed": name === current })));
}

/**
 * @param {string[]} classes
 * @param {string} selector the id and classes of the button that makes the class
 * @param {string} label
 */
function newClassForm(classes, selector, label) {
  const names = Array.from({ length: classes.length + 1 }, (_, index) => say("class.number", { number: index + 1 }));
  const suggested = names.find((name) => !classes.includes(name)) ?? "";
  return form("#new-class-form.row", () => openClass("new_class", page.fields["class-name"]?.trim() || suggested),
    textField("class-name", say("class.name"), "", { placeholder: suggested }), h(`button${selector}`, {}, label));
}

function loadButton() {
  const load = (/** @type {File[]} */ files) => {
    beTheTeacher(true);
    loadEach(files, loadIntoTheWorkshop);
  };
  return fileButton("class-file", say("class.load_class"), load);
}

/**
 * The workshop's tab while no class is current. On the static site it also stands between pupils and the teacher's view,
 * which shows the work of every team in this browser.
 * @param {State} state
 * @param {string[]} classes
 */
export function introduction({ site }, classes) {
  const asksFirst = site !== null && !page.isTeacherOnTheSite && classes.length > 0;
  const plan = lessonLink("workshop", "lesson.second.plan");
  const confirm = afterAsking(say("confirm.teacher"), say("class.i_teach"), () => beTheTeacher(true));
  return h("section#class-closed.narrow.card.stack", {},
    h("h2.headline", {}, say("class.title")),
    h("p", {}, say("class.about"), " ", say(site ? "class.about.site" : "class.about.host")),
    asksFirst
      ? h("div.row", {}, button("#open-workshop.primary", say("class.open"), confirm, { "data-asks": true }), plan)
      : [
        classButtons(classes, null),
        newClassForm(classes, "#open-workshop.primary", say(classes.length ? "class.new" : "class.open")),
        h("div.row", {}, loadButton(), plan),
        fileResults(page.fileResults),
      ],
  );
}

/**
 * @param {string[]} classes
 * @param {string} current
 */
export function classesDialog(classes, current) {
  return dialog("#classes", say("class.classes"), closeDialog,
    h("h2", {}, say("class.classes")),
    classButtons(classes, current),
    newClassForm(classes, "#new-class", say("class.new")),
    form("#rename-class-form.row", () => sendToWorkshop("rename_class", { name: page.fields["class-rename"] ?? current }),
      textField("class-rename", say("class.this_name"), current, { required: true }), h("button", {}, say("class.rename"))),
    h("div.row", {}, loadButton(), button("", say("close"), closeDialog)),
    fileResults(page.fileResults),
  );
}

/** @param {string} name */
export function eraseDialog(name) {
  const erase = () => [closeDialog(), sendToWorkshop("erase")];
  // The class is erased in a second step, since the page cannot know whether the browser has really stored the file.
  const save = async () => {
    if (sendToWorkshop("save_class") && (await nextMessage(["file", "error", "welcome"])).type === "file") page.class.savedBeforeErasing = true;
  };
  const { savedBeforeErasing } = page.class;
  return dialog("#erase", say("class.erase"), closeDialog,
    h("p.lead", {}, say("confirm.erase_class", { name })),
    h("p", { "aria-live": "polite" }, say(savedBeforeErasing ? "class.saved_first" : "class.save_first")),
    h("div.row.end", {},
      button("#refuse", say("cancel"), closeDialog),
      button("#agree", say(savedBeforeErasing ? "class.erase" : "class.erase_unsaved"), erase, { icon: "bin" }),
      !savedBeforeErasing && button("#save-first.primary", say("class.save"), () => void save().then(render), { icon: "save" })),
  );
}

on("class", (/** @type {import("../protocol.js").ClassView} */ { id, name }) => {
  if (String([id, name]) === page.class.shownClass) return;
  Object.assign(page.class, { shownClass: String([id, name]), opened: null, invitations: null });
  for (const field of ["class-name", "class-rename"]) delete page.fields[field];
  if (page.dialog === "classes" || page.dialog === "erase") closeDialog();
});
on("hello", () => {
  if (page.class.opensRoom) send("open_room");
  page.class.opensRoom = false;
});
