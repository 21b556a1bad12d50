/** How priors are typed and written, so that they always sum to 1. */

import { halfUp } from "../format.js";

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} weights */
export function normalised(weights) {
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** Typed priors that come this close to 1 are a whole set, as three of 0.33 are. */
const ROUNDING = 0.011;

/**
 * The priors once one is typed, and the entries that are still pending.
 * Earlier entries keep their values, the latest first, as long as they leave room for the classes that must adjust.
 * @param {number[]} priors With the one that was just typed.
 * @param {number[]} typed The classes whose entries are pending, the latest first.
 * @param {number[]} ratios How the classes that adjust share the rest.
 * @returns {{values: number[], pending: number[]}}
 */
export function afterTyping(priors, typed, ratios) {
  // Rounded, so that 1 − 0.7 − 0.3 is 0.
  const restAfter = (/** @type {number[]} */ kept) =>
    Number((1 - sum(kept.map((k) => priors[k]))).toFixed(14));
  // Entries that sum to 1 leave nothing for the other classes. But they never wipe out another entry.
  const leavesRoom = (/** @type {number[]} */ kept) =>
    restAfter(kept) > 0 || (restAfter(kept) === 0 && typed.slice(kept.length).every((k) => priors[k] === 0));
  const kept = typed.slice(0, priors.length - 1);
  while (kept.length > 1 && !leavesRoom(kept)) kept.pop();
  const weights = ratios.map((ratio, k) => (kept.includes(k) ? 0 : ratio));
  const shares = normalised(sum(weights) > 0 ? weights : priors.map((_, k) => (kept.includes(k) ? 0 : 1)));
  const isWholeSet = typed.length === priors.length && Math.abs(restAfter(typed)) < ROUNDING;
  return {
    values: priors.map((prior, k) => (kept.includes(k) ? prior : restAfter(kept) * shares[k])),
    pending: isWholeSet ? [] : kept,
  };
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
