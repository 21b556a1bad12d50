/** The file's Explore: a toolbar, the board, and the fitted model in numbers. */

import { normalised } from "../controls/priors.js";
import { only } from "./address.js";
import { explanationOf } from "./explanation.js";
import { aboutTable, checkAgainst, featuresOf, heldFit, heldSolid, ofSolid } from "./holdings.js";
import { axesOf, columnOf, mapOf, sceneOf, viewOf } from "./scenes.js";
import { toolbar } from "./toolbar.js";
import { box, component, folded, keep, note, press, sheet, warning } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{parts: import("./widgets.js").Child[], result?: import("../types.js").Result}} Page */

/**
 * What stands in place of something that the file does not hold.
 * @param {Session} session
 * @param {string} why
 * @param {import("./widgets.js").Child[]} ways
 * @returns {Page}
 */
export function lacking(session, why, ...ways) {
  const back = press("back", session.t("export.to_start"), session.toExported(session.ofStep));
  return { parts: [warning(why), box("ways", "bv-row", ways.length ? ways : [back])] };
}

/**
 * @param {Session} session
 * @param {boolean} plain A lesson's board has no toolbar, and no folded sections below.
 * @returns {Page}
 */
export function explore(session, plain) {
  const [{ t }, fit] = [session, heldFit(session)];
  if (!featuresOf(session).length) return { parts: [warning(t("error.no_features"))] };
  if (!fit || fit.problem) return lacking(session, fit?.problem ?? t("export.no_fit"));
  checkAgainst(session, fit);
  const { staged, stamp } = session;
  const [{ views }, { solid }] = [fit, aboutTable(session)];
  const isSolid = views && viewOf(views, staged) === "3d";
  const figure = isSolid ? heldSolid(session) : null;
  if (isSolid && !figure) {
    const toSolid = solid && only(session.address.decode(solid.settings), [...ofSolid(session), "view"]);
    const toMap = press("map", t("export.to_map"), { view: null });
    return lacking(
      session,
      t("export.no_solid"),
      toMap,
      toSolid && press("solid", t("export.to_start"), toSolid),
    );
  }
  const lock = [...staged.lock, ...(figure ? ["priors", "explain"] : []), ...unoffered(session, fit)];
  const scene = keep(`scene ${stamp}`, () => ({
    ...sceneOf(fit, { ...staged, lock }, stamp),
    // A teacher's own question takes the place of the usual one.
    ...(session.contents.heading.text && !session.contents.inCell && { intro: null }),
  }));
  const priors = normalised(staged.priors ?? scene.frequencies);
  const parts = [
    !plain && views && !staged.lock.includes("view") && toolbar(session, fit, views, Boolean(solid)),
    figure && note(t("export.solid")),
    component("board", "board", scene),
    ...(plain || staged.lock.includes("explain") ? [] : details(session, fit, priors)),
  ];
  return {
    parts,
    result: {
      stamp,
      priors,
      scale: staged.scale,
      row: staged.row,
      explanation: explanationOf(fit, staged),
      figure,
    },
  };
}

/**
 * The controls whose buttons on the board would lead to what the file does not hold.
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 */
function unoffered(session, { views }) {
  const ids = aboutTable(session).switches.map(([id]) => id);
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
  const equations = () => {
    const { kind, axes, gaussians } = mapOf(fit, views, settings);
    const titles = kind === "fisher" ? null : axes.map(({ id }) => columnOf(fit, id).fittedTitle);
    const [classes, risky] = [
      scene.classes.map(({ name }) => name),
      Boolean(settings.costs || settings.reject),
    ];
    return [
      component("equations", "equations", {
        text: words.text,
        classes,
        gaussians,
        titles,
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
      sheet("loadings", views.fisher.sheet),
    folded("gaussians", t("details.gaussians"), () => [sheet("gaussians", views.gaussiansSheet)]),
    folded("boundaries", t("details.boundaries"), equations),
  ];
}
