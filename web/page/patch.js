/**
 * Describes the page as a tree of plain objects, and updates the DOM to match such a tree. An element that keeps its key
 * is changed in place and never replaced, so it keeps the keyboard focus, its scroll position and a click in progress.
 * Strings are always inserted as text, and never parsed as HTML.
 */

/**
 * An element's attributes. These names are special:
 * - `key` tells the element from its siblings. The default is its id, or else its selector and its position.
 * - `on…` is an event handler.
 * - `class` is a list of class names, in which false values are skipped.
 * - `style` is an object of CSS properties. The page's security policy forbids style attributes.
 * - `value` is the current value of a form field.
 * @typedef {Record<string, any>} Props
 * @typedef {{selector: string, props: Props, children: Child[]}} Tree
 * @typedef {Tree | string | number | false | null | undefined | ChildList} Child
 * @typedef {{length: number, [index: number]: Child}} ChildList
 * @typedef {{node: Element | Text, attributes: Props, style: Props, children: Map<string, Mounted>}} Mounted
 */

import { changeBetween } from "./text-change.js";

const SVG = "http://www.w3.org/2000/svg";

/**
 * Describes an element.
 * @param {string} selector the tag, with an optional id and classes, such as "button#begin.primary"
 * @param {Props} props
 * @param {Child[]} children
 * @returns {Tree}
 */
export function h(selector, props = {}, ...children) {
  return { selector, props, children };
}

/**
 * Lists the elements and texts in `children` by key. A skipped child keeps its position, so that showing it does not
 * change the keys of its siblings.
 * @param {Child[]} children
 * @param {string} path
 * @param {Map<string, Tree | string>} found
 */
function byKey(children, path = "", found = new Map()) {
  children.forEach((child, index) => {
    if (Array.isArray(child)) byKey(child, `${path}${index}.`, found);
    else if (typeof child === "number" || (typeof child === "string" && child)) found.set(path + index, String(child));
    else if (child) {
      const tree = /** @type {Tree} */ (child);
      found.set(`${tree.selector} ${tree.props.key ?? (tree.selector.includes("#") ? "" : path + index)}`, tree);
    }
  });
  return found;
}

/**
 * @param {Tree | string} tree
 * @param {Element} parent
 * @returns {Mounted}
 */
function create(tree, parent) {
  const empty = { attributes: {}, style: {}, children: new Map() };
  if (typeof tree === "string") return { node: new Text(), ...empty };
  const [tag] = tree.selector.split(/[#.]/);
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  return { node: isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag), ...empty };
}

/**
 * Calls `set` for each entry of `next` that differs from `before`, and with null for each entry that is gone.
 * @param {Props} before
 * @param {Props} next
 * @param {(name: string, value: any) => void} set
 */
function forEachChange(before, next, set) {
  for (const name in before) if (!(name in next)) set(name, null);
  for (const name in next) if (next[name] !== before[name]) set(name, next[name]);
}

/**
 * @param {Mounted} mounted
 * @param {Tree} tree
 * @param {() => void} afterEvent
 */
function patchElement(mounted, { selector, props, children }, afterEvent) {
  const element = /** @type {HTMLInputElement} */ (mounted.node);
  const { class: moreClasses = [], style = {}, value, ...attributes } = props;
  const [tagAndId, ...classes] = selector.split(".");
  delete attributes.key;
  attributes.id = tagAndId.split("#")[1];
  attributes.class = [...classes, ...moreClasses].filter(Boolean).join(" ") || null;
  forEachChange(mounted.attributes, attributes, (name, next) => {
    if (name.startsWith("on")) Reflect.set(element, name, next && ((/** @type {Event} */ event) => void [next(event), afterEvent()]));
    else if (next === null || next === undefined || (next === false && !name.startsWith("aria-"))) element.removeAttribute(name);
    else element.setAttribute(name, next);
  });
  forEachChange(mounted.style, style, (name, next) => element.style.setProperty(name, next));
  Object.assign(mounted, { attributes, style, children: patch(element, mounted.children, children, afterEvent) });
  // A list's value can only be set once its options exist.
  if (value !== undefined && element.value !== value) setValue(element, value);
}

/**
 * Changes only the part of a text area that differs, so that the caret stays where somebody is typing.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
function setValue(field, value) {
  if (field.tagName !== "TEXTAREA") return void (field.value = value);
  const { start, end, inserted } = changeBetween(field.value, value);
  field.setRangeText(inserted, start, end, "preserve");
}

/**
 * Makes the children of `parent` match `children`.
 * @param {Element} parent
 * @param {Map<string, Mounted>} before what the previous call returned for this parent
 * @param {Child[]} children
 * @param {() => void} afterEvent is called after each of the tree's event handlers
 */
export function patch(parent, before, children, afterEvent) {
  const trees = byKey(children);
  for (const [key, { node }] of before) if (!trees.has(key)) node.remove();
  /** @type {Map<string, Mounted>} */
  const after = new Map();
  let place = parent.firstChild;
  for (const [key, tree] of trees) {
    const mounted = before.get(key) ?? create(tree, parent);
    if (typeof tree !== "string") patchElement(mounted, tree, afterEvent);
    else if (mounted.node.nodeValue !== tree) mounted.node.nodeValue = tree;
    if (mounted.node === place) place = place.nextSibling;
    else parent.insertBefore(mounted.node, place);
    after.set(key, mounted);
  }
  return after;
}
