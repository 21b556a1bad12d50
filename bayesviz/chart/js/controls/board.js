/** The Explore screen: the picture, the priors, the scores and the explanation, kept in step. */

import { unpack } from "../arrays.js";
import { arrange, assign, button, html, memoizer, refill } from "../dom.js";
import { Queue, themeOf } from "../draw/plot.js";
import { PlotArea } from "../draw/plot_area.js";
import { Rule } from "../maths/rule.js";
import { explanationOf } from "../scene/explanation.js";
import { Explain } from "./explain.js";
import { PRIOR_SETTINGS, Priors } from "./priors.js";
import { ScorePanel } from "./scores.js";
import { SlicePanel } from "./slice.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {import("../types.js").Result} Result */

/** The invitation to drag a prior is then of no more use. */
let hasDragged = false;

export class Board {
  /** @type {Scene | undefined} */
  scene;
  /** @type {Result | undefined} The result whose picture is on the area. */
  result;
  /** @type {[Scene, Result] | undefined} The last pair to be given, which may not be drawn yet. */
  latest;
  /** @type {Priors | undefined} */
  priors;
  /** @type {ScorePanel | undefined} */
  scores;
  /** @type {SlicePanel | undefined} Only beside a slice. */
  slice;
  /** @type {Explain | undefined} */
  explain;
  /** True while the priors on screen are newer than the result. */
  ahead = false;
  frameRequest = 0;
  /** An id of what Plotly last drew, so that the same is not drawn twice. */
  plotted = "";
  queue = new Queue();
  /** Panels are rebuilt only when they must be, so that a slider keeps its focus and its drag. */
  part = memoizer();

  /**
   * @param {HTMLElement} parent
   * @param {import("../types.js").Send} send
   * @param {import("../types.js").Pending} pending
   */
  constructor(parent, send, pending) {
    this.send = send;
    this.pending = pending;
    this.area = new PlotArea(send);
    this.side = html("div", { class: "bv-side" });
    this.below = html("div", { class: "bv-below" });
    const column = html("div", { class: "bv-column" }, this.side);
    this.intro = html("p", { class: "bv-intro", hidden: true });
    this.screen = html("div", { class: "bv-screen" }, this.intro, this.area.element, column);
    this.element = html("div", { class: "bv bv-board" }, this.screen, this.below);
    parent.append(this.element);
    this.resizes = new ResizeObserver(() => this.latest && this.show(...this.latest));
    this.resizes.observe(this.area.frame);
  }

  /**
   * @param {Scene} scene
   * @param {Result} result
   */
  show(scene, result) {
    this.latest = [scene, result];
    if (scene !== this.scene) assign(this.element, { "data-stamp": null });
    const figure = scene.view === "3d" ? result.figure : null;
    return this.queue.run(async () => {
      // The words come before the picture is measured, since they take some of its room.
      this.updateHeader(scene, result);
      this.part("caption", scene.key, () => this.area.describe(scene));
      const { clientWidth, clientHeight } = this.area.frame;
      const plotted = JSON.stringify([
        scene.key,
        clientWidth,
        clientHeight,
        themeOf(this.element),
        figure && [result.priors, result.settings.row, result.settings.point],
      ]);
      if (plotted !== this.plotted) await this.area.show(scene, figure);
      this.plotted = plotted;
      // Nothing from here on waits, so the picture and the numbers change in the same frame.
      this.scene = this.area.scene;
      this.result = result;
      const priors = this.updatePanels(/** @type {Scene} */ (this.scene), result);
      this.ahead = priors.busy || this.pending(...PRIOR_SETTINGS);
      if (!this.ahead) priors.show(result.priors, result.settings.scale === "log_odds");
      this.paint();
      assign(this.element, { "data-stamp": result.stamp });
    });
  }

  /**
   * What stands above the picture.
   * @param {Scene} scene
   * @param {Result} _result
   */
  updateHeader({ key, intro, text, locked, conceal, quoted, view }, _result) {
    assign(this.screen, {
      "data-tables": view === "tables",
      "data-bare": locked.includes("priors") && conceal.includes("model"),
    });
    const start = () => this.send({ page: "lessons", lesson: 1, step: 1, reveal: 0 });
    this.intro.hidden = !intro || (hasDragged && (this.intro.hidden || key !== this.scene?.key));
    this.part("intro", [intro, locked], () =>
      refill(this.intro, intro, " ", !locked.includes("pages") && button(text.start_lesson, start)),
    );
    assign(this.element, { "data-conceal": conceal.join(" "), "data-quoted": quoted?.join(" ") });
  }

  /** @param {Scene} scene */
  priorsFor(scene) {
    const { classes, frequencies, text } = scene;
    this.priors = this.part(
      "priors",
      [classes, frequencies, text],
      () => new Priors(scene, () => this.moved(), this.send, !scene.sandbox),
    );
    this.priors.element.hidden = Boolean(scene.locked.includes("priors"));
    return this.priors;
  }

  /**
   * Put the panels beside and below the picture.
   * @param {Scene} scene
   * @param {Result} result
   */
  updatePanels(scene, result) {
    const { text, features, picture } = scene;
    const priors = this.priorsFor(scene);
    const sliders = picture?.sliders;
    this.scores = this.part("scores", result.stamp, () => new ScorePanel(scene, this.send));
    this.scores.showSelection(result.selection);
    this.slice =
      sliders &&
      this.part(
        "slice",
        [sliders.map(({ id, log, levels }) => [id, log, levels]), text],
        () =>
          new SlicePanel(
            scene,
            sliders,
            this.send,
            (id, value) => this.explain?.followSlice(id, value) ?? {},
          ),
      );
    // The answer to one control must not undo what the user has since done to the next.
    const overtaken = result !== this.latest?.[1];
    this.slice?.show(sliders ?? [], overtaken || this.pending("slice"));
    const isTables = scene.view === "tables";
    const canSlice = !scene.locked.includes("view");
    const explain = this.part(
      "explain",
      [
        features.map(({ id, log, levels }) => [id, log, levels]),
        text,
        canSlice,
        scene.fit?.table.lastRow,
        isTables,
      ],
      () => new Explain(scene, this.send, canSlice),
    );
    explain.scene = scene;
    explain.show(explanationOf(scene, result), result.settings.row, overtaken || this.pending("point"));
    this.explain = explain;
    const explains = !scene.locked.includes("explain");
    arrange(this.side, [
      priors.element,
      this.scores.element,
      this.slice?.element,
      explains && explain.summary,
    ]);
    arrange(this.area.corner, [explains && explain.brief]);
    arrange(this.area.instead, [isTables && explain.tables]);
    arrange(explain.foldedTables, [explain.tablesTitle, !isTables && explain.tables]);
    arrange(this.below, [explains && explain.element]);
    return priors;
  }

  moved() {
    this.ahead = true;
    hasDragged = true;
    // It keeps its room until the next picture, or the sliders would move under the hand.
    assign(this.intro, { style: "visibility:hidden" });
    this.frameRequest ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    const { scene, result, priors } = this;
    this.frameRequest = 0;
    if (!scene || !result || !priors || this.area.scene !== scene) return;
    const rule = new Rule(priors.values, scene);
    const { dragged, hurried } = priors;
    // Rings and scores wait for a later frame, so a hurried one need not decide the rows again.
    const decisions = (hurried && this.area.state?.decisions) || rule.decideAll(unpack(scene.rows.training));
    this.area.paint({ rule, decisions, place: this.explain?.explanation?.place, dragged, hurried });
    if (hurried) return this.moved(); // the numbers follow in a later frame
    if (!this.ahead && result.scores) this.scores?.show(result.scores, rule, "core");
    else this.scores?.follow(rule, decisions);
    this.explain?.paint(rule, priors.ratios);
    // The 3-D view is redrawn on release, and says so by fading meanwhile.
    assign(this.area.frame, { "data-stale": this.ahead && scene.view === "3d" });
  }

  dispose() {
    this.resizes.disconnect();
    this.area.dispose();
    this.element.remove();
  }
}
