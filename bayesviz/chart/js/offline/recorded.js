/** Look up what the file holds for the present settings. */

import { same, unpack } from "../arrays.js";
import { normalised } from "../maths/priors.js";
import { only } from "./address.js";
import { cellOf } from "./completion.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {import("../types.js").Settings} Settings */

const OF_FEATURES = ["features", "drop"];

/** @param {Session} session The recorded tables that match the settings. A lesson's own comes first. */
export function tablesOf(session) {
  const [side, { data, lang }] = [session.openStep(), session.settings];
  return [
    side?.table && data === session.address.decode(side.settings).data && side.table[lang],
    data === session.exported.data && session.contents.table[lang],
  ].filter((table) => typeof table === "object" && table !== null);
}

/** @param {Session} session */
export const aboutTable = (session) => tablesOf(session)[0] ?? session.contents.table[session.settings.lang];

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
 * @template {{settings: import("../types.js").Parameters}} T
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
  return fits.find(({ settings }) => same(session.address.decode(settings).features.toSorted(), wanted));
}

/** @param {Session} session */
export const recordedRanking = (session) => withSameFitOptions(session, rankingsOf(session)).at(0);

/** @param {Session} session */
const rankingsOf = (session) => tablesOf(session).flatMap(({ rankings }) => rankings);

/**
 * @param {Session} session
 * @returns {import("../records.js").ExplainedRow | null}
 */
export function explainedRow(session, row = session.settings.row) {
  if (!row) return null;
  const cells = recordedFit(session)?.fit?.columns.map((column) => [column.id, cellOf(column, row)]) ?? [];
  const truth = unpack(aboutTable(session).truth)[row - 1];
  return {
    values: Object.fromEntries(cells.filter(([, value]) => !Number.isNaN(value))),
    truth: truth < 0 ? null : truth,
    id: null,
  };
}

/**
 * Whether the priors, costs and rejection are those of a record.
 * @param {Session} session
 * @param {import("../types.js").Parameters} recorded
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
  const search = areTicked(teachers)
    ? pick
    : areTicked(settings.picked) &&
      rankingsOf(session).find(({ searched }) => searched === settings.searched);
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
  ...address.names(({ part }) => part === "fit" || part === "rule"),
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
