/** A whole fit, from the parts that export/fits.py records once and what follows from its Gaussians. */

import { pack, unpack } from "../arrays.js";
import { cholesky, evaluate, projected } from "../maths/gaussian.js";
import { asFitted, levelFactors } from "./scenes.js";

/** @typedef {import("./types.js").RecordedFit} RecordedFit */
/** @typedef {import("./types.js").Fit} Fit */
/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {import("../types.js").Axis} Axis */

/** The Mahalanobis distance of the 95% contour, as `extent` in geometry/planes.py has it. */
const REACH = 2.45;

/** @type {{record: RecordedFit, lang: string, fit: Fit} | undefined} */
let latest;

/**
 * @param {RecordedFit} record
 * @param {string} lang
 * @returns {Fit}
 */
export function wholeFit(record, lang) {
  if (latest?.record !== record || latest.lang !== lang) latest = { record, lang, fit: joined(record, lang) };
  return latest.fit;
}

/**
 * @param {RecordedFit} record
 * @param {string} lang
 * @returns {Fit}
 */
function joined({ problem, table, subset, model, words }, lang) {
  if (problem) return /** @type {any} */ ({ problem: problem[lang] });
  const { gaussians, tables } = model;
  const columns = subset.columns.map(({ values, titles }) => ({ ...titles[lang], values }));
  const training = logLikelihoods(columns, unpack(subset.order), gaussians, tables);
  const rows = { ...subset.rows, training: pack(training), heldOut: model.heldOut };
  const views = subset.views && { ...subset.views, ...subset.views.titled[lang] };
  const shadows = gaussians.map((each) => views?.fisher && projected(each, views.fisher));
  return {
    scene: { ...table.scene[lang], ...words[lang], frequencies: subset.frequencies, tables, rows },
    columns,
    truth: table.truth,
    counts: subset.counts,
    gaussians,
    nearRadii: subset.nearRadii,
    resamples: model.resamples,
    skipped: subset.skipped[lang],
    views: views && {
      ...views,
      histogram: model.histogram,
      axes: framed(views.axes, gaussians),
      fisher: views.fisher && {
        ...views.fisher,
        gaussians: /** @type {Gaussian[]} */ (shadows),
        axes: framed(views.fisherAxes, /** @type {Gaussian[]} */ (shadows)),
        arrows: views.arrows,
      },
    },
  };
}

/**
 * log p(x | class) for each fitted row and class.
 * @param {import("./types.js").Column[]} columns
 * @param {ArrayLike<number>} numbers The rows' numbers, from 1.
 * @param {Gaussian[]} gaussians
 * @param {import("../types.js").LevelTable[]} tables
 */
function logLikelihoods(columns, numbers, gaussians, tables) {
  const measured = columns.filter(({ id }) => !tables.some((table) => table.id === id));
  const counted = tables.map((table) => ({
    table,
    levels: unpack(columns.filter(({ id }) => id === table.id)[0].values),
  }));
  const factors = gaussians.map(({ covariance }) => cholesky(covariance));
  const found = new Float64Array(numbers.length * gaussians.length);
  for (let at = 0; at < numbers.length; at++) {
    const row = numbers[at] - 1;
    const point = measured.map((column) => asFitted(column, unpack(column.values)[row]));
    const ofLevels = counted.map(({ table, levels }) => levelFactors(table, levels[row]));
    for (const [k, gaussian] of gaussians.entries()) {
      const { logLikelihood } = evaluate(gaussian, point, factors[k]);
      found[at * gaussians.length + k] = ofLevels.reduce(
        (sum, logs) => sum + (logs?.[k] ?? 0),
        logLikelihood,
      );
    }
  }
  return found;
}

/**
 * Give each axis the range that holds the rows and these contours. A recorded range gives only its direction.
 * @param {Axis[]} axes
 * @param {Gaussian[]} gaussians
 * @returns {Axis[]}
 */
const framed = (axes, gaussians) =>
  axes.map((axis, i) => {
    const ends = gaussians.flatMap(({ mean, covariance }) =>
      [-REACH, REACH].map((reach) => mean[i] + reach * Math.sqrt(covariance[i][i])),
    );
    const [low, high] = [Math.min, Math.max].map((end) => end(...ends, ...(axis.span ?? [])));
    const range = [low - 0.05 * (high - low), high + 0.05 * (high - low)];
    return { ...axis, range: axis.range[0] < axis.range[1] ? range : range.toReversed() };
  });
