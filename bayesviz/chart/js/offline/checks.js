/** Check a file's settings after each change, as analysis/checks.py does on the dashboard. */

import { same } from "../arrays.js";
import { gaussianOf } from "../maths/normals.js";
import { sampleSize } from "../maths/sample.js";
import { givenGaussians } from "../scene/sandbox.js";
import { asText } from "./address.js";
import { aboutTable, recordedFit, tablesOf } from "./recorded.js";

/** @typedef {import("./session.js").Session} Session */

/** @param {Session} session */
export function check(session) {
  checkNames(session);
  const { normals } = givenGaussians(session.words.sandbox, session.settings);
  checkRule(session, ["shares", "losses", "reject_below", "reject_loss"], normals.length);
  const { probe, sample } = session.settings;
  const [classes, limit] = [normals.length, session.words.sandbox.limits.sample];
  if (Array.isArray(sample) && (sample.length !== classes || sampleSize(sample) > limit))
    session.refuse(["sample"], "sample_sizes", { classes, limit });
  if (probe.length > gaussianOf(normals[0]).mean.length)
    session.refuse(["probe"], "setting", { name: "probe", value: asText(probe) });
  const fit = session.shows !== "sandbox" && recordedFit(session)?.fit;
  if (fit) checkAgainst(session, fit);
}

/**
 * Spell names as the table does.
 * @param {Session} session
 */
function checkNames(session) {
  const { names, usual, classCount } = aboutTable(session);
  if (session.settings.priors === "equal") session.settings.priors = Array(classCount).fill(1);
  if (!tablesOf(session).length) return;
  const key = (/** @type {string} */ name) =>
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_]+/g, "");
  const spelled = (/** @type {string} */ name) =>
    names.includes(name) ? name : names.find((each) => key(each) === key(name));
  for (const setting of ["features", "drop", "axes", "pairs", "slice", "point"]) {
    /** @type {any[] | null} */
    const items = session.settings[setting];
    const unknown = items?.map((item) => [item].flat()[0]).find((name) => !spelled(name));
    if (unknown !== undefined)
      session.refuse([setting], "unknown_column", { name: unknown.slice(0, 60), names });
    else if (items)
      session.settings[setting] = items.map((item) =>
        Array.isArray(item) ? [spelled(item[0]), item[1]] : spelled(item),
      );
  }
  if (same(session.settings.features, usual)) session.settings.features = null;
}

/**
 * @param {Session} session
 * @param {string[]} names Those of the settings for the priors, the costs, and the two ways to reject.
 * @param {number} classes
 */
function checkRule(session, [priors, costs, reject, rejectCost], classes) {
  const [weights, matrix] = [session.settings[priors], session.settings[costs]];
  if (weights && (weights.length !== classes || !weights.some(Boolean)))
    session.refuse([priors], "priors", { classes });
  if (matrix && matrix.length !== classes ** 2) session.refuse([costs], "costs", { classes });
  if (session.settings[reject] !== null && session.settings[rejectCost] !== null)
    session.refuse([rejectCost], "reject_twice", {});
}

/**
 * @param {Session} session
 * @param {import("../records.js").FitRecord} fit
 */
function checkAgainst(session, { table, model, columns }) {
  const { row } = session.settings;
  checkRule(session, ["priors", "costs", "reject", "reject_cost"], table.classes.length);
  if (row > table.lastRow) session.refuse(["row"], "unknown_row", { number: row, rows: table.lastRow });
  for (const setting of ["slice", "point"]) {
    /** @type {[string, number][]} */
    const given = session.settings[setting];
    const impossible = given.find(([name, value]) => {
      const column = columns.find(({ id }) => id === name);
      return (
        (column?.log && value <= 0) ||
        (model.tables.some(({ id }) => id === name) && !column?.levels?.[value])
      );
    });
    if (impossible) session.refuse([setting], "setting", { name: impossible[0], value: impossible[1] });
  }
}
