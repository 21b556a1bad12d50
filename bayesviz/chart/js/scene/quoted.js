/** The numbers that a lesson's text argues from, as the board shows them. They follow the priors as it does. */

import { unpack } from "../arrays.js";
import { inOwnUnits, percent, probability, say, sentences, short } from "../format.js";
import { evaluate } from "../maths/gaussian.js";
import { outcomes, thresholds, totals } from "../maths/outcomes.js";
import { sum } from "../maths/priors.js";
import { REJECTED, Rule } from "../maths/rule.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {{scene: Scene, picture: import("../types.js").Picture}} Drawn */

/**
 * For each class, what to write on the picture.
 * @param {Drawn} drawn
 * @param {{rule: Rule, place: Record<string, number> | undefined}} state
 */
export function quotedOfClasses({ scene, picture }, { rule, place }) {
  const { text, quoted } = scene;
  const [{ gaussians }, { axes }] = [picture.panels[0], picture];
  const isOwn = ["whole", "marginal", "line"].includes(picture.kind) && !picture.sliders;
  if (!quoted || !isOwn || axes.some(({ log }) => log)) return [];
  const written = (/** @type {number[]} */ values) => {
    const each = values.map((value, i) => short(inOwnUnits(axes[i], value))).join(", ");
    return values.length > 1 ? `(${each})` : each;
  };
  const drawsGaussians = !picture.hide.includes("contours");
  const at = axes.length === 1 ? place?.[axes[0].id] : undefined;
  return gaussians.map((gaussian, k) => {
    const { mean, covariance } = gaussian;
    const [likelihood, prior] = [
      at !== undefined && Math.exp(evaluate(gaussian, [at]).logLikelihood),
      rule.priors[k],
    ];
    const deviations = mean.map((_, i) => Math.sqrt(covariance[i][i]));
    const correlation = covariance[0][1] / (deviations[0] * deviations[1]);
    const values = {
      mean: drawsGaussians && written(mean),
      deviation: drawsGaussians && written(deviations),
      correlation: drawsGaussians && axes.length === 2 && correlation.toFixed(2),
      likelihood: likelihood && !quoted.includes("product") && short(likelihood, 4),
      product: likelihood && `${short(likelihood, 4)} × ${short(prior, 3)} = ${short(likelihood * prior, 3)}`,
      beyond: axes.length === 1 && quoted.includes("beyond") && rowsBeyond(scene, picture, rule, k),
    };
    const parts = Object.entries(values).flatMap(([name, value]) =>
      value && quoted.includes(name) ? [text[`quoted_${name}`], value].filter(Boolean).join(" ") : [],
    );
    return parts.join("\u2002");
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
  const inView = thresholds(panels[0].gaussians, rule).filter(
    ({ at }) => at > axis.range[0] && at < axis.range[1],
  );
  if (inView.length !== 1 || values.length < rows.total) return "";
  const own = values.filter((_, row) => truth[row] === k);
  return `${own.filter((value) => value > inView[0].at).length}/${own.length}`;
}

/**
 * The size of the shaded error, for its entry in the legend.
 * @param {Drawn} drawn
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
export function quotedOfPoint({ text, classes, rows, quoted }, { logLikelihoods, row }, rule) {
  /** @type {(key: string, value: (k: number) => string) => string} */
  const line = (key, value) =>
    say(text, key, { values: classes.map(({ name }, k) => `${name} ${value(k)}`) });
  const lines = [];
  if (rule.hasCosts && quoted?.includes("risk")) {
    const risks = rule.expectedCosts(rule.logTerms(logLikelihoods).posteriors.map(Math.exp));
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
 * Lines for the scores: each class's held-out errors, and the held-out accuracy weighted by the priors.
 * @param {Scene} scene
 * @param {Rule} rule
 */
export function quotedOfScores(scene, rule) {
  const { text, classes, rows, quoted } = scene;
  if (!rows.heldOut || !quoted) return "";
  const [heldOut, truth] = [unpack(rows.heldOut), unpack(rows.truth)];
  /** @type {(deciding: Rule) => Int8Array[]} For each class, the decisions on its rows. */
  const byClass = (deciding) => {
    const decisions = deciding.decideAll(heldOut);
    return classes.map((_, k) => decisions.filter((_, row) => truth[row] === k));
  };
  const weighted = (/** @type {Rule} */ deciding) =>
    percent(
      sum(
        byClass(deciding).map(
          (own, k) => (rule.priors[k] * own.filter((each) => each === k).length) / own.length,
        ),
      ),
    );
  const errors = () =>
    byClass(rule).map(
      (own, k) => `${classes[k].name} ${own.filter((each) => each !== k && each !== REJECTED).length}`,
    );
  return sentences(text, [
    quoted.includes("held_out_confusion") && say(text, "quoted_errors", { values: errors() }),
    quoted.includes("held_out_weighted") &&
      say(text, "quoted_weighted", {
        now: weighted(rule),
        usual: weighted(new Rule(scene.frequencies, scene)),
      }),
  ]);
}
