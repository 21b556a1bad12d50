/** Look up recorded fits, and validate settings. */

import { same } from "../controls/widgets.js";
import { normalised } from "../maths/priors.js";
import { only } from "./address.js";
import { wholeFit } from "./fits.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("./types.js").Settings} Settings */

const OF_FEATURES = ["features", "drop"];

/** @param {Session} session The recorded tables that match the settings. A lesson's own comes first. */
function tablesOf(session) {
  const [side, { data }] = [session.openStep(), session.settings];
  return [
    side?.table && data === session.address.decode(side.settings).data && side.table,
    data === session.exported.data && session.contents.table,
  ].filter((table) => typeof table === "object");
}

/** @param {Session} session */
export const aboutTable = (session) =>
  (tablesOf(session)[0] ?? session.contents.table).about[session.settings.lang];

/**
 * @param {Session} session
 * @param {Settings} settings
 * @returns {string[]}
 */
export function featuresOf(session, { features, category, indicator, drop } = session.settings) {
  return [...new Set([...(features ?? aboutTable(session).usual), ...category, ...indicator])].filter(
    (name) => !drop.includes(name),
  );
}

/**
 * @template {{settings: import("./types.js").Parameters}} T
 * @param {Session} session
 * @param {T[]} records
 * @returns {T[]} Those that were fitted as the settings say, whatever their features.
 */
function withSameFitOptions({ address, settings }, records) {
  const names = address.names(({ part }) => part === "fit").filter((name) => !OF_FEATURES.includes(name));
  // A file that was exported on a few Fisher axes keeps them for LDA, and the other models have none.
  const isLda = settings.covariance === "full" && settings.pooling === 1;
  const wanted = only({ ...settings, ...(!isLda && { dimensions: null }) }, names);
  return records.filter((each) => same(only(address.decode(each.settings), names), wanted));
}

/** @param {Session} session */
export function recordedFit(session) {
  const wanted = featuresOf(session).toSorted();
  const fits = withSameFitOptions(
    session,
    tablesOf(session).flatMap(({ fits }) => fits),
  );
  const found = fits.find(({ settings }) =>
    same(session.address.decode(settings).features.toSorted(), wanted),
  );
  return found && wholeFit(found, session.settings.lang);
}

/** @param {Session} session */
export const recordedRanking = (session) =>
  withSameFitOptions(
    session,
    tablesOf(session).flatMap(({ rankings }) => rankings.map((each) => each[session.settings.lang])),
  ).at(0);

/**
 * Whether the priors, costs and rejection are those of a record.
 * @param {Session} session
 * @param {import("./types.js").Parameters} recorded
 */
export function hasRuleOf({ address, settings }, recorded) {
  /** @param {Settings} rule */
  const gist = ({ priors, costs, reject, reject_cost }) => [
    priors && normalised(priors),
    costs,
    reject,
    reject_cost,
  ];
  return same(gist(settings), gist(address.decode(recorded)));
}

/**
 * If a search picked the ticked features: what to expect of them. It follows analysis/caveats.py.
 * @param {Session} session
 */
export function selectionCaveat(session) {
  const [{ address, settings, t }, { pick, usual }] = [session, aboutTable(session)];
  const ticked = featuresOf(session);
  const areTicked = (/** @type {string[]} */ names) => same(names.toSorted(), ticked.toSorted());
  const teachers = pick ? address.decode(pick.settings).picked : [];
  const rankings = tablesOf(session).flatMap(({ rankings }) => rankings.map((each) => each[settings.lang]));
  const search = areTicked(teachers)
    ? pick
    : areTicked(settings.picked) && rankings.find(({ searched }) => searched === settings.searched);
  if (search) {
    const { covariance, pooling } = address.decode(search.settings);
    const isSame =
      covariance === settings.covariance &&
      pooling === settings.pooling &&
      hasRuleOf(session, search.settings);
    return isSame ? search.selection : [search.selection, t("export.other_search")].join(t("list.space"));
  }
  if (areTicked(settings.picked)) return t("caveat.picked");
  const picked = [...teachers, ...(usual.every((name) => ticked.includes(name)) ? [] : settings.picked)];
  return ticked.some((name) => picked.includes(name)) ? t("caveat.edited_pick") : null;
}

/** @param {Session} session The settings that a 3-D figure is made of. */
export const settingsOf3dFigure = ({ address }) => [
  ...address.names(({ part }) => part),
  "axes",
  "hide",
  "mass",
  "row",
  "point",
];

/** @param {Session} session */
export function recorded3dFigure(session) {
  const { figure3d } = aboutTable(session);
  /** @param {Settings} settings */
  const made = (settings) =>
    only({ ...settings, features: featuresOf(session, settings) }, settingsOf3dFigure(session));
  return figure3d && same(made(session.address.decode(figure3d.settings)), made(session.settings))
    ? figure3d.figure
    : null;
}

/**
 * Spell names as the table does, as analysis/checks.py would.
 * @param {Session} session
 */
export function checkNames(session) {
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
export function checkRule(session, [priors, costs, reject, rejectCost], classes) {
  const [weights, matrix] = [session.settings[priors], session.settings[costs]];
  if (weights && (weights.length !== classes || !weights.some(Boolean)))
    session.refuse([priors], "priors", { classes });
  if (matrix && matrix.length !== classes ** 2) session.refuse([costs], "costs", { classes });
  if (session.settings[reject] !== null && session.settings[rejectCost] !== null)
    session.refuse([rejectCost], "reject_twice", {});
}

/**
 * @param {Session} session
 * @param {import("./types.js").Fit} fit
 */
export function checkAgainst(session, { scene, columns }) {
  const { row } = session.settings;
  checkRule(session, ["priors", "costs", "reject", "reject_cost"], scene.classes.length);
  if (row > scene.lastRow) session.refuse(["row"], "unknown_row", { number: row, rows: scene.lastRow });
  for (const setting of ["slice", "point"]) {
    /** @type {[string, number][]} */
    const given = session.settings[setting];
    const impossible = given.find(([name, value]) => {
      const column = columns.find(({ id }) => id === name);
      return (
        (column?.log && value <= 0) ||
        (scene.tables?.some(({ id }) => id === name) && !column?.levels?.[value])
      );
    });
    if (impossible) session.refuse([setting], "setting", { name: impossible[0], value: impossible[1] });
  }
}
