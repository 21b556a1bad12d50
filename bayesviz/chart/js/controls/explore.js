/** Explore, on both hosts: a toolbar, the board, and below it the fitted model in numbers. */

import { arrange, html, memoizer } from "../dom.js";
import { sceneOf } from "../scene/fit.js";
import { Board } from "./board.js";
import { equationTables } from "./equations.js";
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
    this.toolbar.element.classList.add("bv-view-choices");
    this.board = new Board(this.element, send, pending);
    this.details = new WidgetPanel(send, details);
    const { area } = this.board;
    // The equations follow the priors and the zoom, as the picture does.
    area.painted = () =>
      !area.state?.dragged && this.details.widgets.isOpen("boundaries") && this.details.redraw();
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
    if (hasDetails) this.details.show({ fit, scene, area: this.board.area }, settings);
    if (this.board.latest?.[0] !== scene || this.board.latest[1] !== result) this.board.show(scene, result);
  }

  dispose() {
    this.board.dispose();
    this.element.remove();
  }
}

/**
 * @param {import("./widgets.js").Widgets} widgets
 * @param {{fit: Fitted["fit"], scene: import("../types.js").Scene, area: Board["area"]}} shown
 */
function details({ fold, keep, note }, { fit, scene, area }) {
  const { key, text, view, picture } = scene;
  const equations = () => {
    const { scene: drawn, state, flat } = area;
    if (!drawn || !state) return [];
    const subject = JSON.stringify([drawn.key, state.rule.priors, flat.panels.map(({ frame }) => frame)]);
    return [keep(`equations ${subject}`, () => equationTables(drawn, state.rule, area))];
  };
  return [
    fit.words.skipped ? note(fit.words.skipped) : null,
    picture?.kind === "fisher" && keep(`loadings ${key}`, () => loadingsTable(fit)),
    view !== "tables" &&
      fold("gaussians", text["details.gaussians"], () => [keep(`tables ${key}`, () => gaussianTables(fit))]),
    view !== "tables" && fold("boundaries", text["details.boundaries"], equations),
  ];
}
