/** The file's Explore: a toolbar, the board, and the fitted model in numbers. */

import { normalised } from "../maths/priors.js";
import { only } from "./address.js";
import { explanationOf } from "./explanation.js";
import {
  aboutTable,
  checkAgainst,
  featuresOf,
  recorded3dFigure,
  recordedFit,
  selectionCaveat,
  settingsOf3dFigure,
} from "./recorded.js";
import { axesOf, columnOf, mapOf, measuredIn, pairsOf, sceneOf, viewOf } from "./scenes.js";
import { box, button, component, fold, keep, note, warning } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{parts: import("../controls/widgets.js").Child[], result?: import("../types.js").Result}} Page */

/**
 * What stands in place of something that the file does not hold.
 * @param {Session} session
 * @param {string} why
 * @param {import("../controls/widgets.js").Child[]} ways
 * @returns {Page}
 */
export function notInFile(session, why, ...ways) {
  const back = button("back", session.t("export.to_start"), session.toExported(session.ofStep));
  return { parts: [warning(why), box("ways", "bv-row", ways.length ? ways : [back])] };
}

/**
 * @param {Session} session
 * @param {boolean} plain A lesson's board has no toolbar, and no folded sections below.
 * @returns {Page}
 */
export function explore(session, plain) {
  const [{ t }, fit] = [session, recordedFit(session)];
  if (!featuresOf(session).length) return { parts: [warning(t("error.no_features"))] };
  if (!fit || fit.problem) return notInFile(session, fit?.problem ?? t("export.no_fit"));
  checkAgainst(session, fit);
  const { stepSettings, stamp } = session;
  const [{ views }, { figure3d }] = [fit, aboutTable(session)];
  const is3d = views && viewOf(views, stepSettings) === "3d";
  const figure = is3d ? recorded3dFigure(session) : null;
  if (is3d && !figure) {
    const to3d =
      figure3d && only(session.address.decode(figure3d.settings), [...settingsOf3dFigure(session), "view"]);
    const toMap = button("map", t("export.to_map"), { view: null });
    return notInFile(session, t("export.no_solid"), toMap, to3d && button("3d", t("export.to_start"), to3d));
  }
  const lock = [
    ...stepSettings.lock,
    ...(figure ? ["priors", "explain"] : []),
    ...unavailableControls(session, fit),
  ];
  const scene = keep(`scene ${stamp}`, () => ({
    ...sceneOf(fit, { ...stepSettings, lock }, stamp),
    // A teacher's own question takes the place of the usual one.
    ...(session.question && !session.contents.cell && { intro: null }),
  }));
  const priors = normalised(stepSettings.priors ?? scene.frequencies);
  const parts = [
    !plain && views && !stepSettings.lock.includes("view") && toolbar(session, fit, views, Boolean(figure3d)),
    figure && note(t("export.solid")),
    component("board", "board", scene),
    ...(plain || stepSettings.lock.includes("explain") ? [] : details(session, fit, priors)),
  ];
  return {
    parts,
    result: {
      stamp,
      priors,
      scale: stepSettings.scale,
      selection: scene.rows.heldOut && selectionCaveat(session),
      row: stepSettings.row,
      explanation: explanationOf(fit, stepSettings),
      figure,
    },
  };
}

/**
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 * @param {import("./types.js").Views} views
 * @param {boolean} has3d Whether the file has a 3-D view.
 */
function toolbar({ words, settings }, { columns, resamples }, views, has3d) {
  const measured = views.sliders.filter(({ id }) => measuredIn(views).includes(id));
  /** @type {import("../controls/toolbar.js").Choices} */
  const choices = {
    text: words.text,
    views: measured.length > 1 ? ["map", "pairs", ...(has3d ? ["3d"] : [])] : ["map"],
    planes: views.planes,
    features: measured.map(({ id, name }) => [id, name]),
    count: columns.length,
    axes: axesOf(views, settings),
    pairs: pairsOf(views, settings),
    mostPairs: views.mostPairs,
    lacksFisher: !views.fisher,
    hasResamples: Boolean(resamples),
    fixed: viewOf(views, settings) === "3d",
  };
  return component("toolbar", "toolbar", choices);
}

/**
 * The controls whose buttons on the board would lead to what the file does not hold.
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 */
function unavailableControls(session, { views }) {
  const ids = aboutTable(session).tickable.map(([id]) => id);
  const axes = views ? axesOf(views, session.settings) : [];
  return [
    ...(session.contents.lessons.length ? [] : ["pages"]),
    ...(axes.every((id) => ids.includes(id)) ? [] : ["features"]),
  ];
}

/**
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 * @param {number[]} priors
 */
function details({ t, settings, words }, fit, priors) {
  const { views, skipped, scene } = fit;
  if (!views) return skipped ? [note(skipped)] : [];
  const titles = measuredIn(views).map((id) => columnOf(fit, id).shortTitle);
  const tables = () => [
    component("gaussians", "gaussian tables", {
      text: words.text,
      classes: scene.classes,
      counts: fit.counts,
      titles,
      gaussians: fit.gaussians,
      shared: settings.pooling === 1,
    }),
  ];
  const equations = () => {
    const { kind, axes, gaussians } = mapOf(fit, views, settings);
    const [classes, risky] = [
      scene.classes.map(({ name }) => name),
      Boolean(settings.costs || settings.reject) || settings.reject_cost !== null,
    ];
    return [
      component("equations", "equations", {
        text: words.text,
        classes,
        gaussians,
        titles: kind === "fisher" ? null : axes.map(({ id }) => columnOf(fit, id).fittedTitle),
        whole: kind === "whole",
        priors,
        risky,
      }),
    ];
  };
  return [
    skipped ? note(skipped) : null,
    settings.plane === "fisher" &&
      settings.view === "map" &&
      views.fisher &&
      component("loadings", "loadings", { text: words.text, titles, loadings: views.fisher.loadings }),
    fold("gaussians", t("details.gaussians"), tables),
    fold("boundaries", t("details.boundaries"), equations),
  ];
}
