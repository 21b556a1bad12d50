/** The point that is being explained: the terms of Bayes' rule there, and the changes that choose it. */

import { densitiesAt, dot } from "../maths/gaussian.js";
import { asFitted, FISHER_AXES, levelFactors, measuredIn } from "./fit.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {import("../types.js").Explanation} Explanation */

/**
 * The change that explains one thing and forgets the last.
 * @param {import("../types.js").Change} target
 */
export const explaining = (target = {}) => ({ row: null, point: null, spot: null, ...target });

/** @type {(scene: Scene, row: number) => import("../types.js").Change} A slice moves to pass through the row. */
export const explainingRow = ({ picture }, row) =>
  explaining({ row, ...(picture?.sliders && { slice: "row" }) });

/** @type {(scene: Scene) => boolean} Whether a click between the points explains. In Pairs it opens the map. */
export const explainsSpots = ({ view, locked }) =>
  view === "map" || (view === "pairs" && locked.includes("view"));

/**
 * A row's place on Fisher's plane.
 * @param {import("../records.js").FisherRecord} fisher
 * @param {number[]} values As they are fitted.
 */
export function onFishersPlane({ weights, origin }, values) {
  const centred = values.map((value, i) => value - origin[i]);
  return weights.map((axis) => dot(axis, centred));
}

/**
 * A point on the picture's own axes: in the sandbox, or on Fisher's plane.
 * @param {Scene} scene
 * @param {import("../types.js").Gaussian[]} gaussians
 * @param {unknown[]} coordinates One that is no number was not measured.
 * @returns {Explanation | null}
 */
export function explainSpot({ picture, nearRadii }, gaussians, coordinates) {
  const ids = picture?.axes.map(({ id }) => id) ?? [];
  const values = ids.map((_, i) => (typeof coordinates[i] === "number" ? coordinates[i] : Number.NaN));
  const densities = densitiesAt(gaussians, values, nearRadii);
  if (!densities?.dimensions) return null;
  const place = Object.fromEntries(
    ids.flatMap((id, i) => (Number.isNaN(values[i]) ? [] : [[id, values[i]]])),
  );
  const logLikelihoods = densities.logDensities;
  return {
    ...densities,
    measured: place,
    place,
    factors: [],
    logLikelihoods,
    row: null,
    truth: null,
    id: null,
  };
}

/**
 * The row, the clicked spot or the typed point. Null if there is none, or it lies too far away to have a density.
 * @param {Scene} scene
 * @param {import("../types.js").Result} result
 * @returns {Explanation | null}
 */
export function explanationOf(scene, { settings: { row, point, spot }, row: explainedRow, densities }) {
  const { fit, picture, features, tables } = scene;
  if (!fit) return null;
  const fisher = picture?.kind === "fisher" ? fit.rows.fisher : null;
  if (fisher && !row && spot.length) return explainSpot(scene, fit.model.onFisher ?? [], spot);
  /** @type {Map<string, number>} */
  const given = new Map(explainedRow ? Object.entries(explainedRow.values) : point);
  const measured = features.flatMap(({ id }) => (given.has(id) ? [[id, given.get(id)]] : []));
  const columns = measuredIn(fit);
  const values = columns.map((column) => asFitted(column, given.get(column.id) ?? Number.NaN));
  const terms = fit.model.isCut ? densities : densitiesAt(fit.model.gaussians, values, scene.nearRadii);
  if (!terms || !measured.length) return null;
  const place = columns.flatMap(({ id }, i) => (given.has(id) ? [[id, values[i]]] : []));
  if (fisher && place.length === columns.length)
    place.push(...onFishersPlane(fisher, values).map((value, i) => [FISHER_AXES[i], value]));
  /** @type {[string, number[]][]} */
  const factors = tables.flatMap((table) => {
    const logs = levelFactors(table, Number(given.get(table.id)));
    return logs ? [[table.id, logs]] : [];
  });
  return {
    ...terms,
    measured: Object.fromEntries(measured),
    place: Object.fromEntries(place),
    factors,
    logLikelihoods: terms.logDensities.map((own, k) => factors.reduce((sum, [, logs]) => sum + logs[k], own)),
    row,
    truth: explainedRow?.truth ?? null,
    id: explainedRow?.id ?? null,
  };
}
