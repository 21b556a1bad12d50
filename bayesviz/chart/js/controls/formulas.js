/** Bayes' rule at one point, with the numbers filled in. A calculator gives each line's printed result. */

import { html } from "../dom.js";
import { fromLog, short } from "../format.js";
import { sum } from "../maths/priors.js";
import { costText } from "./derivation.js";

const [FEWEST_DIGITS, MOST_DIGITS] = [4, 14];

/** @type {(logarithm: number, digits: number) => number} The logarithm of the number as it is printed. */
function asPrinted(logarithm, digits) {
  const power = Math.floor(logarithm / Math.LN10) * Math.LN10;
  return logarithm === -Infinity
    ? logarithm
    : power + Math.log(Number(short(Math.exp(logarithm - power), digits)));
}

/**
 * A line's numbers, with the fewest digits that still give its printed result.
 * @param {number[]} logarithms Of the numbers that go in.
 * @param {(logarithms: number[]) => string} result
 */
function enough(logarithms, result) {
  let digits = FEWEST_DIGITS;
  const rounded = () => logarithms.map((each) => asPrinted(each, digits));
  while (digits < MOST_DIGITS && result(rounded()) !== result(logarithms)) digits++;
  return { numbers: logarithms.map((each) => fromLog(each, digits, digits)), result: result(logarithms) };
}

/** @type {(top: string, bottom: string) => HTMLElement} */
const over = (top, bottom) =>
  html(
    "span",
    { class: "bv-fraction" },
    html("span", {}, top),
    html("span", { "aria-label": `/ ${bottom}` }, bottom),
  );

/** @type {(...parts: (string | HTMLElement)[]) => HTMLElement} */
const line = (...parts) =>
  html("div", { class: "bv-formula" }, ...parts.map((part) => html("span", {}, part)));

/** @type {(terms: string[]) => string[]} */
const added = (terms) => terms.map((term, i) => `${i ? "+" : "="} ${term}`);

/**
 * @param {string} name
 * @param {import("../types.js").Explanation} explanation
 * @param {number} k
 */
function likelihoodLine(name, { dimensions: d, distances, logDeterminants, factors }, k) {
  const given = [Math.log(distances[k]), logDeterminants[k], ...factors.map(([, logs]) => logs[k])];
  const { numbers, result } = enough(given, ([distance, determinant, ...levels]) =>
    fromLog(sum(levels) - (Math.exp(2 * distance) + d * Math.log(2 * Math.PI) + determinant) / 2),
  );
  const [distance, determinant, ...levels] = numbers;
  const power = d === 1 ? "2π" : `(2π)${String(d).replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])}`;
  const squared = distance.includes(" ") ? `(${distance})²` : `${distance}²`;
  const density = d ? [over(`exp(−${squared} / 2)`, `√(${power} × ${determinant})`)] : [];
  const times = levels.map((level, index) => (index || d ? `× ${level}` : level));
  return line(`p(x | ${name}) =`, ...density, ...times, `= ${result}`);
}

/**
 * The general formulas, then each with the numbers put in.
 * @param {import("../types.js").Scene} scene
 * @param {import("../types.js").Explanation} explanation
 * @param {import("../maths/rule.js").Rule} rule
 */
export function formulas({ text, classes }, explanation, rule) {
  const { dimensions, factors, logLikelihoods } = explanation;
  const { products, evidence, posteriors } = rule.logTerms(logLikelihoods);
  const total = enough(products, (logs) =>
    fromLog(evidence + Math.log(sum(logs.map((each) => Math.exp(each - evidence))))),
  );
  const posteriorLines = classes.map(({ name }, k) => {
    const { numbers, result } = enough([logLikelihoods[k], rule.logPriors[k], evidence], ([a, b, c]) =>
      fromLog(a + b - c, 6),
    );
    return line(`P(${name} | x) =`, over(`${numbers[0]} × ${numbers[1]}`, numbers[2]), `= ${result}`);
  });
  const riskLine = (/** @type {import("../types.js").ClassStyle} */ { name }, /** @type {number} */ j) => {
    const { numbers, result } = enough(posteriors, (logs) =>
      costText(rule.expectedCosts(logs.map(Math.exp))[j]),
    );
    const terms = numbers.map((posterior, i) => `${short(rule.outcomeCosts[i][j])} × ${posterior}`);
    return line(`R(${name} | x)`, ...added(terms), `= ${result}`);
  };
  const kind = dimensions ? (factors.length ? "mixed" : "likelihood") : "levels";
  const general = [over("exp(−D² / 2)", "√((2π)ᵈ |Σ|)"), factors.length ? text.formula_times_levels : ","];
  return [
    html("h3", {}, text[`formula_${kind}`]),
    dimensions > 0 && line("p(x | k) =", ...general, "D² = (x − μ)ᵀ Σ⁻¹ (x − μ)"),
    ...classes.map(({ name }, k) => likelihoodLine(name, explanation, k)),
    html("h3", {}, text.formula_evidence),
    line("p(x)", ...added(total.numbers), `= ${total.result}`),
    html("h3", {}, text.formula_posterior),
    line("P(k | x) =", over("p(x | k) P(k)", "p(x)")),
    ...posteriorLines,
    ...(rule.hasCosts ? [html("h3", {}, text.formula_risk), ...classes.map(riskLine)] : []),
  ];
}
