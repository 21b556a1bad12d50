/** Bayes' rule worked at one point: the table of terms, and the conclusions. */

import { bar, classLabel, html, table, tableRow } from "../dom.js";
import { fixed, fromLog, probability, say, short } from "../format.js";
import { evaluate } from "../maths/gaussian.js";
import { REJECTED } from "../maths/rule.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {import("../types.js").Explanation} Explanation */
/** @typedef {import("../maths/rule.js").Rule} Rule */

/** @type {(cost: number) => string} */
export const costText = (cost) => (cost > 0 ? fromLog(Math.log(cost)) : short(cost, 4));

/**
 * @param {Scene} scene
 * @param {Explanation} explanation
 * @param {Rule} rule
 */
export function termsTable(scene, { dimensions, distances, logLikelihoods }, rule) {
  const { text, classes } = scene;
  const { decision, products, evidence, posteriors } = rule.logTerms(logLikelihoods);
  const risks = rule.hasCosts && rule.expectedCosts(posteriors.map(Math.exp));
  const likeliest = Math.max(...logLikelihoods);
  const rows = classes.map((style, k) => {
    /** @type {(value: string, logShare: number) => HTMLElement} */
    const withBar = (value, logShare) => html("td", {}, value, bar(Math.exp(logShare), style.colour));
    const distance = distances[k] < 1e6 ? fixed(distances[k], 3) : fromLog(Math.log(distances[k]));
    const cells = [
      classLabel(style),
      dimensions ? distance : "–",
      fixed(logLikelihoods[k], 3),
      withBar(fromLog(logLikelihoods[k], scene.sandbox ? 6 : 4), logLikelihoods[k] - likeliest),
      withBar(fromLog(rule.logPriors[k]), rule.logPriors[k]),
      withBar(fromLog(products[k]), products[k] - Math.max(...products)),
      withBar(fromLog(posteriors[k], 6), posteriors[k]),
      ...(risks ? [costText(risks[k])] : []),
    ];
    return tableRow(cells, { class: k === decision && "bv-winner" });
  });
  if (rule.rejectCost !== null) {
    const cells = [text.legend_undecided, ...Array(6).fill(""), short(rule.rejectCost)];
    rows.push(tableRow(cells, { class: decision === REJECTED && "bv-winner" }));
  }
  const columns = ["class", "distance", "log_likelihood", "likelihood", "prior", "product", "posterior"];
  const header = [...columns, ...(risks ? ["risk"] : [])].map((name) => text[`term_${name}`]);
  // It starts with empty cells under the columns that a phone hides.
  const total = html("th", { scope: "row", colspan: 2 }, text.term_evidence);
  const footer = tableRow([html("td"), "", "", total, fromLog(evidence), "1"]);
  return table(header, rows, { look: "bv-terms", footer });
}

/**
 * Where there are categories: a line for each factor of the likelihood, and a column for each class.
 * @param {Scene} scene
 * @param {Explanation} explanation
 */
export function factorsTable({ text, classes, features, tables }, explanation) {
  const { measured, dimensions, logDensities, factors, logLikelihoods } = explanation;
  const known = new Map(factors);
  const lines = tables.map(({ id }) => {
    const { title: name, levels } = features.find((feature) => feature.id === id) ?? { title: id };
    const fields = { name, level: levels?.[measured[id]] ?? "" };
    const key = known.has(id)
      ? "factor_level"
      : Object.hasOwn(measured, id)
        ? "factor_unseen"
        : "factor_unmeasured";
    return { title: say(text, key, fields), logs: known.get(id) };
  });
  if (dimensions) lines.unshift({ title: text.factor_gaussian, logs: logDensities });
  /** @type {(title: string, logs: number[] | undefined, look?: string) => HTMLElement} */
  const row = (title, logs, look) =>
    tableRow(
      [
        html("th", { scope: "row", class: "bv-words" }, title),
        ...classes.map((_, k) => (logs ? fromLog(logs[k]) : "1")),
      ],
      { class: look },
    );
  const rows = lines.map(({ title, logs }, index) => row(index ? `× ${title}` : title, logs));
  rows.push(row(`= ${text.term_likelihood}`, logLikelihoods, "bv-winner"));
  return table([text.factor, ...classes.map(classLabel)], rows, { look: "bv-factors" });
}

/**
 * Why the point lies in another colour than that of its decision. Empty if it does not.
 * @param {Scene} scene
 * @param {Explanation} explanation
 * @param {Rule} rule
 */
export function otherColourSentence({ text, classes, picture }, { place, logLikelihoods }, rule) {
  if (!picture || picture.handles || picture.hide.includes("regions")) return "";
  const { decision } = rule.logTerms(logLikelihoods);
  const planesFirst = picture.panels.toSorted((a, b) => Number(a.y === null) - Number(b.y === null));
  for (const { x, y, gaussians } of planesFirst) {
    const axes = (y === null ? [x] : [x, y]).map((index) => picture.axes[index]);
    if (!axes.every(({ id }) => Object.hasOwn(place, id))) continue;
    const point = axes.map(({ id }) => place[id]);
    const drawn = rule.logTerms(gaussians.map((gaussian) => evaluate(gaussian, point).logLikelihood));
    if (drawn.decision === decision) continue;
    const isUndecided = drawn.decision === REJECTED;
    const k = isUndecided ? drawn.posteriors.indexOf(Math.max(...drawn.posteriors)) : drawn.decision;
    const view = picture.sliders ? "slice" : picture.kind === "fisher" ? "fisher" : "marginal";
    const why = rule.rejectCost === null ? "other_colour_undecided" : "other_colour_costly";
    return say(text, isUndecided ? why : "other_colour", {
      cost: short(Math.min(...rule.expectedCosts(drawn.posteriors.map(Math.exp))), 3),
      name: classes[k].name,
      posterior: probability(drawn.posteriors, k),
      where: say(text, `where_${view}`, { features: axes.map(({ title }) => title) }),
    });
  }
  return "";
}

/**
 * How far the winning class's prior must fall for the decision to flip.
 * @param {Scene} scene
 * @param {Explanation} explanation
 * @param {Rule} rule
 * @param {number[][]} ratios
 */
export function flipSentence({ text, classes }, { logLikelihoods }, rule, ratios) {
  const winner = rule.logTerms(logLikelihoods).decision;
  if (winner === REJECTED) return "";
  const { name } = classes[winner];
  const flip = rule.flip(logLikelihoods, winner, ratios[winner]);
  if (!flip) return say(text, "flip_never", { name });
  const priors = { now: fromLog(rule.logPriors[winner], 3), below: fromLog(flip.logPrior, 3) };
  return say(text, rule.rejects ? "flip_past_reject" : "flip", {
    name,
    other: classes[flip.to].name,
    ...priors,
  });
}
