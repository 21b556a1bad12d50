/**
 * An exported file's plain controls. As with Streamlit, the whole page is asked for after every change, and an
 * element stays for as long as it is asked for under the same key, so it keeps its focus and its state.
 */

import { arrange } from "../controls/board.js";
import { assign, html, refill, setText } from "../dom.js";
import { link } from "../hosts/link.js";
import { mount } from "../hosts/mount.js";
import { same } from "./address.js";

/** @typedef {HTMLElement | false | undefined | null} Child */
/** @typedef {import("../types.js").Change} Change */
/** @typedef {[value: any, title: string]} Option */

/** @type {Map<string, any>[]} Those of the last drawing of the page, and of this one. */
let [earlier, kept] = [new Map(), new Map()];
/** The keys of the folds and panels that are open. */
const opened = new Set();

/** Draws the page again, though no setting has changed. */
export const redraw = () => link.send({});

/** Ends a drawing of the page, and lets go of what it did not ask for. */
export function sweep() {
  for (const [key, part] of earlier) if (!kept.has(key)) part.release?.();
  [earlier, kept] = [kept, new Map()];
}

/** @type {<T>(key: string, build: () => T) => T} */
export function keep(key, build) {
  if (!kept.has(key)) kept.set(key, earlier.get(key) ?? build());
  return kept.get(key);
}

/**
 * @param {string} key
 * @param {string} look Its classes. The dashboard's styles know some containers as st-key-NAME.
 * @param {Child[]} children
 */
export function box(key, look, children, tag = "div") {
  const element = keep(key, () => document.createElement(tag));
  arrange(
    assign(element, { class: look }),
    children.map((child) => child ?? false),
  );
  return element;
}

/**
 * One of the dashboard's own components.
 * @param {string} kind A widget of hosts/mount.js.
 * @param {string} key
 * @param {object} data
 */
export function component(kind, key, data) {
  /** @type {{parentElement: HTMLElement, release?: () => void}} */
  const part = keep(key, () => ({ parentElement: html("div", { hidden: kind === "clicker" }) }));
  part.release = mount({ data: { kind, ...data }, parentElement: part.parentElement, setTriggerValue() {} });
  return part.parentElement;
}

/** @type {(text: string) => HTMLElement} */
export const note = (text) => keep(`note ${text}`, () => html("p", { class: "bv-note" }, text));
/** @type {(text: string) => HTMLElement} */
export const warning = (text) =>
  keep(`warning ${text}`, () => html("p", { class: "bv-warning", role: "alert" }, text));
/** @type {(key: string, markup: string) => HTMLElement} Of HTML that figures/markup.py has made safe. */
export const sheet = (key, markup) =>
  keep(`${key} ${markup}`, () => Object.assign(html("div"), { innerHTML: markup }));

/**
 * @param {string} key
 * @param {string} title
 * @param {Change | (() => void)} action
 * @param {import("../dom.js").Attributes} attributes
 */
export function press(key, title, action, attributes = {}) {
  const element = keep(key, () => html("button", { type: "button" }));
  element.onclick = typeof action === "function" ? action : () => link.send(action);
  setText(element, title);
  return assign(element, { ...attributes, class: `bv-control ${attributes.class ?? ""}` });
}

/** @param {string} name */
export const isOpen = (name) => opened.has(name);

/** @type {(key: string, name: string, title: string) => HTMLElement} Opens and shuts a part of a narrow page. */
export function toggle(key, name, title) {
  const turn = () => {
    if (!opened.delete(name)) opened.add(name);
    redraw();
  };
  return press(key, title, turn, { class: "bv-narrow-only", "aria-expanded": String(isOpen(name)) });
}

/**
 * @param {string} key
 * @param {string} title
 * @param {() => Child[]} content Not asked for while it is shut.
 */
export function folded(key, title, content, look = "bv-folded") {
  const summary = keep(`${key} summary`, () => html("summary"));
  setText(summary, title);
  const element = /** @type {HTMLDetailsElement} */ (keep(key, () => html("details", { open: isOpen(key) })));
  element.ontoggle = () => {
    if (element.open === isOpen(key)) return;
    opened[element.open ? "add" : "delete"](key);
    redraw();
  };
  return box(key, look, [summary, box(`${key} content`, "bv-stack", isOpen(key) ? content() : [])]);
}

for (const kind of ["pointerdown", "keydown"]) {
  const shutMenus = (/** @type {any} */ { target, key }) => {
    for (const menu of document.querySelectorAll("details.bv-menu[open]"))
      if (key ? key === "Escape" : !menu.contains(target)) menu.removeAttribute("open");
    const outside = key ? key === "Escape" : !target.closest(".bv-sidebar, nav > [aria-expanded]");
    if (outside && opened.delete("sidebar")) redraw();
  };
  document.addEventListener(kind, shutMenus, { capture: true });
}

/**
 * @param {string} key
 * @param {string} title
 * @param {Option[]} options
 * @param {any} value
 * @param {(value: any) => Change} change
 */
export function select(key, title, options, value, change, { labelled = true, disabled = false } = {}) {
  const element = keep(`${key} select`, () => html("select"));
  const titles = options.map(([, each]) => each);
  if (
    !same(
      [...element.options].map(({ textContent }) => textContent),
      titles,
    )
  )
    refill(element, ...titles.map((each) => html("option", {}, each)));
  element.selectedIndex = options.findIndex(([each]) => same(each, value));
  element.onchange = () => link.send(change(options[element.selectedIndex][0]));
  assign(element, { "aria-label": title, disabled });
  return box(key, `bv-field st-key-${key}`, [labelled && label(key, title), element], "label");
}

/** @type {(key: string, title: string) => HTMLElement} */
export const label = (key, title) =>
  keep(`${key} ${title}`, () => html("span", { class: "bv-label" }, title));

/** @type {(key: string, title: string, checked: boolean, change: (checked: boolean) => Change) => HTMLElement} */
export function tick(key, title, checked, change) {
  const input = keep(`${key} input`, () => html("input", { type: "checkbox" }));
  Object.assign(input, { checked, onchange: () => link.send(change(input.checked)) });
  return box(key, "bv-tick", [input, keep(`${key} ${title}`, () => html("span", {}, title))], "label");
}

/**
 * A row of buttons, of which some are pressed.
 * @param {string} key
 * @param {string} title
 * @param {Option[]} options
 * @param {any[]} pressed
 * @param {(value: any) => Change} change
 */
export function picks(key, title, options, pressed, change, look = "") {
  const buttons = options.map(([value, words], index) =>
    press(`${key} ${index}`, words, () => link.send(change(value)), {
      "aria-pressed": String(pressed.includes(value)),
    }),
  );
  return assign(box(key, `bv-picks ${look}`, buttons), { role: "group", "aria-label": title });
}

/** @type {(key: string, title: string, options: Option[], value: any, change: (value: any) => Change) => HTMLElement} */
export const segments = (key, title, options, value, change) =>
  picks(key, title, options, [value], (chosen) => (chosen === value ? {} : change(chosen)), "bv-segments");

/** @type {(key: string, title: string, control: HTMLElement) => HTMLElement} */
export const titled = (key, title, control) => box(`${key} field`, "bv-field", [label(key, title), control]);

/** @type {<T>(items: T[], item: T) => T[]} */
export const toggled = (items, item) =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

/** @type {(...lists: number[][]) => number[]} */
export const rising = (...lists) => [...new Set(lists.flat())].sort((a, b) => a - b);
