/** The sandbox's sample and what is fitted to it, in one and two dimensions. See core/covariance.py. */

import { cholesky, dot, evaluate } from "./gaussian.js";
import { sum } from "./priors.js";
import { standardNormals } from "./random.js";

/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {{number: number, k: number, place: number[]}} Point */
/** @typedef {{count: number, mean: number[], matrix: number[][]}} Scatter */

/** As in core/checks/fit.py. */
const [ROUNDING, SINGULAR] = [4 * Number.EPSILON, 1e-10];

/** @type {(sample: number | number[]) => number} The setting is the whole size, or each class's. */
export const sampleSize = (sample) => sum([sample].flat());

/**
 * Each drawn point's class. The classes take turns, and one that is complete drops out.
 * @param {number | number[]} sample
 * @param {number} K
 */
function turnsOf(sample, K) {
  if (!Array.isArray(sample)) return Array.from({ length: sample }, (_, index) => index % K);
  const rounds = Array.from({ length: Math.max(...sample) }, (_, round) => round);
  return rounds.flatMap((round) => [...sample.keys()].filter((k) => sample[k] > round));
}

/**
 * The same points as analysis/sandbox.py draws.
 * @param {Gaussian[]} gaussians
 * @param {Settings} settings
 * @returns {Point[]}
 */
export function sampleOf(gaussians, { sample, draw, added, removed }) {
  const [K, d] = [gaussians.length, gaussians[0].mean.length];
  const streams = gaussians.map((_, k) => standardNormals([draw, k]));
  const thinnest = Math.sqrt(
    Math.min(...gaussians.flatMap(({ covariance }) => covariance.map((row, i) => row[i]))),
  );
  const scale = 10 ** Math.max(4, 2 - Math.floor(Math.log10(thinnest) + 1e-9));
  const drawn = turnsOf(sample, K).map((k) => {
    const [L, z] = [cholesky(gaussians[k].covariance), gaussians[k].mean.map(streams[k])];
    return {
      k,
      place: gaussians[k].mean.map((mean, i) => Math.round((mean + dot(L[i], z)) * scale) / scale),
    };
  });
  const byHand = added.map((/** @type {number[]} */ [k, ...place]) => ({
    k: k - 1,
    place: place.slice(0, d),
  }));
  return [...drawn, ...byHand]
    .map((point, index) => ({ ...point, number: index + 1 }))
    .filter(({ k, number }) => k < K && (number > drawn.length || !removed.includes(number)));
}

/**
 * @param {Point[]} points
 * @returns {Scatter}
 */
function scatterOf(points) {
  const first = points[0]?.place ?? [];
  const shifted = first.map((origin, i) => points.map(({ place }) => place[i] - origin));
  const centre = shifted.map((column) => column.reduce((sum, value) => sum + value) / points.length);
  const centred = shifted.map((column, i) => column.map((value) => value - centre[i]));
  return {
    count: points.length,
    mean: first.map((origin, i) => origin + centre[i]),
    matrix: centred.map((a) => centred.map((b) => dot(a, b))),
  };
}

/**
 * @param {Scatter[]} scatters
 * @param {Settings} recipe
 * @returns {Gaussian[] | null} Null if a class has no points or no width.
 */
function gaussiansOf(scatters, { covariance: shape, pooling, ddof, shrinkage }) {
  if (scatters.some(({ count }) => !count)) return null;
  const total = scatters.reduce((sum, { count }) => sum + count, 0);
  /** @type {(i: number, j: number) => number} */
  const pooled = (i, j) =>
    scatters.reduce((sum, { matrix }) => sum + matrix[i][j], 0) / Math.max(total - scatters.length * ddof, 1);
  const gaussians = scatters.map(({ count, mean, matrix }) => {
    const mixed = matrix.map((row, i) =>
      row.map(
        (own, j) =>
          (1 - shrinkage) * (((1 - pooling) * own) / Math.max(count - ddof, 1) + pooling * pooled(i, j)) +
          (i === j ? shrinkage * pooled(i, i) : 0),
      ),
    );
    const round = mixed.reduce((sum, row, i) => sum + row[i], 0) / mixed.length;
    const covariance = mixed.map((row, i) =>
      row.map((value, j) => (shape === "full" ? value : i !== j ? 0 : shape === "diagonal" ? value : round)),
    );
    return { mean, covariance, logWeight: 0 };
  });
  return gaussians.every(isNonSingular) ? gaussians : null;
}

/** @param {Gaussian} gaussian */
function isNonSingular({ mean, covariance }) {
  const deviations = covariance.map((row, i) => Math.sqrt(row[i]));
  const correlation = mean.length === 2 ? covariance[0][1] / deviations[0] / deviations[1] : 0;
  return (
    deviations.every((deviation, i) => deviation > ROUNDING * Math.abs(mean[i])) &&
    1 - Math.abs(correlation) >= SINGULAR
  );
}

/**
 * The fitted Gaussians, and each point's log-likelihoods: in training, and by a refit without it.
 * @param {Point[]} points
 * @param {number} classes
 * @param {Settings} recipe
 */
export function fitOf(points, classes, recipe) {
  const members = Array.from({ length: classes }, (_, k) => points.filter((point) => point.k === k));
  const scatters = members.map(scatterOf);
  const gaussians = gaussiansOf(scatters, recipe);
  if (!gaussians) return null;
  /** @type {(fitted: Gaussian[], point: Point) => number[]} */
  const under = (fitted, { place }) => fitted.map((gaussian) => evaluate(gaussian, place).logLikelihood);
  const refits = points.map((point) =>
    gaussiansOf(
      scatters.with(point.k, scatterOf(members[point.k].filter((other) => other !== point))),
      recipe,
    ),
  );
  return {
    gaussians,
    training: points.flatMap((point) => under(gaussians, point)),
    heldOut: refits.includes(null) ? null : points.flatMap((point, i) => under(refits[i] ?? [], point)),
  };
}
