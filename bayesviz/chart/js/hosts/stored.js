/** Scenes and explanations put together from an exported file's stored fits. Nothing here fits. */

import { pack, unpack } from "../arrays.js";
import { explained, marginal } from "../maths/gaussian.js";

/**
 * What export/recording.py writes.
 * @typedef {object} Fit
 * @property {string} [problem] If it is there, nothing else is.
 * @property {number[]} frequencies
 * @property {import("../types.js").Gaussian[]} gaussians
 * @property {import("../types.js").Rows} rows
 * @property {string | null} holdoutProblem
 * @property {import("../types.js").Holdout} holdout
 * @property {import("../types.js").LevelTable[]} tables
 * @property {import("../types.js").Caption | null} caption If it is there, there is no picture.
 * @property {string[]} measured The features of the Gaussians.
 * @property {{range: number[], decimals: number}[]} scales
 * @property {string[]} axes
 * @property {string[]} pairs
 * @property {Record<string, import("../types.js").Caption>} captions
 * @property {import("../types.js").Histogram | null} histogram
 * @property {import("../types.js").Picture | null} plane A slice, or Fisher's plane.
 * @property {{origin: number[], axes: number[][]} | null} projection Onto Fisher's plane.
 *
 * @typedef {import("../types.js").Feature & {name: string, label: string, switchable: boolean, values: import("../types.js").Packed}} Column
 *
 * @typedef {object} Choice
 * @property {number} subset Negative while no feature is ticked.
 * @property {number} model
 * @property {number[] | null} priors
 * @property {string | null} scale
 * @property {string | null} view
 * @property {string[]} [axes]
 * @property {string[]} [show]
 * @property {number | null} row
 * @property {[string, number][] | null} point
 * @property {number[] | null} spot
 *
 * @typedef {Omit<import("../types.js").RuleScene, "frequencies"> & {
 *   words: import("../types.js").Texts,
 *   intro: string | null,
 *   nearMass: string,
 *   lastRow: number,
 *   nearRadii: number[],
 *   style: Pick<import("../types.js").Picture, "shading" | "hide" | "show" | "contours" | "dashed">,
 *   columns: Column[],
 *   truth: import("../types.js").Packed,
 *   subsets: string[][],
 *   models: {title: string, fits: Fit[]}[],
 *   start: Choice,
 * }} Contents
 */

const MOST_HOVER_FEATURES = 8;

/** @type {(contents: Contents, id: string) => Column} */
export const column = ({ columns }, id) => /** @type {Column} */ (columns.find((each) => each.id === id));

/**
 * The reader's axes as far as they are ticked, and then the fit's own.
 * @param {Contents} contents
 * @param {Choice} choice
 */
export function axesOf({ models }, { subset, model, axes = [] }) {
  const { axes: usual, measured } = models[model].fits[subset];
  return [...new Set([...axes.filter((id) => measured.includes(id)), ...usual])].slice(0, usual.length);
}

/** @type {(column: Column, value: number) => number} */
const asFitted = ({ log }, value) => (log ? Math.log(value) : value);

/** @type {(column: Column, fit: Fit) => Float64Array} */
const drawn = ({ values }, { rows }) =>
  Float64Array.from(unpack(rows.numbers), (number) => unpack(values)[number - 1]);

/**
 * @param {Contents} contents
 * @param {Choice} choice
 * @returns {import("../types.js").Picture}
 */
function pictureOf(contents, choice) {
  const [ids, fit] = [contents.subsets[choice.subset], contents.models[choice.model].fits[choice.subset]];
  // A recorded slice cannot be moved, so it gives no hint on how to.
  if (choice.view === "plane" && fit.plane)
    return { ...fit.plane, caption: { ...fit.plane.caption, hint: "" } };
  const pairs = choice.view === "pairs" && fit.measured.length > 1;
  const shown = pairs ? fit.pairs : axesOf(contents, choice);
  /** @type {(x: number, y: number) => import("../types.js").Panel} */
  const panel = (x, y) => {
    const keep = [...new Set([x, y])].map((axis) => fit.measured.indexOf(shown[axis]));
    return { x, y: x === y ? null : y, gaussians: fit.gaussians.map((gaussian) => marginal(gaussian, keep)) };
  };
  return {
    ...contents.style,
    histogram: fit.histogram,
    kind: pairs ? "pairs" : shown.length === 1 ? "line" : ids.length === 2 ? "whole" : "marginal",
    axes: shown.map((id) => {
      const feature = column(contents, id);
      const values = pack(drawn(feature, fit).map((value) => asFitted(feature, value)));
      return { id, title: feature.label, log: feature.log, ...fit.scales[fit.measured.indexOf(id)], values };
    }),
    panels: pairs ? shown.flatMap((_, y) => shown.map((_, x) => panel(x, y))) : [panel(0, shown.length - 1)],
    caption: fit.captions[pairs ? "pairs" : "map"],
  };
}

/**
 * @param {Contents} contents
 * @param {Choice} choice
 * @returns {import("../types.js").Scene}
 */
export function sceneOf(contents, choice) {
  const [ids, fit] = [contents.subsets[choice.subset], contents.models[choice.model].fits[choice.subset]];
  const picture = fit.caption
    ? null
    : { ...pictureOf(contents, choice), show: choice.show ?? contents.style.show };
  const shown = picture?.axes.map(({ id }) => id) ?? [];
  const { text, classes, costs, reject, nearMass, lastRow, intro } = contents;
  const { frequencies, rows, tables, caption, holdout, holdoutProblem } = fit;
  return {
    ...{ text, classes, costs, reject, nearMass, lastRow, intro: picture && intro, picture },
    ...{ frequencies, rows, tables, caption, holdout, holdoutProblem },
    stamp: JSON.stringify([choice.subset, choice.model, picture?.kind, choice.view, shown, picture?.show]),
    features: ids.map((id, i) => {
      const feature = column(contents, id);
      return { ...feature, values: i < MOST_HOVER_FEATURES ? pack(drawn(feature, fit)) : undefined };
    }),
    locked: shown.every((id) => column(contents, id)?.switchable) ? ["pages"] : ["pages", "features"],
  };
}

/**
 * The same as analysis/explanation.py does.
 * @param {Contents} contents
 * @param {Choice} choice
 * @returns {import("../types.js").Explanation | null}
 */
export function explanationOf(contents, { subset, model, view, row, point, spot }) {
  const fit = contents.models[model].fits[subset];
  const fisher = view === "plane" && fit.projection && fit.plane && { ...fit.plane, ...fit.projection };
  const axes = fit.plane?.axes.map(({ id }) => id) ?? [];
  const onPlane = fisher && !row && spot?.length;
  const measure = (/** @type {string} */ id) =>
    row ? unpack(column(contents, id).values)[row - 1] : (new Map(point).get(id) ?? Number.NaN);
  const given = (onPlane ? axes : contents.subsets[subset]).map((id, i) => [
    id,
    onPlane ? spot[i] : measure(id),
  ]);
  /** @type {Record<string, number>} */
  const measured = Object.fromEntries(given.filter(([, value]) => !Number.isNaN(value)));
  const ids = onPlane ? axes : fit.measured;
  const values = onPlane ? spot : ids.map((id) => asFitted(column(contents, id), measure(id)));
  const known = ids.flatMap((id, i) => (Object.hasOwn(measured, id) ? [[id, values[i]]] : []));
  const terms = explained((onPlane ? fisher.panels[0] : fit).gaussians, values, contents.nearRadii);
  // A row that is not fitted may lack a logarithm.
  if (!terms || !Object.keys(measured).length || terms.dimensions < known.length) return null;
  /** @type {[string, number[]][]} */
  const factors = fit.tables
    .filter(({ id, levels }) => levels.includes(measured[id]))
    .map(({ id, levels, probabilities }) => [
      id,
      probabilities.map((of) => Math.log(of[levels.indexOf(measured[id])])),
    ]);
  /** @type {(weights: number[], origin: number[]) => number} NaN unless all features are measured. */
  const along = (weights, origin) => weights.reduce((sum, w, i) => sum + w * (values[i] - origin[i]), 0);
  const shadow =
    fisher && !onPlane ? fisher.axes.map((each, i) => [axes[i], along(each, fisher.origin)]) : [];
  const truth = row ? unpack(contents.truth)[row - 1] : -1;
  return {
    ...terms,
    measured,
    place: Object.fromEntries([...known, ...shadow]),
    factors,
    logLikelihoods: terms.logDensities.map((density, k) =>
      factors.reduce((sum, [, logs]) => sum + logs[k], density),
    ),
    row,
    truth: truth < 0 ? null : truth,
  };
}
