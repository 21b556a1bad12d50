/** The choices above Explore's picture: the view, the axes and Display. */

import { say, short } from "../format.js";
import { sortedUnion, toggled } from "./widgets.js";

/** @typedef {import("./widgets.js").Option} Option */
/** @typedef {import("./widgets.js").Widgets} Widgets */
/**
 * What the present fit offers.
 * @typedef {object} Choices
 * @property {import("../types.js").Texts} text
 * @property {string[]} views
 * @property {string[]} planes
 * @property {Option[]} features The measurements, each with its name.
 * @property {number} count Of all features, categories included.
 * @property {string[]} axes Those in use.
 * @property {string[]} pairs
 * @property {number} mostPairs
 * @property {boolean} lacksFisher True if Fisher's plane was asked for, and there is none.
 * @property {boolean} hasResamples An exported file may have none.
 * @property {boolean} [fixed] True if nothing but the view can change.
 */

const LAYERS = ["regions", "contours", "points"];
const SHADINGS = ["flat", "posterior"];
const MASSES = [0.25, 0.5, 0.68, 0.9, 0.95, 0.99];
const SIGMAS = [1, 2, 3];
const [USUAL_MASSES, MOST_CONTOURS] = [[0.5, 0.95], 6];

/**
 * @param {Widgets} widgets
 * @param {Choices} choices
 * @param {Record<string, any>} settings
 */
export function toolbar(widgets, choices, settings) {
  const { box, menu, opener, segments } = widgets;
  const t = (/** @type {string} */ key) => choices.text[`explore.${key}`];
  const view = choices.views.includes(settings.view) ? settings.view : "map";
  const plane = choices.planes.includes(settings.plane) ? settings.plane : choices.planes[0];
  /** @type {Option[]} */
  const views = choices.views.map((name) => [name, t(`view_${name}`)]);
  const ofView = [
    views.length > 1 && segments("view", t("view"), views, view, (name) => ({ view: name })),
    ...(choices.fixed ? [] : axisChoices(widgets, choices, settings, view, plane)),
  ].filter(Boolean);
  const row = box("row", "bv-row bv-toolbar", [
    ofView.length > 0 && opener("open view", "view", t("view")),
    box("views", "bv-row bv-views", ofView),
    !choices.fixed && menu("display", t("display"), () => display(widgets, choices, settings, view, plane)),
  ]);
  return [row];
}

/**
 * @param {Widgets} widgets
 * @param {Choices} choices
 * @param {Record<string, any>} settings
 * @param {string} view
 * @param {string} plane
 */
function axisChoices(
  widgets,
  { text, planes, features, axes, pairs, mostPairs, lacksFisher },
  settings,
  view,
  plane,
) {
  const { menu, note, pills, select } = widgets;
  const bare = { hasLabel: false };
  if (view === "pairs") {
    const title = text["explore.pairs"];
    const ids = features.map(([id]) => id);
    const picked = (settings.pairs ?? []).filter((/** @type {string} */ id) => ids.includes(id));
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
    const change = (/** @type {string} */ chosen) => {
      const before = [...axes];
      if (axes.includes(chosen)) axes[axes.indexOf(chosen)] = before[position];
      axes[position] = chosen;
      return { axes: [...axes] };
    };
    return select(`axis ${letter}`, say(text, "explore.axis", { letter }), options, id, change, bare);
  };
  // A slice starts through the row or the point that is being explained.
  const through = settings.row ? "row" : settings.point?.length ? settings.point : null;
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
    onFisher && lacksFisher && note(text["explore.no_plane"]),
    ...(features.length > 1 && !onFisher ? axes.map(axisChoice) : []),
  ];
}

/**
 * @param {Widgets} widgets
 * @param {Choices} choices
 * @param {Record<string, any>} settings
 * @param {string} view
 * @param {string} plane
 */
function display(widgets, { text, features, count, hasResamples }, settings, view, plane) {
  const { box, checkbox, labelled, pills, select } = widgets;
  const t = (/** @type {string} */ key) => text[`explore.${key}`];
  const { hide, show, shading, scale } = settings;
  const [isFlat, isMap] = [view !== "3d", view === "map"];
  const hasRegionsOfItsOwn = plane === "fisher" || (plane === "marginal" && count > 2);
  const extras = {
    resamples: isMap && (hasResamples || show.includes("resamples")),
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
  /** @type {number[][]} */
  const [sigmas, chosenMasses] = [settings.sigmas ?? [], settings.mass ?? USUAL_MASSES];
  const masses = sigmas.length && isFlat ? [] : chosenMasses;
  /** @type {(now: number[], value: number) => number[]} */
  const after = (now, value) => sortedUnion(toggled(now, value)).slice(0, MOST_CONTOURS);
  /** @type {Option[][]} */
  const [massOptions, sigmaOptions, shadings] = [
    sortedUnion(MASSES, chosenMasses).map((mass) => [mass, `${short(100 * mass)}%`]),
    sortedUnion(SIGMAS, sigmas).map((radius) => [radius, `${radius}σ`]),
    SHADINGS.map((name) => [name, t(`shading_${name}`)]),
  ];
  const byMass = (/** @type {number} */ mass) => ({
    mass: after(masses, mass).length ? after(masses, mass) : null,
    sigmas: null,
  });
  const bySigma = (/** @type {number} */ radius) => ({ sigmas: after(sigmas, radius) });
  return [
    box("ticks", "", ticks),
    isFlat && select("shading", t("shading"), shadings, shading, (name) => ({ shading: name })),
    labelled("mass", t("mass"), pills("mass", t("mass"), massOptions, masses, byMass)),
    isFlat && labelled("sigmas", t("sigmas"), pills("sigmas", t("sigmas"), sigmaOptions, sigmas, bySigma)),
  ];
}
