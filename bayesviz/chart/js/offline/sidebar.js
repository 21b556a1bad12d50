/** The choices that define the classifier, as far as the file holds them. */

import { same } from "../arrays.js";
import { toggled } from "../controls/widgets.js";
import { html } from "../dom.js";
import { aboutTable, featuresOf, recordedFit } from "./recorded.js";
import { box, checkbox, component, keep, label, note, pills, select } from "./widgets.js";

/** @typedef {import("./session.js").Session} Session */
/** @typedef {[covariance: string, pooling: number]} Recipe */

/** @type {(session: Session) => Recipe} */
const recipeOf = ({ settings }) => [settings.covariance, settings.pooling];

/** @type {(session: Session, recipe: Recipe) => string} */
const nameOf = ({ contents: { models } }, recipe) =>
  Object.keys(models).find((name) => same(models[name], recipe)) ?? "custom";

/** @type {(session: Session, recipe: Recipe) => string} */
const plainTitle = (session, recipe) =>
  session.t(`model.short.${nameOf(session, recipe)}`, {
    shape: session.t(`shape.${recipe[0]}`),
    pooling: recipe[1],
  });

/** @param {Session} session */
export function modelTitle(session) {
  const [model, { shrinkage }] = [plainTitle(session, recipeOf(session)), session.settings];
  return shrinkage ? session.t("model.shrunk", { model, shrinkage }) : model;
}

/**
 * @param {Session} session
 * @param {string} title
 * @param {Recipe[]} recipes
 */
export function modelChoice(session, title, recipes, onlyTables = false) {
  const [now, { t }] = [recipeOf(session), session];
  const offered = recipes.some((each) => same(each, now)) ? recipes : [...recipes, now];
  const name = nameOf(session, now);
  return [
    select(
      "model",
      title,
      offered.map((each) => [each, plainTitle(session, each)]),
      now,
      ([covariance, pooling]) => ({ covariance, pooling }),
      { disabled: onlyTables },
    ),
    (onlyTables || name !== "custom") && note(t(onlyTables ? "model.about_tables" : `model.about.${name}`)),
  ];
}

/** @param {Session} session */
function featureChoice(session) {
  const { tickable } = aboutTable(session);
  const [ids, ticked, { t }] = [tickable.map(([id]) => id), featuresOf(session), session];
  const wide = session.contents.subsets.find((subset) => subset.some((id) => !ids.includes(id)));
  const ticks = tickable.map(([id, title]) =>
    checkbox(`feature ${id}`, title, ticked.includes(id), () => ({
      features: ids.filter((each) => toggled(ticked, id).includes(each)),
    })),
  );
  const isWide = Boolean(wide) && same(wide?.toSorted(), ticked.toSorted());
  /** @type {import("../controls/widgets.js").Option[]} */
  const extents = [
    [true, t("export.all_features", { count: wide?.length })],
    [false, t("export.choose_among", { count: ids.length })],
  ];
  return [
    label("features", t("sidebar.features")),
    wide &&
      ids.length > 0 &&
      pills("wide", t("sidebar.features"), extents, [isWide], (all) => ({ features: all ? wide : ids })),
    !isWide && box("features", "", ticks),
    !wide &&
      aboutTable(session).usual.length > ids.length &&
      note(t("export.some_features", { count: ids.length })),
    isWide && !ids.length && note(extents[0][1]),
  ];
}

/** @param {Session} session */
export function tableSidebar(session) {
  const { t, settings, words, contents } = session;
  const [fit, shown] = [
    recordedFit(session)?.fit,
    (/** @type {string} */ control) => !settings.lock.includes(control),
  ];
  return [
    shown("table") &&
      box("table", "bv-field", [
        label("table", t("sidebar.table")),
        keep(`table ${words.table}`, () => html("strong", {}, words.table)),
      ]),
    ...(shown("features") ? featureChoice(session) : []),
    ...(shown("model")
      ? modelChoice(session, t("sidebar.model"), contents.recipes, fit?.model.held.length === 0)
      : []),
    shown("costs") &&
      settings.page === "explore" &&
      fit &&
      component("costs", "costs", {
        classes: fit.table.classes,
        text: fit.table.text,
        names: ["costs", "reject", "reject_cost"],
        overconfidence: fit.words.overconfidence,
      }),
  ];
}
