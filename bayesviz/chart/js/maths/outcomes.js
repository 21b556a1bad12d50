/** How often a rule makes each decision for each class, repeated from evaluation/outcomes.py to follow a drag. */

import { cholesky, evaluate } from "./gaussian.js";
import { sum } from "./priors.js";
import { REJECTED } from "./rule.js";

/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {import("./rule.js").Rule} Rule */
/** @typedef {{at: number, before: number, after: number}} Threshold With the decisions on its two sides. */
/** @typedef {{logWeight: number, mean: number, deviation: number}} Bell A class along one line. */

const REACH = 7;
const GRID = [-6, -4, -3, -2, -1, 0, 1, 2, 3, 4, 6];
const CUTS = [-REACH, -4, -2, 0, 2, 4, REACH];
const [HALVINGS, DEEPEST] = [26, 16];
/** In standard deviations. */
const FARTHEST_THRESHOLD = 1000;

/**
 * The standard normal distribution function, by Marsaglia's series, to about 1e-15.
 * @param {number} z
 */
function normalCdf(z) {
  if (Math.abs(z) > 8) return Number(z > 0);
  let [sum, term] = [z, z];
  for (let n = 3; Math.abs(term) > 1e-17 * Math.abs(sum); n += 2) {
    term *= (z * z) / n;
    sum += term;
  }
  return 0.5 + (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

/**
 * The places where two classes are equally probable, and where their odds have a maximum or minimum.
 * @param {Bell[]} bells
 * @param {ArrayLike<number>} logPriors
 */
function crossings(bells, logPriors) {
  const places = [];
  for (const [i, p] of bells.entries()) {
    for (let j = 0; j < i; j++) {
      const q = bells[j];
      const [ratio, shift] = [p.deviation / q.deviation, (p.mean - q.mean) / q.deviation];
      const odds = p.logWeight + logPriors[i] - q.logWeight - logPriors[j] - Math.log(ratio);
      const [a, b, c] = [ratio ** 2 - 1, ratio * shift, shift ** 2 + 2 * odds];
      const root = -(b + (b < 0 ? -1 : 1) * Math.sqrt(Math.max(b * b - a * c, 0)));
      for (const t of [root / a, c / root, -b / a]) places.push(p.mean + p.deviation * t);
    }
  }
  return places;
}

/** @type {(bells: Bell[], steps: number[]) => number[]} So many standard deviations from each mean. */
const around = (bells, steps) =>
  bells.flatMap(({ mean, deviation }) => steps.map((z) => mean + z * deviation));

/**
 * Walks up a line, reports each place where the decision changes, and gives the last decision. Rejection is K.
 * @param {Bell[]} bells
 * @param {Rule} rule
 * @param {number[]} ends The least and the largest of them bound the line.
 * @param {(y: number, before: number, after: number) => void} change
 */
function walk(bells, rule, ends, change, halvings = HALVINGS) {
  const K = bells.length;
  const logs = new Float64Array(K);
  const heights = bells.map(({ logWeight, deviation }) => logWeight - Math.log(deviation));
  const decide = (/** @type {number} */ y) => {
    for (let k = 0; k < K; k++) logs[k] = heights[k] - ((y - bells[k].mean) / bells[k].deviation) ** 2 / 2;
    const decision = rule.decide(logs);
    return decision === REJECTED ? K : decision;
  };
  const plain = rule.isPlain;
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const probes = [...crossings(bells, rule.logPriors), ...(plain || K === 2 ? [] : around(bells, GRID))];
  const edges = Float64Array.from([low, high, ...probes.filter((y) => y > low && y < high)]).sort();
  let decision = decide(plain ? (edges[0] + edges[1]) / 2 : low);
  for (let i = 1; i < edges.length - Number(plain); i++) {
    const next = decide(plain ? (edges[i] + edges[i + 1]) / 2 : edges[i]);
    let inner = edges[i - 1];
    for (let turn = 0; decision !== next; turn++) {
      let outer = edges[i];
      for (let step = 0; !plain && step < halvings; step++) {
        const middle = (inner + outer) / 2;
        if (decide(middle) === decision) inner = middle;
        else outer = middle;
      }
      const met = plain || turn > K ? next : decide(outer);
      change(outer, decision, met);
      [inner, decision] = [outer, met];
    }
  }
  return decision;
}

/**
 * Each class's mass on one line, by decision: K rows of K + 1.
 * @param {Bell[]} bells
 * @param {Bell[]} believed The Gaussians that the rule uses.
 * @param {Rule} rule
 */
function masses(bells, believed, rule) {
  const K = bells.length;
  const found = new Float64Array(K * (K + 1));
  const last = walk(believed, rule, around(bells, [-REACH, REACH]), (y, before, after) => {
    for (const [k, { logWeight, mean, deviation }] of bells.entries()) {
      const below = Math.exp(logWeight) * normalCdf((y - mean) / deviation);
      found[k * (K + 1) + before] += below;
      found[k * (K + 1) + after] -= below;
    }
  });
  for (const [k, { logWeight }] of bells.entries()) found[k * (K + 1) + last] += Math.exp(logWeight);
  return found;
}

/**
 * The classes on the one line of one dimension, or where the plane is cut at x.
 * @param {Gaussian[]} gaussians
 * @returns {(x: number) => Bell[]}
 */
function lineSections(gaussians) {
  const factors = gaussians.map(({ covariance }) => cholesky(covariance));
  return (x) =>
    gaussians.map(({ mean }, k) => {
      const [[deviation], second] = factors[k];
      if (!second) return { logWeight: 0, mean: mean[0], deviation };
      const z = (x - mean[0]) / deviation;
      const logWeight = (-z * z) / 2 - Math.log(deviation * Math.sqrt(2 * Math.PI));
      return { logWeight, mean: mean[1] + second[0] * z, deviation: second[1] };
    });
}

/**
 * In one dimension: where the decision changes, rising.
 * @param {Gaussian[]} gaussians
 * @param {Rule} rule
 */
export function thresholds(gaussians, rule) {
  const bells = lineSections(gaussians)(0);
  /** @type {Threshold[]} */
  const found = [];
  const ends = around(bells, [-FARTHEST_THRESHOLD, FARTHEST_THRESHOLD]);
  const decision = (/** @type {number} */ k) => (k === bells.length ? REJECTED : k);
  walk(
    bells,
    rule,
    ends,
    (at, i, j) => found.push({ at, before: decision(i), after: decision(j) }),
    2 * HALVINGS,
  );
  return found;
}

/**
 * Cuts along x through every class, and through every place where two meet. See evaluation/outcomes.py.
 * @param {Gaussian[]} gaussians
 */
function panelEdges(gaussians) {
  const cuts = gaussians.flatMap(({ mean: m, covariance: A }, i) =>
    gaussians.slice(0, i + 1).flatMap(({ mean: n, covariance: B }) => {
      const [a, b, c] = [A[0][0] + B[0][0], A[0][1] + B[0][1], A[1][1] + B[1][1]];
      const gain = [c * A[0][0] - b * A[0][1], a * A[0][1] - b * A[0][0]].map(
        (value) => value / (a * c - b * b),
      );
      const centre = m[0] + gain[0] * (n[0] - m[0]) + gain[1] * (n[1] - m[1]);
      const deviation = Math.sqrt(2 * Math.abs(gain[0] * B[0][0] + gain[1] * B[0][1]));
      return CUTS.map((z) => [centre + z * deviation, deviation]);
    }),
  );
  const edges = [];
  for (const [x, deviation] of cuts.sort(([left], [right]) => left - right))
    if (!edges.length || x - edges[edges.length - 1] > deviation / 2) edges.push(x);
  return edges;
}

/**
 * P(decision | class): a row for each class, with rejection last.
 * @param {Gaussian[]} gaussians
 * @param {Rule} rule
 * @param {number} tolerance Of each panel of the integral across the lines.
 * @param {Gaussian[]} believed The Gaussians that the rule uses, such as those fitted to a sample.
 */
export function outcomes(gaussians, rule, tolerance = 1e-7, believed = gaussians) {
  const K = gaussians.length;
  const [real, deciding] = [gaussians, believed].map(lineSections);
  const total = new Float64Array(K * (K + 1));
  const cut = (/** @type {number} */ x) => masses(real(x), deciding(x), rule);
  /** @type {(from: number, to: number, ends: Float64Array[], depth: number) => void} Adaptive Simpson. */
  const add = (from, to, [a, c, e], depth) => {
    const [middle, sixth] = [(from + to) / 2, (to - from) / 6];
    const [b, d] = [cut((from + middle) / 2), cut((middle + to) / 2)];
    const fine = a.map((_, i) => (sixth / 2) * (a[i] + 4 * b[i] + 2 * c[i] + 4 * d[i] + e[i]));
    const gain = fine.map((value, i) => (value - sixth * (a[i] + 4 * c[i] + e[i])) / 15);
    if (depth < DEEPEST && gain.some((value) => Math.abs(value) > tolerance)) {
      add(from, middle, [a, b, c], depth + 1);
      add(middle, to, [c, d, e], depth + 1);
    } else for (const i of total.keys()) total[i] += fine[i] + gain[i];
  };
  if (gaussians[0].mean.length === 1) total.set(cut(0));
  else {
    const edges = panelEdges([...new Set([...gaussians, ...believed])]);
    const ends = edges.map(cut);
    for (let i = 1; i < edges.length; i++)
      add(edges[i - 1], edges[i], [ends[i - 1], cut((edges[i - 1] + edges[i]) / 2), ends[i]], 0);
  }
  return gaussians.map((_, k) =>
    Array.from(total.subarray(k * (K + 1), (k + 1) * (K + 1)), (share) => Math.min(Math.max(share, 0), 1)),
  );
}

/**
 * An upper bound on the Bayes error of two classes, as in evaluation/bayes_error.py.
 * @param {Gaussian[]} gaussians
 * @param {number[]} priors
 */
export function bhattacharyyaBound([first, second], priors) {
  const covariance = first.covariance.map((row, i) =>
    row.map((value, j) => (value + second.covariance[i][j]) / 2),
  );
  const [between, a, b] = [{ ...first, covariance }, first, second].map((each) =>
    evaluate(each, second.mean),
  );
  const unlike = (between.logDeterminant - (a.logDeterminant + b.logDeterminant) / 2) / 2;
  return Math.sqrt(priors[0] * priors[1]) * Math.exp(-(between.distance ** 2) / 8 - unlike);
}

/**
 * What those outcomes come to under a rule's priors and costs.
 * @param {number[][]} shares
 * @param {Rule} rule
 */
export function totals(shares, { priors, outcomeCosts }) {
  const overall = (/** @type {number[]} */ values) => sum(values.map((value, k) => priors[k] * value));
  const rates = shares.map((row, i) => sum(row.slice(0, -1).with(i, 0)));
  return {
    rates,
    error: overall(rates),
    risk: overall(shares.map((row, i) => sum(row.map((share, j) => share * outcomeCosts[i][j])))),
    rejected: overall(shares.map((row) => row[priors.length])),
  };
}
