/** The ROC curve of the likelihood-ratio test between two Gaussians. Repeated from evaluation/outcomes.py. */

import { outcomes } from "./outcomes.js";
import { Rule } from "./rule.js";

/** By the number of dimensions: an arc is not divided further once its triangle is this small. */
const SMALLEST_TRIANGLE = [0, 1e-8, 1e-5];

/**
 * The curve's slope is the threshold on the likelihood ratio. So a chord's slope gives the farthest point of its
 * arc, and the triangle that they make. A small arc is like a parabola's, whose area is 4/3 of that triangle.
 * @param {import("../types.js").Gaussian[]} gaussians
 * @returns {{points: number[][], area: number}} Each point is P(decide second | first), P(decide second | second).
 */
export function rocCurve(gaussians) {
  const points = [[0, 0]];
  /** @type {(from: number[], to: number[]) => number} Adds the arc's points, and gives its area over the chord. */
  const arc = (from, to) => {
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    let area = 0;
    if (dx > 0 && dy > 0) {
      const middle = outcomes(gaussians, new Rule([dy, dx])).map((row) => row[1]);
      const triangle = (dx * (middle[1] - from[1]) - dy * (middle[0] - from[0])) / 2;
      if (triangle > SMALLEST_TRIANGLE[gaussians[0].mean.length])
        return triangle + arc(from, middle) + arc(middle, to);
      if (triangle > 0) points.push(middle);
      area = (4 / 3) * triangle;
    }
    points.push(to);
    return area;
  };
  return { area: Math.min(0.5 + arc([0, 0], [1, 1]), 1), points };
}
