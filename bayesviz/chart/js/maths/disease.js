/** The simplest case of Bayes' rule: one illness, and one symptom that is present or absent. */

import { significant } from "../format.js";

/** @typedef {ReturnType<typeof diseaseOf>} Case */

/**
 * Its posterior is NaN if the records cannot be used.
 * @param {number[]} records The ill with the symptom and without, then the healthy.
 * @param {number} prevalence
 */
export function diseaseOf([illWith, illWithout, healthyWith, healthyWithout], prevalence) {
  // A power of ten with at least a hundred ill people in it, so that no count is a fraction of one.
  const population = 10 ** Math.ceil(Math.log10(100 / prevalence) - 1e-9);
  /** @type {(share: number, has: number, lacks: number) => {records: number, rate: number, has: number, lacks: number}} */
  const group = (share, has, lacks) => {
    const rate = has / (has + lacks);
    return {
      records: has + lacks,
      rate,
      has: population * share * rate,
      lacks: population * share * (1 - rate),
    };
  };
  const [ill, healthy] = [
    group(prevalence, illWith, illWithout),
    group(1 - prevalence, healthyWith, healthyWithout),
  ];
  return { prevalence, population, ill, healthy, posterior: ill.has / (ill.has + healthy.has) };
}

/** @param {number} people */
export const headCount = (people) =>
  people > 0 && people < 0.1
    ? significant(people, 2)
    : (people * (1 + 1e-12)).toLocaleString("en", { maximumFractionDigits: 1 });
