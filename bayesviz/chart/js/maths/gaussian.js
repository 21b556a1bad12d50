/** Evaluate Gaussians that the core has fitted. Nothing here fits. */

/**
 * The lower triangular L with L Lᵀ = Σ.
 * @param {number[][]} covariance
 */
export function cholesky(covariance) {
  const L = covariance.map((row) => row.map(() => 0));
  for (let i = 0; i < L.length; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = covariance[i][j];
      for (let k = 0; k < j; k++) rest -= L[i][k] * L[j][k];
      L[i][j] = i === j ? Math.sqrt(rest) : rest / L[j][j];
    }
  }
  return L;
}

/**
 * @param {import("../types.js").Gaussian} gaussian
 * @param {number[]} point
 * @param {number[][]} L For many points, pass the factor of the covariance, so that it is found only once.
 */
export function evaluate({ mean, covariance, logWeight }, point, L = cholesky(covariance)) {
  /** @type {number[]} */
  const white = [];
  for (const [i, row] of L.entries()) {
    white.push(white.reduce((rest, value, k) => rest - row[k] * value, point[i] - mean[i]) / row[i]);
  }
  const distance = Math.hypot(...white);
  const logDeterminant = L.reduce((sum, row, i) => sum + 2 * Math.log(row[i]), 0);
  const logLikelihood = logWeight - (L.length * Math.log(2 * Math.PI) + logDeterminant + distance ** 2) / 2;
  return { white, distance, logDeterminant, logLikelihood };
}

/**
 * @param {import("../types.js").Gaussian} gaussian
 * @param {number[]} keep
 * @returns {import("../types.js").Gaussian}
 */
export function marginal({ mean, covariance, logWeight }, keep) {
  return {
    mean: keep.map((i) => mean[i]),
    covariance: keep.map((i) => keep.map((j) => covariance[i][j])),
    logWeight,
  };
}

/**
 * The Gaussians' terms of an explanation. Null if the point lies too far away to have any.
 * @param {import("../types.js").Gaussian[]} gaussians
 * @param {number[]} values NaN where a feature was not measured.
 * @param {number[]} nearRadii For each number of dimensions, from 1.
 * @returns {import("../records.js").Densities | null}
 */
export function densitiesAt(gaussians, values, nearRadii) {
  const keep = [...values.keys()].filter((index) => !Number.isNaN(values[index]));
  const place = keep.map((index) => values[index]);
  const terms = gaussians.map((gaussian) => evaluate(marginal(gaussian, keep), place));
  if (!terms.every(({ logLikelihood }) => Number.isFinite(logLikelihood))) return null;
  return {
    dimensions: keep.length,
    distances: terms.map(({ distance }) => distance),
    logDeterminants: terms.map(({ logDeterminant }) => logDeterminant),
    logDensities: terms.map(({ logLikelihood }) => logLikelihood),
    far: terms.every(({ distance }) => distance > nearRadii[keep.length - 1]),
  };
}

/**
 * In a plane, the contour that holds a mass p lies at the distance √(-2 ln(1 - p)).
 * @param {number[]} masses
 * @param {number[]} sigmas If there are any, they stand in for the masses.
 */
export function contoursOf(masses, sigmas) {
  const rising = [...new Set(sigmas.length ? sigmas : masses)].sort((a, b) => a - b);
  return rising.map((value) =>
    sigmas.length
      ? { mass: null, radius: value }
      : { mass: value, radius: Math.sqrt(-2 * Math.log1p(-value)) },
  );
}

/**
 * The Gaussian of the kept features once the others have known values, weighted by the density of those.
 * @param {import("../types.js").Gaussian} gaussian
 * @param {number[]} keep
 * @param {number[]} given
 * @param {number[]} values
 * @returns {import("../types.js").Gaussian}
 */
export function conditional(gaussian, keep, given, values) {
  // With the given features first, Cholesky's factor holds what they explain, and then what is left.
  const { mean, covariance } = marginal(gaussian, [...given, ...keep]);
  const [L, known] = [cholesky(covariance), given.length];
  const { white, logLikelihood } = evaluate(marginal(gaussian, given), values);
  const rest = L.slice(known).map((row) => row.slice(known));
  return {
    mean: rest.map((_, i) => mean[known + i] + dot(white, L[known + i])),
    covariance: rest.map((row) => rest.map((other) => dot(row, other))),
    logWeight: logLikelihood,
  };
}

/** @type {(a: number[], b: number[]) => number} Over the length of the first. */
export const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
