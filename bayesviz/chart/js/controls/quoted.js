/** The numbers that a lesson's text argues from, as the board shows them. They follow the priors as it does. */

import { unpack } from "../arrays.js";
import { inOwnUnits, percent, probability, say, short } from "../format.js";
import { outcomes, thresholds, totals } from "../maths/outcomes.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {import("../maths/rule.js").Rule} Rule */

/**
 * For each class, what to write on the picture.
 * @param {import("../draw/panel.js").Drawing} drawing
 * @param {Rule} rule
 */
export function quotedOfClasses({ scene, picture }, rule) {
  const { text, quoted } = scene;
  const [{ gaussians }, { axes }] = [picture.panels[0], picture];
  const isOwn = ["whole", "marginal", "line"].includes(picture.kind) && !picture.sliders;
  if (!quoted || !isOwn || axes.some(({ log }) => log)) return [];
  const written = (/** @type {number[]} */ values) => {
    const each = values.map((value, i) => short(inOwnUnits(axes[i], value))).join(", ");
    return values.length > 1 ? `(${each})` : each;
  };
  const drawsGaussians = !picture.hide.includes("contours");
  return gaussians.map(({ mean, covariance }, k) => {
    const deviations = mean.map((_, i) => Math.sqrt(covariance[i][i]));
    const correlation = covariance[0][1] / (deviations[0] * deviations[1]);
    const values = {
      mean: drawsGaussians && written(mean),
      deviation: drawsGaussians && written(deviations),
      correlation: drawsGaussians && axes.length === 2 && correlation.toFixed(2),
      beyond: axes.length === 1 && quoted.includes("beyond") && rowsBeyond(scene, picture, rule, k),
    };
    const parts = Object.entries(values).flatMap(([name, value]) =>
      value && quoted.includes(name) ? say(text, `quoted_${name}`, { value }) : [],
    );
    return parts.join(text["list.separator"]);
  });
}

/**
 * How many of a class's rows lie above the one threshold. Empty unless there is one, and all rows are drawn.
 * @param {Scene} scene
 * @param {import("../types.js").Picture} picture
 * @param {Rule} rule
 * @param {number} k
 */
function rowsBeyond({ rows }, { axes: [axis], panels }, rule, k) {
  const [values, truth] = [Array.from(unpack(axis.values)), unpack(rows.truth)];
  const inView = thresholds(panels[0].gaussians, rule).filter((x) => x > axis.range[0] && x < axis.range[1]);
  if (inView.length !== 1 || values.length < rows.total) return "";
  const own = values.filter((_, row) => truth[row] === k);
  return `${own.filter((value) => value > inView[0]).length}/${own.length}`;
}

/**
 * The size of the shaded error, for its entry in the legend.
 * @param {import("../draw/panel.js").Drawing} drawing
 * @param {Rule} rule
 */
export function quotedError({ scene, picture }, rule) {
  if (!scene.quoted?.includes("bayes_error") || picture.kind !== "line" || picture.sliders) return "";
  return percent(totals(outcomes(picture.panels[0].gaussians, rule), rule).error);
}

/**
 * Lines for the answer to "Why this class?".
 * @param {Scene} scene
 * @param {import("../types.js").Explanation} explanation
 * @param {Rule} rule
 */
export function quotedOfPoint({ text, classes, costs, rows, quoted }, { logLikelihoods, row }, rule) {
  /** @type {(key: string, value: (k: number) => string) => string} */
  const line = (key, value) =>
    say(text, key, { values: classes.map(({ name }, k) => `${name} ${value(k)}`) });
  const lines = [];
  if (costs && quoted?.includes("risk")) {
    const risks = rule.expectedCosts(rule.logTerms(logLikelihoods).posteriors.map(Math.exp), costs);
    lines.push(line("quoted_risk", (k) => risks[k].toFixed(2)));
  }
  const place = quoted?.includes("held_out_posterior")
    ? Array.from(unpack(rows.numbers)).indexOf(row ?? 0)
    : -1;
  if (rows.heldOut && place >= 0) {
    const { posteriors } = rule.logTerms(unpack(rows.heldOut), place * classes.length);
    lines.push(line("quoted_held_out", (k) => probability(posteriors, k)));
  }
  return lines;
}

/**
 * How many rows of each class are wrong when they are held out.
 * @param {Scene} scene
 * @param {Rule} rule
 */
export function quotedErrors({ text, classes, rows, quoted }, rule) {
  if (!rows.heldOut || !quoted?.includes("held_out_confusion")) return "";
  const [decisions, truth] = [rule.decideAll(unpack(rows.heldOut)), unpack(rows.truth)];
  const wrong = (/** @type {number} */ k) =>
    decisions.filter((decision, row) => truth[row] === k && decision >= 0 && decision !== k).length;
  return say(text, "quoted_errors", { values: classes.map(({ name }, k) => `${name} ${wrong(k)}`) });
}
