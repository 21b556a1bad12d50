/** The fitted model as tables: the Gaussians, and the features' weights in Fisher's axes. */

import { classLabel, html, refill } from "../dom.js";
import { say, significant } from "../format.js";

/** @typedef {import("../types.js").Texts} Texts */
/** @typedef {string | HTMLElement} Content */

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

export class GaussianTables {
  element = html("div", { class: "bv" });

  /**
   * @param {object} fitted
   * @param {Texts} fitted.text
   * @param {import("../types.js").ClassStyle[]} fitted.classes
   * @param {number[]} fitted.counts
   * @param {string[]} fitted.titles Of all the measurements.
   * @param {import("../types.js").Gaussian[]} fitted.gaussians They may hold only the first measurements.
   * @param {boolean} fitted.shared Whether all classes have one covariance matrix.
   */
  update({ text, classes, counts, titles, gaussians, shared }) {
    /** @type {(key: string, fields?: Parameters<typeof say>[2]) => string} */
    const words = (key, fields) => say(text, `details.${key}`, fields);
    const shown = titles.slice(0, MOST_FEATURES);
    const header = ["", ...shown];
    const labels = classes.map((style, k) =>
      classLabel({ ...style, name: words("gaussian_of", { name: style.name, count: counts[k] }) }),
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
    const tables = shared
      ? [table(header, means(), words("means")), table(header, covariance(0), words("shared_covariance"))]
      : labels.map((label, k) => table(header, [mean(k, words("mean")), ...covariance(k)], label));
    const cut = words("first_features", { shown: shown.length, count: titles.length });
    refill(
      this.element,
      titles.length > shown.length && html("p", { class: "bv-note" }, cut),
      html("div", { class: "bv-flow" }, ...tables),
    );
  }
}

export class LoadingsTable {
  element = html("div", { class: "bv" });

  /** @param {{text: Texts, titles: string[], loadings: number[][]}} fisher */
  update({ text, titles, loadings }) {
    const strength = (/** @type {number} */ i) => Math.max(...loadings[i].map(Math.abs));
    const order = [...titles.keys()].sort((a, b) => strength(b) - strength(a)).slice(0, MOST_FEATURES);
    refill(
      this.element,
      html("h2", {}, text["details.loadings"]),
      html("p", { class: "bv-note" }, text["details.loadings_help"]),
      table(
        ["feature", "axis_x", "axis_y"].map((key) => text[`details.${key}`]),
        order.map((i) => [titles[i], loadings[i].map((weight) => Number(weight.toFixed(3)))]),
        "",
        3,
      ),
    );
  }
}
