/**
 * A sandbox Gaussian in its two forms, as the address has them.
 *
 * A normal is μ and σ², or μ₁, μ₂, Σ₁₁, Σ₁₂ and Σ₂₂.
 * A shape is μ and σ, or μ₁, μ₂, two standard deviations, and the first one's angle in degrees.
 */

/**
 * The same as analysis/sandbox.py does.
 * @param {number[]} shape
 */
export function normalOf(shape) {
  if (shape.length === 2) return [shape[0], shape[1] ** 2];
  const [x, y, first, second, angle] = shape;
  const [cos, sin] = [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
  const both = angle % 90 === 0 ? 0 : cos * sin * (first ** 2 - second ** 2);
  return [x, y, (cos * first) ** 2 + (sin * second) ** 2, both, (sin * first) ** 2 + (cos * second) ** 2];
}

/**
 * The first axis is the one nearer to the horizontal.
 * @param {number[]} normal
 */
export function shapeOf(normal) {
  if (normal.length === 2) return [normal[0], Math.sqrt(normal[1])];
  const [x, y, across, both, up] = normal;
  const larger = (across + up) / 2 + Math.hypot((across - up) / 2, both);
  const [wide, narrow] = [larger, (across * up - both * both) / larger].map(Math.sqrt);
  const angle = (90 * Math.atan2(2 * both, across - up)) / Math.PI;
  return Math.abs(angle) <= 45
    ? [x, y, wide, narrow, angle]
    : [x, y, narrow, wide, angle - 90 * Math.sign(angle)];
}

/**
 * @param {number[]} normal
 * @returns {import("../types.js").Gaussian}
 */
export function gaussianOf(normal) {
  if (normal.length === 2) return { mean: [normal[0]], covariance: [[normal[1]]], logWeight: 0 };
  const [x, y, across, both, up] = normal;
  const covariance = [
    [across, both],
    [both, up],
  ];
  return { mean: [x, y], covariance, logWeight: 0 };
}

/**
 * Without the last digits that a conversion leaves behind. The means are as they were typed or dragged.
 * @param {number[]} normal
 */
export const tidy = (normal) =>
  normal.map((value, i) => (2 * i + 1 < normal.length ? value : Number(value.toPrecision(8))));

/**
 * The same as settings.py asks of `normals`.
 * @param {number[]} normal
 * @param {{variances: number[], correlation: number}} limits
 */
export function isUsable(normal, { variances: [least, most], correlation }) {
  const variances = normal.length === 2 ? [normal[1]] : [normal[2], normal[4]];
  if (!variances.every((variance) => variance >= least && variance <= most)) return false;
  return normal.length === 2 || Math.abs(normal[3]) <= correlation * Math.sqrt(normal[2] * normal[4]);
}
