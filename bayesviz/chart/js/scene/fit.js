/** From the record of a fit, and the settings, to the scene. Both hosts use it, and nothing here fits. */

import { asMatrix, pack, same, unpack } from "../arrays.js";
import { percent, say, shortened } from "../format.js";
import { conditional, contoursOf, marginal } from "../maths/gaussian.js";
import { normalised } from "../maths/priors.js";
import { captionOfFit } from "./captions.js";

/** @typedef {import("../records.js").FitRecord} Fit */
/** @typedef {import("../records.js").Column} Column */
/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {import("../types.js").Gaussian} Gaussian */
/** @typedef {import("../types.js").Axis} Axis */
/** @typedef {Pick<import("../types.js").Picture, "kind" | "axes" | "panels"> & Partial<import("../types.js").Picture>} Plane */

export const FISHER_AXES = ["fisher:1", "fisher:2"];
const MOST_ARROWS = 8;
const SPECK = 0.15;
/** While a lesson quotes one of these, the marks are those of the held-out decisions. */
const HELD_OUT_ERRORS = ["held_out_wrong", "held_out_rejected", "held_out_confusion"];
const [{ radius: REACH }] = contoursOf([0.95], []);

/** @type {(feature: {log?: boolean}, value: number) => number} */
export const asFitted = ({ log }, value) => (log ? Math.log(value) : value);

/** @type {(fit: Fit, id: string) => Column} */
export const columnOf = ({ columns }, id) => /** @type {Column} */ (columns.find((each) => each.id === id));

/** @type {(fit: Fit) => Column[]} The features that the Gaussians have: all but the categories. */
export const measuredIn = ({ columns, model }) =>
  columns.filter(({ id }) => !model.tables.some((table) => table.id === id));

/**
 * P(level | class) as logarithms; null for a level that the fit never saw.
 * @param {import("../records.js").LevelTable} table
 * @param {number} level
 */
export const levelFactors = ({ levels, probabilities }, level) =>
  levels.includes(level) ? probabilities.map((of) => Math.log(of[levels.indexOf(level)])) : null;

/**
 * What the settings ask for, as far as this fit has it.
 * @param {Fit} fit
 * @param {Settings} settings
 * @returns {{view: import("../types.js").Scene["view"], plane: string, axes: string[], pairs: string[]}}
 */
export function viewOf(fit, settings) {
  const { planes, partners, usualAxes, usualPairs, mostPairs } = fit.rows;
  const ids = measuredIn(fit).map(({ id }) => id);
  /** @type {string[][]} */
  const [chosenAxes, chosenPairs] = [settings.axes, settings.pairs].map((names) =>
    names.filter((/** @type {string} */ id) => ids.includes(id)),
  );
  /** @type {(names: string[], count: number) => string[]} */
  const first = (names, count) => [...new Set(names.filter((id) => ids.includes(id)))].slice(0, count);
  const axes = first([...chosenAxes, partners[chosenAxes[0]], ...usualAxes], 2);
  const pairs =
    chosenPairs.length > 1
      ? first(chosenPairs, mostPairs)
      : first([...(chosenPairs.length ? chosenPairs : axes), ...usualPairs], usualPairs.length);
  return {
    view: ids.length > 1 ? settings.view : ids.length ? "map" : "tables",
    plane: planes.includes(settings.plane) ? settings.plane : planes[0],
    axes,
    pairs: ids.length > mostPairs ? pairs : ids,
  };
}

/** @type {(column: Column) => number[]} The drawn rows' values, as they are fitted. */
const placed = (column) =>
  column.values ? Array.from(unpack(column.values), (value) => asFitted(column, value)) : [];

/** @type {(fit: Fit, ids: string[]) => number[]} */
const positions = ({ model }, ids) => ids.map((id) => model.held.indexOf(id));

/** @type {(fit: Fit, ids: string[]) => Gaussian[]} */
export const marginals = (fit, ids) => fit.model.gaussians.map((each) => marginal(each, positions(fit, ids)));

/**
 * A range that holds every row, and the 95% contours of any Gaussians.
 * @param {number[]} span
 * @param {Gaussian[]} gaussians
 * @param {number} i Which of their axes it is.
 */
function rangeOf(span, gaussians, i) {
  const ends = gaussians.flatMap(({ mean, covariance }) =>
    [-REACH, REACH].map((reach) => mean[i] + reach * Math.sqrt(covariance[i][i])),
  );
  const [low, high] = [Math.min(...span, ...ends), Math.max(...span, ...ends)];
  const margin = (gaussians.length ? 0.05 : 0.1) * (high - low);
  return [low - margin, high + margin];
}

/** @type {(fit: Fit, id: string, framesRows?: boolean) => Axis} */
function axisOf(fit, id, framesRows = false) {
  const [column, { span, decimals }] = [columnOf(fit, id), fit.rows.extents[id]];
  const range = rangeOf(span, framesRows ? [] : marginals(fit, [id]), 0);
  return {
    id,
    title: column.axisTitle,
    log: column.log,
    span,
    range,
    decimals,
    values: pack(placed(column)),
  };
}

/** @type {(gaussians: Gaussian[]) => import("../types.js").Panel[]} */
const onePanel = (gaussians) => [{ x: 0, y: gaussians[0].mean.length === 2 ? 1 : null, gaussians }];

/**
 * @param {Fit} fit
 * @param {string[]} ids
 * @param {Map<string, number>} chosen The hidden values that the user has moved.
 * @returns {Plane}
 */
function slice(fit, ids, chosen) {
  const { extents, drawn } = fit.rows;
  const { tables, held, gaussians, onSlice, usual } = fit.model;
  const sliders = fit.columns
    .filter(({ id }) => !ids.includes(id))
    .map((column) => {
      const { span, decimals } = extents[column.id];
      const value = chosen.get(column.id) ?? usual[column.id];
      const place = asFitted(column, value);
      return {
        ...column,
        value,
        place,
        decimals,
        range: [Math.min(span[0], place), Math.max(span[1], place)],
      };
    });
  const hidden = sliders.filter(({ id }) => held.includes(id));
  const levels = sliders.filter(({ id }) => tables.some((table) => table.id === id));
  const given = positions(
    fit,
    hidden.map(({ id }) => id),
  );
  const sliced = (/** @type {Gaussian} */ whole, /** @type {number} */ k) => {
    const found = conditional(
      whole,
      positions(fit, ids),
      given,
      hidden.map(({ place }) => place),
    );
    for (const [i, { value }] of levels.entries())
      found.logWeight += levelFactors(tables[i], value)?.[k] ?? 0;
    return found;
  };
  // 1 in the slice, falling with the distance in standard deviations, and 0 at another level.
  const nearness = Array(drawn).fill(1);
  for (const slider of [...hidden, ...levels]) {
    const scale = extents[slider.id].spread * Math.sqrt(hidden.length / 1.5);
    for (const [row, value] of placed(slider).entries()) {
      const offset = value - slider.place;
      nearness[row] *= levels.includes(slider) ? Number(offset === 0) : Math.exp(-((offset / scale) ** 2));
    }
  }
  const panels = onePanel(onSlice ?? gaussians.map(sliced));
  // The contours wander with the hidden values, so the frame holds the rows. But where the hidden values all
  // but fix an axis, the contours and the boundary would be a speck among those.
  const ofRows = ids.map((id) => axisOf(fit, id, true));
  const ofContours = ofRows.map((axis, i) => ({ ...axis, range: rangeOf([], panels[0].gaussians, i) }));
  const length = (/** @type {Axis} */ { range }) => range[1] - range[0];
  const isCloseUp = ofRows.some((axis, i) => length(ofContours[i]) < SPECK * length(axis));
  const axes = isCloseUp ? ofContours : ofRows;
  return {
    kind: ids.length === 2 ? "slice" : "line",
    axes,
    panels,
    sliders,
    isCloseUp,
    nearness: pack(nearness),
  };
}

/**
 * @param {Fit} fit
 * @param {import("../records.js").FisherRecord} fisher
 * @param {boolean} hasArrows
 * @returns {Plane}
 */
function fishersPlane(fit, { shares, structure, extents, mirrored, places }, hasArrows) {
  const [{ text, classes }, gaussians] = [fit.table, fit.model.onFisher ?? []];
  const axes = FISHER_AXES.map((id, i) => {
    const key = i === 1 && classes.length === 2 ? "fisher.remainder" : "fisher.axis";
    const title = say(text, key, { index: i + 1, share: percent(shares[i]) });
    const range = rangeOf(extents[i].span, gaussians, i);
    const values = places?.[i] ?? pack([]);
    return { id, title, ...extents[i], range: mirrored[i] ? range.toReversed() : range, values };
  });
  // Those most correlated with the axes that separate, which for two classes is the first alone.
  const length = (/** @type {import("../types.js").Arrow} */ { reach }) =>
    Math.hypot(...reach.filter((_, i) => shares[i] > 0));
  const arrows = measuredIn(fit)
    .map(({ shortTitle }, i) => ({ title: shortened(shortTitle), reach: structure[i] }))
    .sort((a, b) => length(b) - length(a));
  return {
    kind: "fisher",
    axes,
    panels: onePanel(gaussians),
    separation: percent(Math.min(1, Number((shares[0] + shares[1]).toFixed(9)))),
    arrows: hasArrows ? arrows.slice(0, MOST_ARROWS) : null,
  };
}

/**
 * @param {Fit} fit
 * @param {Settings} settings
 * @param {boolean} framesRows
 * @returns {Plane}
 */
function mapOf(fit, settings, framesRows) {
  const [{ plane, axes }, { fisher }] = [viewOf(fit, settings), fit.rows];
  if (plane === "slice") return slice(fit, axes, new Map(settings.slice));
  if (plane === "fisher" && fisher) return fishersPlane(fit, fisher, settings.show.includes("arrows"));
  return {
    kind: axes.length === 1 ? "line" : fit.columns.length === 2 ? "whole" : "marginal",
    axes: axes.map((id) => axisOf(fit, id, framesRows)),
    panels: onePanel(marginals(fit, axes)),
    histogram: settings.show.includes("histogram") ? fit.model.histogram : null,
  };
}

/** @type {(fit: Fit, ids: string[]) => Plane} Each pair once, and each feature alone along the diagonal. */
function pairsOf(fit, ids) {
  const panels = ids.flatMap((up, y) =>
    ids.slice(0, y + 1).map((across, x) => ({
      x,
      y: x === y ? null : y,
      gaussians: marginals(fit, [...new Set([across, up])]),
    })),
  );
  return { kind: "pairs", axes: ids.map((id) => axisOf(fit, id)), panels };
}

/**
 * The recorded refits, if they were made for this map.
 * @param {Fit} fit
 * @param {Plane} map
 */
function resamplesOn({ model: { resamples } }, { kind, axes, sliders = [] }) {
  const shown = [axes.map(({ id }) => id), sliders.map(({ value }) => value)];
  return resamples && kind !== "pairs" && same(shown, [resamples.axes, resamples.fixed]) ? resamples : null;
}

/**
 * @param {string[] | null} quoted
 * @returns {import("../types.js").Scene["marks"]}
 */
function marksFor(quoted) {
  if (HELD_OUT_ERRORS.some((name) => quoted?.includes(name))) return "held_out";
  return quoted?.includes("sure_wrong") ? "sure" : "training";
}

/** @type {(packed: import("../types.js").Packed, count: number) => import("../types.js").Packed} */
const leading = (packed, count) => pack(Array.from(unpack(packed)).slice(0, count));

/**
 * @param {Fit} fit
 * @param {Settings} settings
 * @param {{stamp?: string, framesRows?: boolean}} options The stamp names the fit. A frame holds the contours
 *   too, unless it `framesRows` alone.
 * @returns {import("../types.js").Scene}
 */
export function sceneOf(fit, settings, { stamp = "", framesRows = false } = {}) {
  const { table, columns, rows, model, words } = fit;
  const { shading, hide, show, mass, sigmas, lock, conceal, quoted = null } = settings;
  const shown = viewOf(fit, settings);
  const { view, pairs } = shown;
  const drawn =
    view === "pairs" ? Math.min(rows.drawn, Math.floor(rows.mostMarkers / pairs.length ** 2)) : rows.drawn;
  const plane =
    view === "pairs" ? pairsOf(fit, pairs) : view === "map" ? mapOf(fit, settings, framesRows) : null;
  const scene = {
    key: JSON.stringify([stamp, shown, settings.slice, shading, hide, show, mass, sigmas]),
    view,
    text: table.text,
    classes: table.classes,
    model: words.model,
    features: columns,
    picture: plane && {
      ...plane,
      axes: plane.axes.map((axis) => ({ ...axis, values: leading(axis.values, drawn) })),
      resamples: show.includes("resamples") ? resamplesOn(fit, plane) : null,
      contours: contoursOf(mass, sigmas),
      dashed: /** @type {const} */ ("frequencies"),
      ...{ shading, hide, show },
    },
    rows: {
      total: rows.total,
      numbers: leading(rows.numbers, drawn),
      truth: rows.truth,
      training: model.training ?? pack([]),
      heldOut: model.heldOut,
    },
    marks: marksFor(model.heldOut ? quoted : null),
    frequencies: normalised(rows.counts),
    costs: asMatrix(settings.costs, table.classes.length),
    reject: settings.reject,
    rejectCost: settings.reject_cost,
    tables: model.tables,
    nearMass: table.nearMass,
    nearRadii: rows.nearRadii,
    ...{ locked: lock, conceal, quoted, fit },
  };
  // The introduction speaks of the map's colours and of the priors. And a slice's side needs its room.
  const isPlain = plane && !plane.sliders && !["regions", "points"].some((layer) => hide.includes(layer));
  const intro = isPlain && !quoted && !lock.includes("priors") ? table.intro : null;
  return { ...scene, intro, caption: captionOfFit(scene, settings) };
}
