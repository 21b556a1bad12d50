/** Boundaries as equations. geometry/boundary.py has the formulas. */

import { cholesky, dot, evaluate } from "./gaussian.js";

/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {{quadratic: number[][], linear: number[], constant: number, near: number[]}} Boundary xᵀ A x + bᵀ x + c */

const NEGLIGIBLE = 1e-9;

/** @type {(value: number, scale: number) => number} */
const unlessRounding = (value, scale) => (Math.abs(value) < NEGLIGIBLE * scale ? 0 : value);
/** @type {(matrix: number[][], vector: number[]) => number[]} */
const times = (matrix, vector) => matrix.map((row) => dot(row, vector));
/** @type {(matrix: number[][]) => number[][]} */
const transposed = (matrix) => matrix.map((_, j) => matrix.map((row) => row[j]));
/** @type {(first: Gaussian, second: Gaussian) => number[]} */
const offset = (first, second) => first.mean.map((value, i) => value - second.mean[i]);
/** @type {(gaussian: Gaussian, at?: number[]) => number} With its weight. */
const logDensity = (gaussian, at = gaussian.mean) => evaluate(gaussian, at).logLikelihood;

/** @param {Gaussian} gaussian The inverse of its Cholesky factor. */
function whitener(gaussian) {
  const centred = { ...gaussian, mean: gaussian.mean.map(() => 0) };
  return transposed(centred.mean.map((_, i) => evaluate(centred, centred.mean.with(i, 1)).white));
}

/** @param {Gaussian} gaussian */
function precision(gaussian) {
  const columns = transposed(whitener(gaussian));
  return columns.map((column) => times(columns, column));
}

/**
 * The log odds of the first class against the second, whose weights hold their log priors.
 * @param {Gaussian} first
 * @param {Gaussian} second
 * @returns {Boundary}
 */
export function boundary(first, second) {
  const [p, q, near] = [precision(first), precision(second), first.mean];
  const scale = near.map((_, i) => Math.sqrt(p[i][i] + q[i][i]));
  const quadratic = p.map((row, i) =>
    row.map((value, j) => unlessRounding((q[i][j] - value) / 2, scale[i] * scale[j])),
  );
  const [slope, bend] = [times(q, offset(first, second)), times(quadratic, near)];
  const height = logDensity(first) - logDensity(second, near);
  const linear = slope.map((value, i) => unlessRounding(value - 2 * bend[i], scale[i]));
  return {
    quadratic,
    linear,
    constant: unlessRounding(height - dot(slope, near) + dot(near, bend), 1),
    near,
  };
}

/**
 * g(x) = ln p(x | k) + the log weight, less the term -d ln(2π) / 2 that all classes share (DHS 2.6).
 * @param {Gaussian} gaussian
 * @returns {Boundary}
 */
export function discriminant(gaussian) {
  const { mean, logWeight } = gaussian;
  const whole = precision(gaussian);
  const scale = mean.map((_, i) => Math.sqrt(whole[i][i]));
  const p = whole.map((row, i) => row.map((value, j) => unlessRounding(value, scale[i] * scale[j])));
  const linear = times(p, mean);
  return {
    quadratic: p.map((row) => row.map((value) => -value / 2)),
    linear: linear.map((value, i) => unlessRounding(value, scale[i])),
    constant: unlessRounding(
      logWeight - (evaluate(gaussian, mean).logDeterminant + dot(linear, mean)) / 2,
      1,
    ),
    near: mean,
  };
}

/**
 * The kind of curve between two classes in a plane, as a key of the catalogue's `conic`.
 * @param {Gaussian} first
 * @param {Gaussian} second
 */
export function conicName(first, second) {
  const white = whitener(second);
  const [top, bottom] = white.map((row) => times(transposed(cholesky(first.covariance)), row));
  const [across, both, up] = [dot(top, top), dot(top, bottom), dot(bottom, bottom)];
  const widest = Math.sqrt((across + up) / 2 + Math.hypot((across - up) / 2, both));
  const angle = Math.atan2(2 * both, across - up) / 2;
  const [u, v] = times(white, offset(first, second));
  const axes = [
    { s: widest, t: u * Math.cos(angle) + v * Math.sin(angle) },
    { s: (top[0] * bottom[1]) / widest, t: v * Math.cos(angle) - u * Math.sin(angle) },
  ];
  const curved = axes.filter(({ s }) => Math.abs(s - 1) > NEGLIGIBLE);
  if (axes.some((axis) => !curved.includes(axis) && Math.abs(axis.t) > NEGLIGIBLE))
    return curved.length ? "parabola" : "line";
  const rest = curved.reduce(
    (sum, { s, t }) => sum - (t / (s - 1)) * (t / (s + 1)),
    2 * (logDensity(first) - logDensity(second)),
  );
  if (curved.some(({ s }) => s > 1) && curved.some(({ s }) => s < 1))
    return Math.abs(rest) > NEGLIGIBLE ? "hyperbola" : "crossing_lines";
  if (!curved.length || rest * Math.sign(curved[0].s - 1) > -NEGLIGIBLE) return "nowhere";
  if (curved.length === 1) return "parallel_lines";
  const [[a, b], [, c]] = boundary(first, second).quadratic;
  return b === 0 && Math.abs(a - c) < NEGLIGIBLE * Math.abs(a) ? "circle" : "ellipse";
}

/**
 * Weights for the priors that have the same effect as the costs. Null if there are none.
 * @param {import("./rule.js").Rule} rule
 */
export function lossWeights({ priors, costs }) {
  if (!costs) return priors.map(() => 1);
  const extra = costs.map((row, i) => row.toSpliced(i, 1).map((cost) => cost - row[i]));
  return extra.every((row) => row.every((cost) => cost > 0 && cost === row[0]))
    ? extra.map(([cost]) => cost)
    : null;
}
