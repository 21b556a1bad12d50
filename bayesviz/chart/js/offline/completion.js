/** A file holds each part once, and leaves out what follows from a fit's Gaussians. This puts both back. */

import { pack, unpack } from "../arrays.js";
import { cholesky, evaluate } from "../maths/gaussian.js";
import { onFishersPlane } from "../scene/explanation.js";
import { asFitted, columnOf, levelFactors, measuredIn } from "../scene/fit.js";

/** @typedef {import("../records.js").FitRecord} Fit */

/**
 * Undoes `deduplicated_json` in export/course.py.
 * @param {string} json
 * @returns {import("../records.js").Contents}
 */
export function expandShared(json) {
  /** @type {any[]} */
  const parts = JSON.parse(json);
  /** @type {(value: any) => any} */
  const whole = (value) => {
    if (typeof value !== "object" || value === null) return value;
    if ("$" in value) return parts[value.$];
    for (const key of Object.keys(value)) value[key] = whole(value[key]);
    return value;
  };
  parts.forEach(whole);
  return parts.at(-1);
}

/** @type {(column: import("../records.js").Column, row: number) => number} Rows count from 1. */
export const cellOf = ({ values }, row) => (values ? unpack(values)[row - 1] : Number.NaN);

/** @type {WeakMap<Fit, Fit>} */
const known = new WeakMap();

/** @param {Fit} recorded */
export function completed(recorded) {
  if (!known.has(recorded)) known.set(recorded, complete(recorded));
  return /** @type {Fit} */ (known.get(recorded));
}

/**
 * @param {Fit} recorded Its columns have the values of all rows.
 * @returns {Fit}
 */
function complete(recorded) {
  const { columns, rows, model } = recorded;
  const [numbers, measured] = [Array.from(unpack(rows.numbers)), measuredIn(recorded)];
  const points = numbers.map((row) => measured.map((column) => asFitted(column, cellOf(column, row))));
  const factors = model.gaussians.map(({ covariance }) => cholesky(covariance));
  const training = numbers.flatMap((row, at) => {
    const ofLevels = model.tables.map((table) =>
      levelFactors(table, cellOf(columnOf(recorded, table.id), row)),
    );
    return model.gaussians.map((gaussian, k) =>
      ofLevels.reduce(
        (sum, logs) => sum + (logs?.[k] ?? 0),
        evaluate(gaussian, points[at], factors[k]).logLikelihood,
      ),
    );
  });
  const [drawn, { fisher }] = [numbers.slice(0, rows.drawn), rows];
  const places = fisher ? drawn.map((_, at) => onFishersPlane(fisher, points[at])) : [];
  return {
    ...recorded,
    columns: columns.map((column) => ({ ...column, values: pack(drawn.map((row) => cellOf(column, row))) })),
    rows: {
      ...rows,
      numbers: pack(drawn),
      fisher: fisher && { ...fisher, places: [0, 1].map((i) => pack(places.map((place) => place[i]))) },
    },
    model: { ...model, training: pack(training) },
  };
}
