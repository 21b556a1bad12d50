/** The file's Explore: the recorded fit for the settings, and the answer that Python would give with it. */

import { normalised } from "../maths/priors.js";
import { viewOf } from "../scene/fit.js";
import { only } from "./address.js";
import { completed } from "./completion.js";
import {
  aboutTable,
  explainedRow,
  featuresOf,
  recorded3dFigure,
  recordedFit,
  selectionCaveat,
  settingsOf3dFigure,
} from "./recorded.js";
import { box, button, component, note, warning } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {{parts: import("../controls/widgets.js").Child[], result?: import("../records.js").Answer}} Page */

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
 * @returns {Page}
 */
export function explore(session) {
  const [{ t, settings, stamp, contents }, found] = [session, recordedFit(session)];
  if (!featuresOf(session).length) return { parts: [warning(t("error.no_features"))] };
  const recorded = found?.fit;
  if (!recorded) return notInFile(session, found?.problem ?? t("export.no_fit"));
  const [{ figure3d, tickable }, { view, axes }] = [aboutTable(session), viewOf(recorded, settings)];
  const figure = view === "3d" ? recorded3dFigure(session) : null;
  if (view === "3d" && !figure) {
    const to3d =
      figure3d && only(session.address.decode(figure3d.settings), [...settingsOf3dFigure(session), "view"]);
    const toMap = button("map", t("export.to_map"), { view: null });
    return notInFile(session, t("export.no_solid"), toMap, to3d && button("3d", t("export.to_start"), to3d));
  }
  const fit = completed(recorded);
  // These controls would lead to what the file does not hold.
  const lacks = {
    priors: figure,
    explain: figure,
    table: true,
    model: true,
    pages: !contents.lessons.length,
    features: axes.some((axis) => !tickable.some(([id]) => id === axis)),
  };
  const lock = Object.entries(lacks).flatMap(([control, isLacking]) => (isLacking ? [control] : []));
  const file = { lock, has3d: Boolean(figure3d), hasQuestion: Boolean(session.question) && !contents.cell };
  return {
    parts: [figure && note(t("export.solid")), component("explore", "board", { stamp, fit, file })],
    result: {
      stamp,
      priors: normalised(settings.priors ?? fit.rows.counts),
      selection: fit.model.heldOut && selectionCaveat(session),
      row: explainedRow(session),
      figure,
    },
  };
}
