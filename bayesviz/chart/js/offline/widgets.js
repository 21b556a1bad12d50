/** The widgets of an exported file's page, which is drawn again after every change. */

import { Widgets } from "../controls/widgets.js";
import { html } from "../dom.js";
import { link } from "../hosts/link.js";
import { mount } from "../hosts/mount.js";

export const page = new Widgets(link.send, () => link.send({}));
export const { box, button, checkbox, fold, keep, label, menu, note, opener, pills, segments, select } = page;

/**
 * One of the dashboard's own components.
 * @param {string} kind A widget of hosts/mount.js.
 * @param {string} key
 * @param {object} data
 */
export function component(kind, key, data) {
  /** @type {{parentElement: HTMLElement, release?: () => void}} */
  const part = keep(key, () => ({ parentElement: html("div") }));
  part.release = mount({ data: { kind, ...data }, parentElement: part.parentElement, setTriggerValue() {} });
  return part.parentElement;
}

/** @type {(text: string) => HTMLElement} */
export const warning = (text) =>
  keep(`warning ${text}`, () => html("p", { class: "bv-warning", role: "alert" }, text));

/** @type {(key: string, markup: string) => HTMLElement} Of HTML that Python has made safe. */
export const safeHtml = (key, markup) =>
  keep(`${key} ${markup}`, () => Object.assign(html("div"), { innerHTML: markup }));

// The sidebar of a narrow page closes on Escape, and on a tap beside it.
document.addEventListener("keydown", ({ key }) => key === "Escape" && page.setOpen("sidebar", false));
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.id === "page") page.setOpen("sidebar", false);
});
