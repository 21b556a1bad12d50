/** The classes' log-likelihoods across one panel, in that panel's pixels. */

import { cholesky, evaluate } from "./gaussian.js";
import { REJECTED, TIE } from "./rule.js";

/** @typedef {import("./rule.js").Rule} Rule */
/** @typedef {import("../types.js").Frame} Frame */

/** @type {(frame: Frame, x: number) => number} */
export const pixelX = ({ xRange, width }, x) => ((x - xRange[0]) / (xRange[1] - xRange[0])) * width;
/** @type {(frame: Frame, y: number) => number} */
export const pixelY = ({ yRange, height }, y) => ((yRange[1] - y) / (yRange[1] - yRange[0])) * height;
/** @type {(frame: Frame, x: number, y: number) => number[]} */
export const dataAt = ({ xRange, yRange, width, height }, x, y) => [
  xRange[0] + (x / width) * (xRange[1] - xRange[0]),
  yRange[1] - (y / height) * (yRange[1] - yRange[0]),
];

export class Field {
  /**
   * @param {import("../types.js").Gaussian[]} gaussians In one dimension or two.
   * @param {Frame} frame
   */
  constructor(gaussians, frame) {
    const sx = frame.width / (frame.xRange[1] - frame.xRange[0]);
    const sy = frame.height / (frame.yRange[0] - frame.yRange[1]);
    this.frame = frame;
    /** Each log density is peak - (u² + v²) / 2, with u = a dx and v = b dx + c dy from the mean (x, y). */
    this.bells = gaussians.map((gaussian) => {
      const L = cholesky(gaussian.covariance);
      const flat = L.length === 2;
      const a = 1 / (L[0][0] * sx);
      return {
        x: pixelX(frame, gaussian.mean[0]),
        y: flat ? pixelY(frame, gaussian.mean[1]) : 0,
        a,
        b: flat ? (-a * L[1][0]) / L[1][1] : 0,
        c: flat ? 1 / (L[1][1] * sy) : 0,
        peak: evaluate(gaussian, gaussian.mean).logLikelihood,
      };
    });
    this.values = new Float64Array(gaussians.length);
    this.slopeX = new Float64Array(gaussians.length);
    this.slopeY = new Float64Array(gaussians.length);
    this.low = new Float64Array(gaussians.length);
    this.high = new Float64Array(gaussians.length);
  }

  /**
   * The log-likelihoods at a pixel. Overwritten by the next call.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    for (let k = 0; k < this.bells.length; k++) {
      const bell = this.bells[k];
      const u = bell.a * (x - bell.x);
      const v = bell.b * (x - bell.x) + bell.c * (y - bell.y);
      this.values[k] = bell.peak - (u * u + v * v) / 2;
      this.slopeX[k] = -u * bell.a - v * bell.b;
      this.slopeY[k] = -v * bell.c;
    }
    return this.values;
  }

  /**
   * True only if the decision is provably the same all over a box: its centre, and half its sides.
   * @param {Rule} rule
   * @param {number} x
   * @param {number} y
   * @param {number} hx
   * @param {number} hy
   */
  isUniform(rule, x, y, hx, hy) {
    const { bells, slopeX, slopeY, low, high } = this;
    const values = this.at(x, y);
    const top = rule.top(values);
    let t = 0;
    while (values[t] + rule.logPriors[t] < top) t++;
    const q = bells[t];
    // Each class's log odds against the top one is a quadratic, so its slope and curvature bound it.
    for (let k = 0; k < bells.length; k++) {
      const p = bells[k];
      const bend =
        Math.abs(p.a * p.a + p.b * p.b - (q.a * q.a + q.b * q.b)) * hx * hx +
        Math.abs(p.b * p.c - q.b * q.c) * 2 * hx * hy +
        Math.abs(p.c * p.c - q.c * q.c) * hy * hy;
      const swing = Math.abs(slopeX[k] - slopeX[t]) * hx + Math.abs(slopeY[k] - slopeY[t]) * hy + bend / 2;
      low[k] = values[k] + rule.logPriors[k] - top - swing;
      high[k] = values[k] + rule.logPriors[k] - top + swing;
    }
    return decisionHoldsFor(rule, rule.decide(values), t, low, high);
  }

  /**
   * A class's contour as an SVG path.
   * @param {number} k
   * @param {number} radius In Mahalanobis distance.
   */
  contour(k, radius) {
    const { x, y, a, b, c } = this.bells[k];
    const points = Array.from({ length: 120 }, (_, step) => {
      const dx = (radius * Math.cos((step * Math.PI) / 60)) / a;
      return point(x + dx, y + (radius * Math.sin((step * Math.PI) / 60) - b * dx) / c);
    });
    return `M${points.join("L")}Z`;
  }
}

/**
 * Whether a decision stands for all log odds between `low` and `high` against class t. Overwrites both.
 * @param {Rule} rule
 * @param {number} decision
 * @param {number} t
 * @param {Float64Array} low
 * @param {Float64Array} high
 */
function decisionHoldsFor({ outcomeCosts, reject, rejectCost, hasCosts, isPlain }, decision, t, low, high) {
  let staysTop = true;
  for (let k = 0; k < high.length; k++) staysTop &&= k < t ? high[k] < -2 * TIE : high[k] <= TIE / 2;
  if (isPlain) return staysTop;
  let [leastSum, mostSum] = [0, 0];
  for (let k = 0; k < low.length; k++) {
    low[k] = Math.exp(low[k]);
    high[k] = Math.exp(high[k]);
    leastSum += low[k];
    mostSum += high[k];
  }
  if (reject && decision === REJECTED)
    return high.every((most, k) => most / (most + leastSum - low[k]) < reject);
  if (1 / mostSum < reject) return false;
  if (!hasCosts) return staysTop;
  // Rejection with a cost is one more action, the last.
  const chosen = decision === REJECTED ? low.length : decision;
  for (let other = 0; other < low.length + Number(rejectCost !== null); other++) {
    let leastExtra = 0;
    for (let k = 0; k < low.length; k++) {
      const extra = outcomeCosts[k][other] - outcomeCosts[k][chosen];
      if (extra) leastExtra += extra * (extra > 0 ? low[k] : high[k]);
    }
    if (!(other < chosen ? leastExtra > 0 : leastExtra >= 0)) return false;
  }
  return true;
}

const FIFTIETHS = Array.from({ length: 50 }, (_, count) => String(count / 50).slice(1));

/**
 * To a fiftieth of a pixel. Whole numbers become text several times sooner than fractions do.
 * @param {number} pixels
 */
export function coordinate(pixels) {
  const count = Math.round(pixels * 50);
  return count >= 0 && count < 1e9 ? ((count / 50) | 0) + FIFTIETHS[count % 50] : String(count / 50);
}

/** @type {(x: number, y: number) => string} */
export const point = (x, y) => `${coordinate(x)},${coordinate(y)}`;
