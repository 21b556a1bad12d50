/** The fitted model as tables: the Gaussians, and the features' weights in Fisher's axes. */

import { classLabel, html, note, table } from "../dom.js";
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
function numbers(header, rows, caption, digits = 4) {
  const cells = rows.map(([title, values, look]) => [
    title,
    ...values.map((value) => html("td", { class: look }, significant(value, digits))),
  ]);
  return table(header, cells, { caption });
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
    ? [numbers(header, means(), words("means")), numbers(header, covariance(0), words("shared_covariance"))]
    : labels.map((label, k) => numbers(header, [mean(k, words("mean")), ...covariance(k)], label));
  const cut = words("first_features", { shown: shown.length, count: titles.length });
  const remark = titles.length > shown.length && note(cut);
  return html("div", {}, remark, html("div", { class: "bv-flow" }, ...tables));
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
    note(text["details.loadings_help"]),
    numbers(
      ["feature", "axis_x", "axis_y"].map((key) => text[`details.${key}`]),
      order.map((i) => [measured[i].shortTitle, loadings[i].map((weight) => Number(weight.toFixed(3)))]),
      "",
      3,
    ),
  );
}
