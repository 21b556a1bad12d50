/** The views, the axes and Display, as ui/pages/explore.py has them. */

import { short } from "../format.js";
import { axesOf, measuredIn, pairsOf, planeOf, viewOf } from "./scenes.js";
import {
  box,
  folded,
  note,
  picks,
  rising,
  segments,
  select,
  tick,
  titled,
  toggle,
  toggled,
} from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./types.js").Views} Views */
/** @typedef {import("./widgets.js").Option} Option */

const MOST_CONTOURS = 6;

/**
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 * @param {Views} views
 * @param {boolean} holdsSolid Whether the file has a 3-D view.
 */
export function toolbar(session, fit, views, holdsSolid) {
  const { t, settings } = session;
  const [view, plane, count] = [viewOf(views, settings), planeOf(views, settings), views.axes.length];
  /** @type {(prefix: string, names: string[]) => Option[]} */
  const named = (prefix, names) => names.map((name) => [name, t(`explore.${prefix}_${name}`)]);
  /** @type {Option[]} */
  const features = views.sliders
    .filter(({ id }) => measuredIn(views).includes(id))
    .map(({ id, name }) => [id, name]);
  const offered = named("view", ["map", ...(count > 1 ? ["pairs"] : []), ...(holdsSolid ? ["3d"] : [])]);
  const [isMap, bare] = [view === "map", { labelled: false }];
  const axes = axesOf(views, settings);
  const axisChoices = [..."xy"].map((letter, position) =>
    select(
      `axis_${letter}`,
      t("explore.axis", { letter }),
      features.map(([id, name]) => [id, `${letter}: ${name}`]),
      axes[position],
      (id) => ({ axes: axes.map((old, i) => (i === position ? id : old === id ? axes[position] : old)) }),
      bare,
    ),
  );
  const shown = pairsOf(views, settings);
  const pairs = () => [
    picks("pairs", t("explore.pairs"), features, shown, (id) => ({
      pairs: toggled(shown, id).slice(-views.mostPairs),
    })),
  ];
  return box("toolbar", "bv-row st-key-toolbar", [
    offered.length > 1 && segments("view", t("explore.view"), offered, view, (name) => ({ view: name })),
    isMap && fit.columns.length > 1 && toggle("axes", "axes", t("explore.axes")),
    isMap &&
      views.planes.length > 1 &&
      select(
        "plane",
        t("explore.plane"),
        named("plane", views.planes),
        plane,
        (name) => ({ plane: name }),
        bare,
      ),
    ...(isMap && count > 1 && plane !== "fisher" ? axisChoices : []),
    isMap && plane === "fisher" && !views.fisher && note(t("explore.no_plane")),
    view === "pairs" && count > views.mostPairs && folded("pairs menu", t("explore.pairs"), pairs, "bv-menu"),
    view !== "3d" && folded("display", t("explore.display"), () => display(session, fit, views), "bv-menu"),
  ]);
}

/**
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 * @param {Views} views
 */
function display({ t, settings, contents: { choices } }, fit, views) {
  const { hide, show, shading, sigmas } = settings;
  const extras =
    views.axes.length === 1
      ? ["histogram", "error"]
      : [
          ...["equal_scales", "diamonds"].slice(0, fit.columns.length - 1),
          ...(settings.view === "map" && planeOf(views, settings) === "fisher" ? ["arrows"] : []),
        ];
  /** @type {number[]} */
  const masses = sigmas.length ? [] : settings.mass;
  /** @type {(now: number[], value: number) => number[]} */
  const after = (now, value) => rising(toggled(now, value)).slice(0, MOST_CONTOURS);
  /** @type {(name: string, options: Option[], now: number[], change: (value: number) => import("../types.js").Change) => HTMLElement} */
  const contours = (name, options, now, change) =>
    titled(name, t(`explore.${name}`), picks(name, t(`explore.${name}`), options, now, change));
  return [
    box("layers", "", [
      ...choices.layers.map((layer) =>
        tick(layer, t(`explore.layer_${layer}`), !hide.includes(layer), () => ({
          hide: toggled(hide, layer),
        })),
      ),
      ...extras.map((extra) =>
        tick(extra, t(`explore.${extra}`), show.includes(extra), () => ({ show: toggled(show, extra) })),
      ),
    ]),
    select(
      "shading",
      t("explore.shading"),
      choices.shadings.map((name) => [name, t(`explore.shading_${name}`)]),
      shading,
      (name) => ({ shading: name }),
    ),
    contours(
      "mass",
      rising(choices.masses, settings.mass).map((mass) => [mass, `${short(100 * mass)}%`]),
      masses,
      (mass) => ({
        mass: after(masses, mass).length ? after(masses, mass) : null,
        sigmas: null,
      }),
    ),
    contours(
      "sigmas",
      rising(choices.sigmas, sigmas).map((radius) => [radius, `${radius}σ`]),
      sigmas,
      (radius) => ({ sigmas: after(sigmas, radius) }),
    ),
  ];
}
