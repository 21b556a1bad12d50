/** How priors are typed and written, so that they always sum to 1. */

import { halfUp } from "../format.js";

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} weights */
export function normalised(weights) {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/**
 * The priors once one is typed. Those typed before keep their values as far as there is room, the latest first.
 * The rest goes to the classes that were never typed, or else to the one that was typed longest ago.
 * @param {number[]} priors With the one that was just typed.
 * @param {number[]} typed The classes that were typed, the latest first.
 * @param {number[]} ratios How the classes that were never typed share the rest.
 */
export function afterTyping(priors, typed, ratios) {
  const kept = typed.slice(0, priors.length - 1);
  const result = priors.map(() => 0);
  let rest = 1;
  for (const k of kept) {
    result[k] = Math.min(priors[k], rest);
    rest = Number((rest - result[k]).toFixed(14)); // so that 1 − 0.7 − 0.3 is 0
  }
  const others = [...priors.keys()].filter((k) => !kept.includes(k));
  const weights = others.map((k) => ratios[k]);
  const shares = normalised(sum(weights) > 0 ? weights : weights.map(() => 1));
  for (const [index, k] of others.entries()) result[k] = rest * shares[index];
  return result;
}

/**
 * The priors as their boxes show them: to three decimals that add up to 1.
 * @param {number[]} priors
 */
export function writtenPriors(priors) {
  const nearest = priors.map((prior) => Math.round(1000 * halfUp(prior)));
  const excess = sum(nearest) - 1000;
  // Equal priors must look equal, so three of them are 0.333 each.
  const areEqual = priors.every((prior) => Math.abs(prior - priors[0]) < 1e-9);
  if (areEqual) return priors.map((prior) => (excess > 0 ? `1/${priors.length}` : halfUp(prior).toFixed(3)));
  const haveFourDecimals = priors.every((prior) => Math.abs(1e4 * prior - Math.round(1e4 * prior)) < 1e-5);
  // Those that rounding moved the most go the other way.
  const moved = (/** @type {number} */ k) => Math.sign(excess) * (nearest[k] - 1000 * priors[k]);
  const extremes = priors.map((prior, k) => writtenExtreme(prior, sum(priors.with(k, 0))));
  const adjustable = [...priors.keys()].filter((k) => extremes[k] === null);
  const adjusted = adjustable.sort((a, b) => moved(b) - moved(a)).slice(0, Math.abs(excess));
  return priors.map((prior, k) => {
    if (extremes[k] !== null) return extremes[k];
    if (excess && haveFourDecimals) return prior.toFixed(4).replace(/0$/, "");
    return ((nearest[k] - (adjusted.includes(k) ? Math.sign(excess) : 0)) / 1000).toFixed(3);
  });
}

/**
 * A prior near 0 or 1, with as many decimals as it takes to tell it from those. Null for any other.
 * @param {number} prior
 * @param {number} rest The sum of the others.
 */
function writtenExtreme(prior, rest) {
  const smaller = Math.min(prior, rest);
  if (smaller > 0.0095) return null;
  if (smaller === 0) return String(Math.round(prior));
  if (prior < 1e-7) return prior.toExponential(1);
  return halfUp(prior)
    .toFixed(Math.min(8, 2 - Math.floor(Math.log10(smaller))))
    .replace(/(\.\d{3,}?)0+$/, "$1");
}
