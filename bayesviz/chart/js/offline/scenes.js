/** The scenes that chart/scene.py would send, put together from a recorded fit. Nothing here fits. */

import { pack, unpack } from "../arrays.js";
import { same } from "../controls/widgets.js";
import { conditional, contoursOf, dot, marginal } from "../maths/gaussian.js";

/** @typedef {import("./types.js").Fit} Fit */
/** @typedef {import("./types.js").Views} Views */
/** @typedef {import("./types.js").Settings} Settings */

const MOST_HOVER_FEATURES = 8;

/** @type {(feature: {log?: boolean}, value: number) => number} */
export const asFitted = ({ log }, value) => (log ? Math.log(value) : value);

/** @type {(fit: Fit, id: string) => import("./types.js").Column} */
export const columnOf = ({ columns }, id) => /** @type {any} */ (columns.find((each) => each.id === id));

/** @type {(fit: Fit, id: string) => number[]} The drawn rows' values, in their own units. */
const drawn = (fit, id) =>
  Array.from(unpack(fit.scene.rows.numbers), (number) => unpack(columnOf(fit, id).values)[number - 1]);

/** @type {(fit: Fit, id: string) => number[]} */
const placed = (fit, id) => drawn(fit, id).map((value) => asFitted(columnOf(fit, id), value));

/** @type {(views: Views) => string[]} */
export const measuredIn = ({ axes }) => axes.map(({ id }) => id);

/** @type {(views: Views, settings: Settings) => string} */
export const viewOf = ({ axes }, { view }) => (axes.length > 1 ? view : "map");

/** @type {(views: Views, settings: Settings) => string} */
export const planeOf = ({ planes }, { plane }) => (planes.includes(plane) ? plane : planes[0]);

/**
 * The reader's axes as far as they are ticked, and then the fit's own.
 * @param {Views} views
 * @param {Settings} settings
 * @returns {string[]}
 */
export function axesOf(views, { axes }) {
  const picked = axes.filter((/** @type {string} */ id) => measuredIn(views).includes(id));
  const partnered = views.partners.find(([first]) => first === picked[0]) ?? [];
  return [...new Set([...picked, ...partnered, ...views.usualAxes])].slice(0, views.usualAxes.length);
}

/**
 * @param {Views} views
 * @param {Settings} settings
 * @returns {string[]}
 */
export function pairsOf(views, { pairs }) {
  const picked = pairs.filter((/** @type {string} */ id) => measuredIn(views).includes(id));
  return views.axes.length > views.mostPairs && picked.length > 1
    ? picked.slice(0, views.mostPairs)
    : views.usualPairs;
}

/**
 * A row's place on Fisher's plane.
 * @param {NonNullable<Views["fisher"]>} fisher
 * @param {number[]} values As they are fitted.
 */
export const projectOnFisher = ({ weights, origin }, values) =>
  weights.map((each) =>
    dot(
      each,
      values.map((value, i) => value - origin[i]),
    ),
  );

/**
 * P(level | class) as logarithms; null for a level that the fit never saw.
 * @param {import("../types.js").LevelTable} table
 * @param {number} level
 */
export const levelFactors = ({ levels, probabilities }, level) =>
  levels.includes(level) ? probabilities.map((of) => Math.log(of[levels.indexOf(level)])) : null;

/**
 * @param {Fit} fit
 * @param {Views} views
 * @param {string[]} ids
 */
const axesFor = (fit, views, ids) =>
  ids.map((id) => ({ ...views.axes[measuredIn(views).indexOf(id)], values: pack(placed(fit, id)) }));

/** @type {(fit: Fit, views: Views, ids: string[]) => import("../types.js").Gaussian[]} */
const marginals = ({ gaussians }, views, ids) =>
  gaussians.map((each) =>
    marginal(
      each,
      ids.map((id) => measuredIn(views).indexOf(id)),
    ),
  );

/**
 * @param {Fit} fit
 * @param {Views} views
 * @param {Settings} settings
 */
function slice(fit, views, settings) {
  const [ids, measured, chosen] = [axesOf(views, settings), measuredIn(views), new Map(settings.slice)];
  const sliders = views.sliders
    .filter(({ id }) => !ids.includes(id))
    .map((usual) => {
      const value = chosen.get(usual.id) ?? usual.value;
      const ends = [...usual.range, asFitted(usual, value)];
      return { ...usual, value, range: [Math.min(...ends), Math.max(...ends)] };
    });
  const hidden = sliders.filter(({ id }) => measured.includes(id));
  const [keep, given] = [ids, hidden.map(({ id }) => id)].map((names) =>
    names.map((id) => measured.indexOf(id)),
  );
  const at = hidden.map((slider) => asFitted(slider, slider.value));
  const levels = (fit.scene.tables ?? []).map((table) => {
    const level = Number(sliders.find(({ id }) => id === table.id)?.value);
    return { level, factors: levelFactors(table, level), rows: drawn(fit, table.id) };
  });
  const gaussians = fit.gaussians.map((whole, k) => {
    const cut = conditional(whole, keep, given, at);
    return {
      ...cut,
      logWeight: levels.reduce((sum, { factors }) => sum + (factors?.[k] ?? 0), cut.logWeight),
    };
  });
  const offsets = hidden.map(({ id }, i) =>
    placed(fit, id).map((value) => (value - at[i]) / views.spreads[given[i]]),
  );
  const nearness = Array.from(unpack(fit.scene.rows.numbers), (_, row) => {
    const squared = offsets.reduce((sum, column) => sum + column[row] ** 2, 0) / Math.max(hidden.length, 1);
    return levels.every(({ level, rows }) => rows[row] === level) ? Math.exp(-1.5 * squared) : 0;
  });
  // The contours wander with the hidden values, so the frame holds the rows alone.
  const axes = axesFor(fit, views, ids).map((axis) => {
    const [low, high] = axis.span ?? [];
    return { ...axis, range: [low - (high - low) / 10, high + (high - low) / 10] };
  });
  return { kind: "slice", axes, gaussians, sliders, nearness: pack(nearness), histogram: null };
}

/**
 * What the map shows, or would show if it were the view.
 * @param {Fit} fit
 * @param {Views} views
 * @param {Settings} settings
 */
export function mapOf(fit, views, settings) {
  const { fisher, histogram } = views;
  if (planeOf(views, settings) === "slice") return slice(fit, views, settings);
  if (planeOf(views, settings) === "fisher" && fisher) {
    const columns = measuredIn(views).map((id) => placed(fit, id));
    const shadows = columns[0].map((_, row) =>
      projectOnFisher(
        fisher,
        columns.map((column) => column[row]),
      ),
    );
    const axes = fisher.axes.map((axis, i) => ({
      ...axis,
      values: pack(shadows.map((shadow) => shadow[i])),
    }));
    return {
      kind: "fisher",
      axes,
      gaussians: fisher.gaussians,
      separation: fisher.separation,
      arrows: settings.show.includes("arrows") ? fisher.arrows : null,
    };
  }
  const ids = axesOf(views, settings);
  return {
    kind: ids.length === fit.columns.length ? "whole" : "marginal",
    axes: axesFor(fit, views, ids),
    gaussians: marginals(fit, views, ids),
    histogram: settings.show.includes("histogram") ? histogram : null,
  };
}

/**
 * @param {Fit} fit
 * @param {Views} views
 * @param {Settings} settings
 * @returns {import("../types.js").Picture | null}
 */
function pictureOf(fit, views, settings) {
  const { shading, hide, show, mass, sigmas } = settings;
  const style = {
    shading,
    hide,
    show,
    contours: contoursOf(mass, sigmas),
    dashed: /** @type {const} */ ("frequencies"),
  };
  if (viewOf(views, settings) === "3d") return null;
  if (viewOf(views, settings) === "pairs") {
    const ids = pairsOf(views, settings);
    const panels = ids.flatMap((up, y) =>
      ids.map((across, x) => ({
        x,
        y: x === y ? null : y,
        gaussians: marginals(fit, views, [...new Set([across, up])]),
      })),
    );
    return { ...style, kind: "pairs", axes: axesFor(fit, views, ids), panels };
  }
  const { kind, gaussians, ...map } = mapOf(fit, views, settings);
  const flat = map.axes.length === 2;
  return {
    ...style,
    ...map,
    kind: /** @type {any} */ (flat ? kind : "line"),
    panels: [{ x: 0, y: flat ? 1 : null, gaussians }],
    resamples: show.includes("resamples") ? resamplesOn(fit, map) : null,
  };
}

/**
 * The recorded refits, if they were made for this map.
 * @param {Fit} fit
 * @param {{axes: {id: string}[], sliders?: {value: number}[]}} map
 */
function resamplesOn({ resamples }, { axes, sliders = [] }) {
  const shown = [axes.map(({ id }) => id), sliders.map(({ value }) => value)];
  return resamples && same(shown, [resamples.axes, resamples.fixed]) ? resamples : null;
}

/** @type {(costs: number[] | null, classes: number) => number[][] | null} */
export const asMatrix = (costs, classes) =>
  costs && Array.from({ length: classes }, (_, i) => costs.slice(i * classes, (i + 1) * classes));

/**
 * @param {Fit} fit
 * @param {Settings} settings
 * @param {string} stamp
 * @returns {import("../types.js").Scene}
 */
export function sceneOf(fit, settings, stamp) {
  const { scene, columns, views } = fit;
  return {
    ...scene,
    stamp,
    costs: asMatrix(settings.costs, scene.classes.length),
    reject: settings.reject,
    rejectCost: settings.reject_cost,
    locked: settings.lock,
    conceal: settings.conceal,
    quoted: settings.quoted,
    intro: settings.page === "explore" ? scene.intro : null,
    features: columns.map(({ id, title, log, levels }, i) => ({
      ...{ id, title, log, levels },
      values: i < MOST_HOVER_FEATURES ? pack(drawn(fit, id)) : undefined,
    })),
    picture: views && pictureOf(fit, views, settings),
  };
}
