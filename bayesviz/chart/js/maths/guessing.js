/** Compare a classifier with the best guess that looks at no feature. Repeated from evaluation/guessing.py. */

import { sum } from "./priors.js";
import { TIE } from "./rule.js";

const Z_95 = 1.959963984540054;

/**
 * @param {import("./rule.js").Rule} rule It leaves no row undecided.
 * @param {number[][]} confusion
 * @param {number} effect The design effect of the rows' groups.
 * @returns {{decision: number, risk: number, classifierRisk: number, doubt: string | null}}
 */
export function againstGuessing(rule, confusion, effect) {
  const { priors, outcomeCosts: costs } = rule;
  const decision = rule.decide(priors.map(() => 0));
  const risk = sum(priors.map((prior, i) => prior * costs[i][decision]));
  let [classifierRisk, variance] = [0, 0];
  for (const [i, row] of confusion.entries()) {
    const count = sum(row);
    const mean = sum(row.map((each, j) => each * costs[i][j])) / count;
    const spread = sum(row.map((each, j) => each * (costs[i][j] - mean) ** 2)) / count;
    classifierRisk += priors[i] * mean;
    variance += (priors[i] ** 2 * spread) / count;
  }
  const [gain, tie] = [risk - classifierRisk, TIE * Math.abs(risk)];
  const margin = Z_95 * Math.sqrt(effect * variance);
  const doubts = { worse: gain < -tie, no_better: gain <= tie, not_clearly_better: gain <= tie + margin };
  return {
    decision,
    risk,
    classifierRisk,
    doubt: Object.entries(doubts).find(([, holds]) => holds)?.[0] ?? null,
  };
}
