/** The choices above Explore's picture: the view, the axes and Display. */

import { inWords, say, short } from "../format.js";
import { measuredIn, viewOf } from "../scene/fit.js";
import { toggled } from "./widgets.js";

/** @typedef {import("./widgets.js").Option} Option */
/** @typedef {import("./widgets.js").Widgets} Widgets */
/** @typedef {import("../types.js").Settings} Settings */
/** @typedef {import("./explore.js").Fitted & {result: import("../types.js").Result}} Shown */

const LAYERS = ["regions", "contours", "points"];
const SHADINGS = ["flat", "posterior"];
/** Each is the masses, and the standard deviations that stand in for them. */
const FLAT_CONTOURS = [
  [[0.5, 0.95], []],
  [[0.95], []],
  [
    [0.5, 0.95],
    [1, 2],
  ],
];
const SOLID_CONTOURS = [
  [[0.95], []],
  [[0.5], []],
];

/**
 * @param {Widgets} widgets
 * @param {Shown} shown
 * @param {Settings} settings
 */
export function toolbar(widgets, shown, settings) {
  const [{ box, menu, opener, segments }, { fit, file }] = [widgets, shown];
  const t = (/** @type {string} */ key) => fit.table.text[`explore.${key}`];
  const { view } = viewOf(fit, settings);
  /** @type {Option[]} */
  const views = ["map", "pairs", ...(file && !file.has3d ? [] : ["3d"])].map((name) => [
    name,
    t(`view_${name}`),
  ]);
  const isFixed = Boolean(file) && view === "3d";
  const ofView = [
    measuredIn(fit).length > 1 && segments("view", t("view"), views, view, (name) => ({ view: name })),
    ...(isFixed ? [] : axisChoices(widgets, shown, settings)),
  ].filter(Boolean);
  const row = box("row", "bv-row bv-toolbar", [
    ofView.length > 0 && opener("open view", "view", t("view")),
    box("views", "bv-row bv-views", ofView),
    !isFixed && menu("display", t("display"), () => display(widgets, shown, settings)),
  ]);
  return [row];
}

/**
 * @param {Widgets} widgets
 * @param {Shown} shown
 * @param {Settings} settings
 */
function axisChoices(widgets, { fit, result }, settings) {
  const [{ text }, { planes, mostPairs, fisher }] = [fit.table, fit.rows];
  const { view, plane, pairs, axes: flat } = viewOf(fit, settings);
  const ids = measuredIn(fit).map(({ id }) => id);
  /** @type {Option[]} */
  const features = measuredIn(fit).map(({ id, name }) => [id, name]);
  const solid = new Set([...settings.axes, ...(result.figure?.axes ?? [...flat, ...pairs])]);
  const axes = view === "3d" ? [...solid].filter((id) => ids.includes(id)).slice(0, 3) : flat;
  const { menu, note, pills, select } = widgets;
  const bare = { hasLabel: false };
  if (view === "pairs") {
    const title = text["explore.pairs"];
    const picked = settings.pairs.filter((/** @type {string} */ id) => ids.includes(id));
    const shown = picked.length ? picked : pairs;
    const change = (/** @type {string} */ id) => ({ pairs: toggled(shown, id).slice(-mostPairs) });
    const choice = () => [pills("pairs", title, features, shown, change)];
    return [features.length > mostPairs && menu("pairs menu", title, choice)];
  }
  const onFisher = view === "map" && plane === "fisher";
  const axisChoice = (/** @type {string} */ id, /** @type {number} */ position) => {
    const letter = "xyz"[position];
    /** @type {Option[]} */
    const options = features.map(([each, name]) => [each, `${letter}: ${name}`]);
    // Choosing a feature that is on another axis swaps the two.
    const change = (/** @type {string} */ chosen) => ({
      axes: axes.map((each) => (each === id ? chosen : each === chosen ? id : each)),
    });
    return select(`axis ${letter}`, say(text, "explore.axis", { letter }), options, id, change, bare);
  };
  // A slice starts through the row or the point that is being explained.
  const through = settings.row ? "row" : settings.point.length ? settings.point : null;
  const choosePlane = (/** @type {string} */ name) => ({
    plane: name,
    ...(name === "slice" && through && { slice: through }),
  });
  /** @type {Option[]} */
  const planeOptions = planes.map((name) => [name, text[`explore.plane_${name}`]]);
  return [
    view === "map" &&
      planes.length > 1 &&
      select("plane", text["explore.plane"], planeOptions, plane, choosePlane, bare),
    onFisher && !fisher && result.settings.plane === "fisher" && note(text["explore.no_plane"]),
    ...(features.length > 1 && !onFisher ? axes.map(axisChoice) : []),
  ];
}

/**
 * @param {Widgets} widgets
 * @param {Shown} shown
 * @param {Settings} settings
 */
function display(widgets, { fit, file }, settings) {
  const [{ text }, features, { view, plane }] = [fit.table, measuredIn(fit), viewOf(fit, settings)];
  const { box, checkbox, select } = widgets;
  const t = (/** @type {string} */ key) => text[`explore.${key}`];
  const { hide, show, shading, scale } = settings;
  const [isFlat, isMap] = [view !== "3d", view === "map"];
  const hasRegionsOfItsOwn = plane === "fisher" || (plane === "marginal" && fit.columns.length > 2);
  const extras = {
    resamples: isMap && (!file || Boolean(fit.model.resamples) || show.includes("resamples")),
    histogram: features.length === 1,
    error: features.length === 1,
    equal_scales: isMap && features.length > 1,
    diamonds: isMap && features.length > 1 && hasRegionsOfItsOwn,
    arrows: isMap && plane === "fisher",
  };
  const ticks = [
    ...LAYERS.map((layer) =>
      checkbox(layer, t(`layer_${layer}`), !hide.includes(layer), () => ({ hide: toggled(hide, layer) })),
    ),
    ...Object.entries(extras).map(
      ([extra, applies]) =>
        applies && checkbox(extra, t(extra), show.includes(extra), () => ({ show: toggled(show, extra) })),
    ),
    checkbox("scale", t("log_odds"), scale === "log_odds", (on) => ({ scale: on ? "log_odds" : null })),
  ];
  /** @type {Option[]} */
  const shadings = SHADINGS.map((name) => [name, t(`shading_${name}`)]);
  return [
    box("ticks", "", ticks),
    isFlat && select("shading", t("shading"), shadings, shading, (name) => ({ shading: name })),
    (isFlat || features.length > 2) && contourChoice(widgets, text, settings, isFlat),
  ];
}

/**
 * The usual contours, and any others that the address asks for. In 3-D only the outermost is drawn.
 * @param {Widgets} widgets
 * @param {import("../types.js").Texts} text
 * @param {Settings} settings
 * @param {boolean} isFlat
 */
function contourChoice({ select }, text, { mass, sigmas }, isFlat) {
  const [now, usual] = isFlat ? [[mass, sigmas], FLAT_CONTOURS] : [[[Math.max(...mass)], []], SOLID_CONTOURS];
  /** @type {(contours: number[][]) => string} */
  const title = ([masses, radii]) => {
    const sizes = radii.length
      ? radii.map((each) => `${short(each)}σ`)
      : masses.map((each) => `${short(100 * each)}%`);
    return say(text, radii.length ? "legend_sigmas" : "explore.holding", { masses: inWords(text, sizes) });
  };
  const options = new Map([...usual, now].map((each) => [title(each), each]));
  /** @type {Option[]} */
  const offered = [...options].map(([words, each]) => [each, words]);
  return select("contour choice", text["explore.contours"], offered, now, ([mass, sigmas]) => ({
    mass,
    sigmas,
  }));
}
