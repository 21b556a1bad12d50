/** The fitted model as tables: the Gaussians, and the features' weights in Fisher's axes. */

import { classLabel, html } from "../dom.js";
import { say, significant } from "../format.js";
import { measuredIn } from "../scene/fit.js";

/** @typedef {import("../records.js").FitRecord} Fit */
/** @typedef {string | HTMLElement} Content */

/** Even a record that is cut has this many. */
const MOST_FEATURES = 30;

/**
 * @param {string[]} header
 * @param {[Content, number[], string?][]} rows Each has a heading, its numbers, and perhaps their look.
 * @param {Content} [caption]
 */
function table(header, rows, caption, digits = 4) {
  const head = header.map((title) => (title ? html("th", { scope: "col" }, title) : html("td")));
  const body = rows.map(([title, values, look]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, title),
      ...values.map((value) => html("td", { class: look }, significant(value, digits))),
    ),
  );
  const whole = html(
    "table",
    { class: "bv-table" },
    caption ? html("caption", {}, caption) : null,
    html("thead", {}, html("tr", {}, ...head)),
    html("tbody", {}, ...body),
  );
  return html("div", { class: "bv-scroll", tabindex: 0 }, whole);
}

/** @param {Fit} fit */
export function gaussianTables(fit) {
  const [{ text, classes }, { gaussians, isPooled }] = [fit.table, fit.model];
  /** @type {(key: string, fields?: Parameters<typeof say>[2]) => string} */
  const words = (key, fields) => say(text, `details.${key}`, fields);
  const titles = measuredIn(fit).map(({ shortTitle }) => shortTitle);
  const shown = titles.slice(0, MOST_FEATURES);
  const header = ["", ...shown];
  const labels = classes.map((style, k) =>
    classLabel({ ...style, name: words("gaussian_of", { name: style.name, count: fit.rows.counts[k] }) }),
  );
  /** @type {(k: number, title: Content) => [Content, number[], string]} */
  const mean = (k, title) => [title, gaussians[k].mean.slice(0, shown.length), "bv-strong"];
  /** @type {(k: number) => [Content, number[]][]} */
  const covariance = (k) =>
    shown.map((feature, i) => [
      words("covariance", { feature }),
      gaussians[k].covariance[i].slice(0, shown.length),
    ]);
  const means = () => labels.map((label, k) => mean(k, label));
  const tables = isPooled
    ? [table(header, means(), words("means")), table(header, covariance(0), words("shared_covariance"))]
    : labels.map((label, k) => table(header, [mean(k, words("mean")), ...covariance(k)], label));
  const cut = words("first_features", { shown: shown.length, count: titles.length });
  const note = titles.length > shown.length && html("p", { class: "bv-note" }, cut);
  return html("div", {}, note, html("div", { class: "bv-flow" }, ...tables));
}

/** @param {Fit} fit */
export function loadingsTable(fit) {
  const [{ text }, measured, loadings] = [fit.table, measuredIn(fit), fit.rows.fisher?.loadings ?? []];
  const strength = (/** @type {number} */ i) => Math.max(...loadings[i].map(Math.abs));
  const order = [...loadings.keys()].sort((a, b) => strength(b) - strength(a)).slice(0, MOST_FEATURES);
  return html(
    "div",
    {},
    html("h2", {}, text["details.loadings"]),
    html("p", { class: "bv-note" }, text["details.loadings_help"]),
    table(
      ["feature", "axis_x", "axis_y"].map((key) => text[`details.${key}`]),
      order.map((i) => [measured[i].shortTitle, loadings[i].map((weight) => Number(weight.toFixed(3)))]),
      "",
      3,
    ),
  );
}
