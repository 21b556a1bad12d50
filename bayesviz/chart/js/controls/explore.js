/** Explore, on both hosts: a toolbar, the board, and below it the fitted model in numbers. */

import { arrange, html, memoizer } from "../dom.js";
import { sceneOf } from "../scene/fit.js";
import { Board } from "./board.js";
import { equationsTable } from "./equations.js";
import { gaussianTables, loadingsTable } from "./parameters.js";
import { toolbar } from "./toolbar.js";
import { WidgetPanel } from "./widgets.js";

/** @typedef {import("../types.js").Settings} Settings */
/**
 * @typedef {object} Fitted
 * @property {string} stamp
 * @property {import("../records.js").FitRecord} fit
 * @property {{lock: string[], has3d: boolean, hasQuestion: boolean}} [file] An exported file cannot make a 3-D figure, or a refit.
 *   A teacher's question takes the place of the introduction.
 */

export class Explore {
  part = memoizer();

  /**
   * @param {HTMLElement} parent
   * @param {import("../types.js").Send} send
   * @param {import("../types.js").Pending} pending
   */
  constructor(parent, send, pending) {
    this.element = parent.appendChild(html("div", { class: "bv-stack" }));
    this.toolbar = new WidgetPanel(send, toolbar);
    this.board = new Board(this.element, send, pending);
    this.details = new WidgetPanel(send, details);
  }

  /**
   * @param {Fitted} fitted
   * @param {import("../types.js").Result} result
   * @param {Settings} wanted With the changes that are still on their way.
   */
  show(fitted, result, wanted) {
    const [{ fit, stamp, file }, { costs, reject, reject_cost, lock, quoted }] = [fitted, result.settings];
    const needsHost =
      fit.model.isCut || wanted.view === "3d" || wanted.show.includes("resamples") || wanted.slice === "row";
    // Another view is drawn at once. Another rule waits for its scores.
    const settings = needsHost ? result.settings : { ...wanted, costs, reject, reject_cost };
    const built = sceneOf(fit, { ...settings, lock: [...lock, ...(file?.lock ?? [])] }, { stamp });
    const scene = this.part("scene", built.key, () =>
      file?.hasQuestion ? { ...built, intro: null } : built,
    );
    const hasToolbar = !quoted && !lock.includes("view") && scene.view !== "tables";
    const hasDetails = !quoted && !lock.includes("explain");
    arrange(this.element, [
      hasToolbar && this.toolbar.element,
      this.board.element,
      hasDetails && this.details.element,
    ]);
    if (hasToolbar) this.toolbar.show({ ...fitted, result }, wanted);
    if (hasDetails) this.details.show({ fit, scene, result }, settings);
    if (this.board.latest?.[0] !== scene || this.board.latest[1] !== result) this.board.show(scene, result);
  }

  dispose() {
    this.board.dispose();
  }
}

/**
 * @param {import("./widgets.js").Widgets} widgets
 * @param {{fit: Fitted["fit"], scene: import("../types.js").Scene, result: import("../types.js").Result}} shown
 * @param {Settings} settings
 */
function details({ fold, keep, note }, { fit, scene, result: { priors } }, settings) {
  const { key, text, view, picture } = scene;
  const map = () => sceneOf(fit, { ...settings, view: "map" });
  const equations = () => [keep(`equations ${key} ${priors}`, () => equationsTable(map(), priors))];
  return [
    fit.words.skipped ? note(fit.words.skipped) : null,
    picture?.kind === "fisher" && keep(`loadings ${key}`, () => loadingsTable(fit)),
    view !== "tables" &&
      fold("gaussians", text["details.gaussians"], () => [keep(`tables ${key}`, () => gaussianTables(fit))]),
    view !== "tables" && fold("boundaries", text["details.boundaries"], equations),
  ];
}
