/** The controls and notices that every view is built from. */

import { icon } from "./icons.js";
import { h } from "./patch.js";
import { focusOn, render } from "./render.js";
import { state } from "./state.js";
import { say, translated } from "./words.js";

/** @import { Child, Props } from "./patch.js" */

const SHORTEST_TOAST_MS = 4000;
const TOAST_MS_PER_LETTER = 70;

/**
 * Shows a passing message. A longer text stays on the screen longer.
 * @param {string} text
 */
export function showToast(text) {
  const { toast } = state.page;
  clearTimeout(toast.timer);
  toast.text = text;
  toast.timer = setTimeout(() => {
    toast.text = "";
    render();
  }, Math.max(SHORTEST_TOAST_MS, text.length * TOAST_MS_PER_LETTER));
  render();
}

/**
 * Returns a click handler that asks a question, and acts only if the answer is yes.
 * @param {string} text
 * @param {string} label the label of the button that agrees
 * @param {() => void} onYes
 */
export function afterAsking(text, label, onYes) {
  return () => void (state.page.question = { text, label, onYes });
}

/**
 * A button. If `refusal` is set, the button looks disabled, and a click shows that text instead of acting. The button is
 * never really disabled, so that it can explain itself and keeps the keyboard focus.
 * @param {string} selector the button's id and classes, such as "#begin.primary"
 * @param {Child} label
 * @param {(event: MouseEvent) => void} act
 * @param {Props & {icon?: import("./icons.js").IconName, refusal?: string | false | null}} props
 */
export function button(selector, label, act, { icon: name, refusal, ...props } = {}) {
  const onclick = refusal ? () => showToast(refusal) : act;
  const disabled = refusal === undefined ? {} : { "aria-disabled": Boolean(refusal) };
  return h(`button${selector}`, { type: "button", onclick, ...disabled, ...props }, name ? [icon(name), label && h("span", {}, label)] : label);
}

/**
 * A button that shows only an icon. Its label is its tooltip.
 * @param {string} selector
 * @param {import("./icons.js").IconName} name
 * @param {string} label
 * @param {() => void} act
 * @param {Props} props
 */
export function iconButton(selector, name, label, act, props = {}) {
  return button(`${selector}.round`, null, act, { icon: name, title: label, "aria-label": label, ...props });
}

/**
 * The buttons that step back and forward through the numbers from 0 to `last`.
 * @param {string} name the prefix of the buttons' ids
 * @param {number} step
 * @param {number} last
 * @param {(step: number) => void} show
 * @param {boolean} isMainAction
 */
export function stepper(name, step, last, show, isMainAction = false) {
  const common = { "data-repeats": "always" };
  return h("div.row", {},
    button(`#${name}-back`, say("past.back"), () => show(step - 1), { ...common, icon: "left", refusal: step <= 0 && say("refusal.at_start") }),
    button(`#${name}-next`, say("past.next"), () => show(step + 1), { ...common, icon: "right", class: [isMainAction && "primary"], refusal: step >= last && say("refusal.at_end") }),
  );
}

/**
 * A labelled text field, whose text is kept in `state.page.fields`.
 * @param {string} id
 * @param {string} label
 * @param {string} initial the text until somebody types
 * @param {Props} props
 */
export function textField(id, label, initial = "", props = {}) {
  const { fields } = state.page;
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) => (fields[id] = target.value);
  return h("label.field", {}, h("span", {}, label), h(`input#${id}`, { value: fields[id] ?? initial, oninput, maxlength: 40, autocomplete: "off", ...props }));
}

/**
 * A labelled list to choose from.
 * @param {string} id
 * @param {string} label
 * @param {{options: string[], value: string, nameOf: (option: string) => string, choose: (option: string) => void}} list
 * @param {Props} props
 */
export function selectField(id, label, { options, value, nameOf, choose }, props = {}) {
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => choose(target.value);
  const entries = [...new Set([...options, value])].map((option) => h("option", { key: option, value: option }, nameOf(option)));
  return h("label.field", {}, h("span", {}, label), h(`select#${id}`, { value, onchange, ...props }, entries));
}

/**
 * @param {string} selector
 * @param {() => void} submit
 * @param {Child[]} children
 */
export function form(selector, submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${selector}`, { onsubmit }, children);
}

/**
 * A button that opens the system's file chooser.
 * @param {string} id the id of the hidden file field
 * @param {string} label
 * @param {(files: File[]) => void} load
 */
export function fileButton(id, label, load) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    load([...(target.files ?? [])]);
    // Clear the field, or choosing the same file again would not fire a change event.
    target.value = "";
  };
  const open = (/** @type {MouseEvent} */ event) => /** @type {HTMLElement} */ (/** @type {Element} */ (event.currentTarget).nextSibling).click();
  return [button("", label, open, { icon: "load" }), h(`input#${id}`, { type: "file", multiple: true, hidden: true, onchange })];
}

/**
 * A collapsible section.
 * @param {string} id
 * @param {string} title
 * @param {Child} content
 * @param {boolean} startsOpen
 */
export function section(id, title, content, startsOpen = false) {
  const isOpen = state.page.sections[id] ?? startsOpen;
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    state.page.sections[id] = !isOpen;
  };
  return h(`details#${id}`, { open: isOpen }, h("summary", { onclick }, title), content);
}

/**
 * A modal dialog. The Escape key and a click beside it both call `close`.
 * @param {string} selector
 * @param {string} label
 * @param {() => void} close
 * @param {Child[]} children
 */
export function dialog(selector, label, close, ...children) {
  // A modal dialog covers the page's toasts, so it shows them itself.
  const { text } = state.page.toast;
  return h(`dialog${selector}`, { "aria-label": label, closedby: "any", onclose: close },
    h("div", {}, children), h("section.toasts", { role: "alert" }, text && h("p.toast", { key: text }, text)));
}

/** @param {import("./state.js").Question} question */
export function questionDialog({ text, label, onYes, otherwise }) {
  const answer = (/** @type {(() => void) | undefined} */ act) => () => {
    state.page.question = null;
    act?.();
  };
  // If both answers have consequences, closing the dialog is no answer, and it opens again.
  return dialog("#question", text, otherwise ? () => {} : answer(undefined),
    h("p.lead", {}, text),
    h("div.row.end", {}, button("#refuse", otherwise?.label ?? say("cancel"), answer(otherwise?.act)), button("#agree.primary", label, answer(onYes))),
  );
}

/**
 * Returns the attributes that let the arrow keys move the focus within a grid of buttons. Only one of the buttons is in
 * the Tab order.
 * @param {string} id the grid's id
 * @param {number} columns
 * @param {number} count the number of buttons
 * @param {number} initial the index of the button that is in the Tab order at first
 * @returns {(index: number) => Props}
 */
export function arrowKeys(id, columns, count, initial) {
  const { cursors } = state.page;
  const cursor = Math.min(cursors[id] ?? initial, count - 1);
  return (index) => ({
    tabindex: index === cursor ? 0 : -1,
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      const next = index + ({ ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key] ?? NaN);
      if (!(next >= 0 && next < count)) return;
      event.preventDefault();
      cursors[id] = next;
      focusOn(`#${id} [tabindex="0"]`);
    },
  });
}

/**
 * Shows the parts of a message that are between backticks as code.
 * @param {string | null} message
 */
export function withCode(message) {
  return message?.split("`").map((part, index) => (index % 2 === 1 ? h("code", {}, part) : part));
}

/**
 * A notice that states a problem and how to fix it.
 * @param {string} cause
 * @param {string} cure
 * @param {Child[]} more
 */
export function notice(cause, cure, ...more) {
  return h("div.alert", { key: cause }, icon("warning"), h("div", {}, h("b", {}, cause), h("span", {}, cure), more));
}

/**
 * A notice for a problem whose texts the host has sent in every language.
 * @param {import("./protocol.js").PageWords} words
 * @param {Child[]} buttons
 */
export function problemNotice({ cause, cure, detail }, ...buttons) {
  // A multi-line detail is a compiler error that points at a column of a source line, so it needs a monospace font.
  const isListing = translated(detail).includes("\n");
  return notice(translated(cause), translated(cure), h(isListing ? "pre" : "small", {}, translated(detail)), buttons);
}

/** The buttons that choose the page's language. */
export function languageButtons(/** @type {(tag: string) => void} */ choose) {
  return h("div.row.languages", {}, state.languages.map(({ tag, name }) =>
    button("", name, () => choose(tag), { lang: tag, "data-language": tag, "aria-pressed": tag === state.language })));
}

/**
 * The messages that float over the page.
 * @param {string | false} offline the message that says that Morpion does not answer, if that is so
 */
export function toasts(offline) {
  const { text } = state.page.toast;
  return h("div.toasts", { role: "alert" }, offline && h("p#offline.toast", {}, offline), text && h("p#refusal.toast", { key: text }, text));
}

export function logo() {
  const marks = [h("path.cross", { d: "M3 5l12 12M15 5L3 17" }), h("path.square", { d: "M21 5h12v12H21z" })];
  return h("h1", {}, h("svg.logo", { viewBox: "0 0 36 22", "aria-hidden": true }, marks), h("span", {}, "Morpion"));
}
