/** The terms of Bayes' rule at one point, as analysis/explanation.py gives them. */

import { unpack } from "../arrays.js";
import { explained } from "../maths/gaussian.js";
import { asFitted, columnOf, levelFactors, measuredIn, planeOf, projectOnFisher } from "./scenes.js";

/**
 * A row's values in their own units, without those that it lacks.
 * @param {import("./types.js").Fit} fit
 * @param {number} row
 * @returns {[string, number][]}
 */
export const valuesOfRow = ({ columns }, row) =>
  columns.flatMap(({ id, values }) =>
    Number.isNaN(unpack(values)[row - 1]) ? [] : [[id, unpack(values)[row - 1]]],
  );

/**
 * @param {import("./types.js").Fit} fit
 * @param {import("./types.js").Settings} settings
 * @returns {import("../types.js").Explanation | null}
 */
export function explanationOf(fit, settings) {
  const [{ views }, { row, point, spot }] = [fit, settings];
  const fisher =
    views && settings.view === "map" && planeOf(views, settings) === "fisher" ? views.fisher : null;
  const onPlane = !row && spot.length ? fisher : null;
  /** @type {Map<string, number>} */
  const given = new Map(
    row
      ? valuesOfRow(fit, row)
      : onPlane
        ? onPlane.axes.map(({ id }, i) => [id, spot[i]])
        : point.filter((/** @type {any[]} */ [id]) => columnOf(fit, id)),
  );
  const ids = onPlane ? [...given.keys()] : views ? measuredIn(views) : [];
  const values = onPlane ? spot : ids.map((id) => asFitted(columnOf(fit, id), given.get(id) ?? Number.NaN));
  const place = ids.flatMap((id, i) => (given.has(id) ? [[id, values[i]]] : []));
  const terms = explained((onPlane ?? fit).gaussians, values, fit.nearRadii);
  // A row that is not fitted may lack a logarithm.
  if (!terms || !given.size || terms.dimensions < place.length) return null;
  if (fisher && !onPlane && place.length === ids.length)
    place.push(...projectOnFisher(fisher, values).map((value, i) => [fisher.axes[i].id, value]));
  /** @type {[string, number[]][]} */
  const factors = (fit.scene.tables ?? []).flatMap((table) => {
    const logs = levelFactors(table, Number(given.get(table.id)));
    return logs ? [[table.id, logs]] : [];
  });
  const truth = row ? unpack(fit.truth)[row - 1] : -1;
  return {
    ...terms,
    measured: Object.fromEntries(given),
    place: Object.fromEntries(place),
    factors,
    logLikelihoods: terms.logDensities.map((density, k) =>
      factors.reduce((sum, [, logs]) => sum + logs[k], density),
    ),
    row,
    truth: truth < 0 ? null : truth,
  };
}
