/**
 * Plain controls. As with Streamlit, a whole panel is asked for again after every change. An element stays for
 * as long as it is asked for under the same key, so it keeps its focus.
 */

import { same } from "../arrays.js";
import { arrange, assign, html, note, refill, setText } from "../dom.js";

/** @typedef {HTMLElement | false | undefined | null} Child */
/** @typedef {import("../types.js").Change} Change */
/** @typedef {[value: any, title: string]} Option */

/** @type {<T>(items: T[], item: T) => T[]} With the item taken out, or put in. */
export const toggled = (items, item) =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];

/** @type {(...lists: number[][]) => number[]} */
export const sortedUnion = (...lists) => [...new Set(lists.flat())].sort((a, b) => a - b);

/** The keys of the folds and menus that are open. They stay open when their panel is built anew. */
const opened = new Set();

export class Widgets {
  /** @type {Map<string, any>} The parts of the last drawing. */
  earlier = new Map();
  /** @type {Map<string, any>} The parts of this drawing. */
  kept = new Map();

  /**
   * @param {import("../types.js").Send} send
   * @param {() => void} redraw Called when a fold opens or closes.
   */
  constructor(send, redraw) {
    this.send = send;
    this.redraw = redraw;
  }

  /** Ends a drawing, and releases the parts that it did not ask for. */
  finish = () => {
    for (const [key, part] of this.earlier) if (!this.kept.has(key)) part.release?.();
    [this.earlier, this.kept] = [this.kept, new Map()];
  };

  /** @type {<T>(key: string, build: () => T) => T} */
  keep = (key, build) => {
    if (!this.kept.has(key)) this.kept.set(key, this.earlier.get(key) ?? build());
    return this.kept.get(key);
  };

  /** @type {(key: string, classes: string, children: Child[], tag?: string) => HTMLElement} */
  box = (key, classes, children, tag = "div") => {
    const element = this.keep(key, () => document.createElement(tag));
    arrange(assign(element, { class: classes }), children);
    return element;
  };

  /** @type {(text: string) => HTMLElement} */
  note = (text) => this.keep(`note ${text}`, () => note(text));

  /** @type {(key: string, title: string) => HTMLElement} */
  label = (key, title) => this.keep(`${key} ${title}`, () => html("span", { class: "bv-label" }, title));

  /** @type {(key: string, title: string, control: HTMLElement) => HTMLElement} */
  labelled = (key, title, control) => this.box(`${key} field`, "bv-field", [this.label(key, title), control]);

  /** @type {(key: string, title: string, action: Change | (() => void), attributes?: import("../dom.js").Attributes) => HTMLElement} */
  button = (key, title, action, attributes = {}) => {
    const element = this.keep(key, () => html("button", { type: "button" }));
    element.onclick = typeof action === "function" ? action : () => this.send(action);
    setText(element, title);
    return assign(element, { ...attributes, class: `bv-control ${attributes.class ?? ""}` });
  };

  /** @param {string} name */
  isOpen = (name) => opened.has(name);

  /** @type {(name: string, open: boolean) => void} */
  setOpen = (name, open) => {
    if (open === opened.has(name)) return;
    opened[open ? "add" : "delete"](name);
    this.redraw();
  };

  /** @type {(key: string, name: string, title: string) => HTMLElement} Opens a part of a narrow page. */
  opener = (key, name, title) =>
    this.button(key, title, () => this.setOpen(name, !opened.has(name)), {
      class: "bv-narrow-only",
      "aria-expanded": String(opened.has(name)),
    });

  /** @type {(key: string, title: string, content: () => Child[], classes?: string) => HTMLElement} */
  fold = (key, title, content, classes = "bv-folded") => {
    const summary = this.keep(`${key} summary`, () => html("summary"));
    setText(summary, title);
    const element = this.keep(key, () => html("details", { open: opened.has(key) }));
    element.ontoggle = () => this.setOpen(key, element.open);
    const inside = this.box(`${key} content`, "bv-stack", opened.has(key) ? content() : []);
    return this.box(key, classes, [summary, inside]);
  };

  /** @type {(key: string, title: string, content: () => Child[]) => HTMLElement} */
  menu = (key, title, content) => this.fold(key, title, content, "bv-menu");

  /**
   * @param {string} key
   * @param {string} title
   * @param {Option[]} options
   * @param {any} value
   * @param {(value: any) => Change} change
   */
  select = (key, title, options, value, change, { hasLabel = true, disabled = false } = {}) => {
    const element = this.keep(`${key} select`, () => html("select"));
    const titles = options.map(([, each]) => each);
    const present = Array.from(element.options, ({ textContent }) => textContent);
    if (!same(present, titles)) refill(element, ...titles.map((each) => html("option", {}, each)));
    element.selectedIndex = options.findIndex(([each]) => same(each, value));
    element.onchange = () => this.send(change(options[element.selectedIndex][0]));
    assign(element, { "aria-label": title, disabled });
    return this.box(key, "bv-field", [hasLabel && this.label(key, title), element], "label");
  };

  /** @type {(key: string, title: string, checked: boolean, change: (checked: boolean) => Change) => HTMLElement} */
  checkbox = (key, title, checked, change) => {
    const input = this.keep(`${key} input`, () => html("input", { type: "checkbox" }));
    Object.assign(input, { checked, onchange: () => this.send(change(input.checked)) });
    const words = this.keep(`${key} ${title}`, () => html("span", {}, title));
    return this.box(key, "bv-tick", [input, words], "label");
  };

  /**
   * A row of buttons, of which some are pressed.
   * @param {string} key
   * @param {string} title
   * @param {Option[]} options
   * @param {any[]} pressed
   * @param {(value: any) => Change} change
   */
  pills = (key, title, options, pressed, change, classes = "") => {
    const buttons = options.map(([value, words], index) =>
      this.button(`${key} ${index}`, words, () => this.send(change(value)), {
        "aria-pressed": String(pressed.includes(value)),
      }),
    );
    return assign(this.box(key, `bv-picks ${classes}`, buttons), { role: "group", "aria-label": title });
  };

  /** @type {(key: string, title: string, options: Option[], value: any, change: (value: any) => Change) => HTMLElement} */
  segments = (key, title, options, value, change) =>
    this.pills(
      key,
      title,
      options,
      [value],
      (chosen) => (chosen === value ? {} : change(chosen)),
      "bv-segments",
    );
}

/**
 * A component made of widgets.
 * @template Data
 */
export class WidgetPanel {
  element = html("div", { class: "bv bv-stack" });
  redraw = () => {};

  /**
   * @param {import("../types.js").Send} send
   * @param {(widgets: Widgets, data: Data, settings: Record<string, any>) => Child[]} draw
   */
  constructor(send, draw) {
    this.widgets = new Widgets(send, () => this.redraw());
    this.draw = draw;
  }

  /**
   * @param {Data} data
   * @param {Record<string, any>} settings
   */
  show(data, settings) {
    this.redraw = () => this.show(data, settings);
    arrange(this.element, this.draw(this.widgets, data, settings));
    this.widgets.finish();
  }

  dispose() {
    this.widgets.finish();
  }
}
