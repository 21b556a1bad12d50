/** The picture with its legend and caption: a flat view or the 3-D figure, whichever the scene asks for. */

import { unpack } from "../arrays.js";
import { assign, button, html, refill, setText } from "../dom.js";
import { inOwnUnits, say } from "../format.js";
import { explaining, explainingRow, explainsSpots } from "../scene/explanation.js";
import { FigureView } from "./figure_view.js";
import { FlatView } from "./flat_view.js";
import { classEntries, Legend, markEntries } from "./legend.js";
import { listenForRows } from "./picking.js";
import { plotly } from "./plot.js";
import { saveMenu } from "./save.js";
import { Tooltip } from "./tooltip.js";

export class PlotArea {
  /** @type {import("../types.js").Scene | undefined} */
  scene;
  /** @type {import("../records.js").SpaceFigure | null | undefined} */
  figure;
  /** @type {import("./panel.js").State | undefined} */
  state;
  /** @type {(hit: import("./flat_view.js").Hit) => void} The sandbox puts a click to another use. */
  clicked = (hit) => this.click(hit);
  painted = () => {};

  /** @param {import("../types.js").Send} send */
  constructor(send) {
    this.send = send;
    this.tooltip = new Tooltip();
    this.flat = new FlatView({
      moved: () => this.state && this.paint(this.state),
      hover: (hit, event) => this.hover(hit?.rows ?? [], event),
      click: (hit) => this.clicked(hit),
    });
    this.view3d = new FigureView();
    listenForRows(this.view3d.graph, {
      hover: (rows, event) => this.hover(rows, event),
      click: (rows) => this.explainRow(this.wrongFirst(rows)[0]),
    });
    this.corner = html("div");
    /** Holds what stands in for a picture. */
    this.instead = html("div", { class: "bv-instead" });
    const graphs = [this.flat.graph, this.view3d.graph, this.instead];
    this.frame = html("div", { class: "bv-frame" }, ...graphs, this.corner);
    this.legend = new Legend();
    this.tools = html("span");
    this.caption = html("span");
    this.differing = html("span", { class: "bv-differing" });
    this.hint = html("span", { class: "bv-note" });
    this.action = html("span");
    const caption = html(
      "figcaption",
      {},
      this.caption,
      " ",
      this.differing,
      " ",
      this.hint,
      " ",
      this.action,
    );
    this.element = html(
      "div",
      { class: "bv-area" },
      this.frame,
      this.tooltip.element,
      this.legend.element,
      html("div", { class: "bv-under" }, caption, this.tools),
    );
  }

  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../records.js").SpaceFigure | null | undefined} figure
   */
  async show(scene, figure) {
    const { picture, text, view } = scene;
    this.flat.graph.hidden = !picture;
    this.view3d.graph.hidden = view !== "3d";
    this.instead.hidden = view !== "tables";
    if (picture) await this.flat.show(scene, picture);
    else if (figure) await this.view3d.show(figure, text);
    this.scene = scene;
    this.figure = figure;
    this.tooltip.element.hidden = true;
  }

  /**
   * The words and buttons under the picture.
   * @param {import("../types.js").Scene} scene
   */
  describe(scene) {
    const { caption, text, view } = scene;
    this.tools.hidden = view === "tables";
    setText(this.caption, caption.text);
    setText(this.hint, caption.hint);
    this.countDiffering(scene);
    refill(this.action, this.keepTwo(scene));
    refill(
      this.tools,
      saveMenu(text, () => this.forSaving()),
    );
  }

  /** @param {import("./panel.js").State} state */
  paint(state) {
    const { scene, flat } = this;
    this.state = state;
    if (!scene?.picture || flat.drawing?.scene !== scene) {
      this.legend.clear();
      if (scene?.view === "3d") this.painted();
      return;
    }
    const count = flat.paint(state);
    this.painted();
    if (state.hurried) return;
    this.countDiffering(scene, count);
    this.legend.paint(flat.drawing, flat, state.rule);
  }

  /**
   * @param {import("../types.js").Scene} scene
   * @param {number} count While it is 0, the sentence only keeps its room.
   */
  countDiffering({ text, picture, features }, count = 0) {
    const sentence = `differing_${picture?.kind}`;
    const applies = text[sentence] && !picture?.isCloseUp && !picture?.hide.includes("regions");
    setText(this.differing, applies ? say(text, sentence, { count, features: features.length }) : "");
    assign(this.differing, { style: !count && "visibility:hidden" });
  }

  /**
   * The button that makes the map the classifier's own.
   * @param {import("../types.js").Scene} scene
   */
  keepTwo({ text, locked, picture, fit, quoted }) {
    if (picture?.kind === "fisher" && fit?.model.offersAxes && !locked.includes("model") && !quoted)
      return button(text.keep_axes, () => this.send({ dimensions: 2 }));
    if (picture?.kind !== "marginal" || locked.includes("features")) return null;
    const ids = picture.axes.map(({ id }) => id);
    return button(text.keep_two, () => this.send({ features: ids, axes: ids }));
  }

  /**
   * Rows in one place, with any that is ringed first: that is the one the user is pointing at.
   * @param {number[]} rows
   */
  wrongFirst(rows) {
    const { scene, state } = this;
    if (!scene || !state) return [];
    const right = (/** @type {number} */ row) =>
      Number(state.decisions[row] === unpack(scene.rows.truth)[row]);
    const numbers = unpack(scene.rows.numbers);
    return rows.toSorted((a, b) => right(a) - right(b) || numbers[a] - numbers[b]);
  }

  /**
   * @param {number[]} rows
   * @param {{clientX: number, clientY: number}} pointer
   */
  hover(rows, pointer) {
    if (this.scene && this.state)
      this.tooltip.show(this.scene, this.state.rule, this.wrongFirst(rows), pointer);
    assign(this.frame, { "data-pointing": rows.length > 0 || this.opensPanels });
  }

  get opensPanels() {
    return Boolean(this.scene?.picture && !explainsSpots(this.scene));
  }

  /** @param {import("../types.js").Change} target */
  explain(target) {
    if (!this.scene?.locked.includes("explain")) this.send(explaining(target));
  }

  /** @param {number} row */
  explainRow(row) {
    const { scene } = this;
    if (scene && !scene.locked.includes("explain"))
      this.send(explainingRow(scene, unpack(scene.rows.numbers)[row]));
  }

  /** @param {import("./flat_view.js").Hit} hit */
  click({ panel, place, rows }) {
    const picture = this.scene?.picture;
    if (!picture) return;
    const axes = (panel.y === null ? [panel.x] : [panel.x, panel.y]).map((index) => picture.axes[index]);
    // Zoomed in, a click means more digits than the table's own.
    const values = axes.map((axis, index) => inOwnUnits(axis, place[index], this.flat.zoomed ? 2 : 0));
    if (rows.length) this.explainRow(this.wrongFirst(rows)[0]);
    else if (this.opensPanels) this.send({ view: null, plane: null, axes: axes.map(({ id }) => id) });
    else if (picture.kind === "fisher") this.explain({ spot: values });
    else {
      const hidden = picture.sliders?.map(({ id, value }) => [id, value]) ?? [];
      this.explain({ point: [...axes.map(({ id }, index) => [id, values[index]]), ...hidden] });
    }
  }

  /** @returns {import("./save.js").SavedFigure} */
  forSaving() {
    const { scene, state, flat } = this;
    const caption = [
      this.caption.textContent,
      !this.differing.style.visibility && this.differing.textContent,
      scene?.caption.details,
    ]
      .filter(Boolean)
      .join(" ");
    // The 3-D figure has a legend of its own.
    if (!scene?.picture || !state || !flat.drawing) return { graph: this.view3d.graph, legend: [], caption };
    const legend = [...classEntries(scene, state.rule.priors), ...markEntries(flat.drawing, flat)];
    return { graph: flat.graph, under: flat.layer, over: flat.overlay, legend, caption };
  }

  dispose() {
    for (const { graph } of [this.flat, this.view3d]) plotly()?.purge(graph);
  }
}
