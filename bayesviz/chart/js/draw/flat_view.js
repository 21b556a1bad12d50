/** A map, a line or a matrix of pairs: a transparent Plotly figure over an SVG layer that follows the priors. */

import { assign, html, refill, svg } from "../dom.js";
import { dataAt } from "../maths/field.js";
import { Rule } from "../maths/rule.js";
import { axes, axisNames, fittedRange, traces } from "./flat_figure.js";
import { LinePanel } from "./line_panel.js";
import { PlanePanel } from "./plane_panel.js";
import { config, loadPlotly, plotly, themed, themeOf } from "./plot.js";
import { StillPoints } from "./still_points.js";

/**
 * @typedef {object} Hit What lies under the pointer.
 * @property {import("../types.js").Panel} panel
 * @property {number[]} place In the axes' units.
 * @property {number[]} rows Drawn rows there, if any.
 */

const DOUBLE_CLICK_MS = 400;

export class FlatView {
  /** @type {(PlanePanel | LinePanel)[]} */
  panels = [];
  /** @type {import("./panel.js").Drawing | undefined} */
  drawing;
  /** @type {Record<string, any>} */
  home = {};
  subject = "";
  /** Plotly's, as JSON. */
  options = "";
  zoomed = false;
  /** The timer of a click that may yet turn out to be half of a double-click. */
  clickTimer = 0;

  /** @param {{moved(): void, hover(hit: Hit | null, event: PointerEvent): void, click(hit: Hit): void}} listener */
  constructor(listener) {
    this.listener = listener;
    this.layer = svg("svg", { class: "bv-layer", "aria-hidden": "true" });
    this.overlay = svg("svg", { class: "bv-layer bv-overlay", "aria-hidden": "true" });
    /** @type {any} */
    this.graph = html("div", { class: "bv-graph" }, this.layer, this.overlay);
    this.still = new StillPoints(this.graph);
    assign(this.graph, {
      onpointermove: (event) => listener.hover(event.buttons ? null : this.hit(event), event),
      onpointerleave: (event) => listener.hover(null, event),
      onpointerdown: (down) => {
        const hit = down.button === 0 && this.hit(down);
        // Plotly keeps the focus from moving, so an entry in a box would never end.
        if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
        // Plotly covers the page while the button is down, so the release is heard on the window.
        const released = (/** @type {PointerEvent} */ up) => {
          if (hit && Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 4) this.clicked(hit);
        };
        window.addEventListener("pointerup", released, { once: true });
      },
    });
  }

  /**
   * While the view is zoomed, two clicks reset it and do nothing else.
   * @param {Hit} hit
   */
  clicked(hit) {
    if (!this.zoomed) return this.listener.click(hit);
    const second = this.clickTimer;
    clearTimeout(second);
    const alone = () => {
      this.clickTimer = 0;
      this.listener.click(hit);
    };
    this.clickTimer = second ? 0 : setTimeout(alone, DOUBLE_CLICK_MS);
    if (second) this.reset();
  }

  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../types.js").Picture} picture
   */
  async show(scene, picture) {
    await loadPlotly();
    const { graph } = this;
    const { clientWidth: width, clientHeight: height } = graph;
    if (!width || !height) return;
    const drawing = {
      scene,
      picture,
      theme: themeOf(graph),
      atFrequencies: new Rule(scene.frequencies, scene),
    };
    // A zoom lasts only while the rows keep their places.
    const subject = JSON.stringify([
      picture.kind === "pairs",
      picture.axes.map(({ id, span }) => [id, span]),
    ]);
    this.zoomed &&= subject === this.subject;
    this.subject = subject;
    this.home = axes(drawing, [width, height]);
    const shown = structuredClone(this.home);
    if (this.zoomed) for (const name in shown) shown[name].range = graph.layout[name].range;

    const first = !graph.layout;
    const { zoom } = drawing.theme;
    const touch = matchMedia("(pointer: coarse)").matches;
    const margin = { l: (picture.kind === "line" ? 30 : 54) * zoom, r: 6, t: 4, b: 46 * zoom };
    // A drag scrolls the page on a touch screen, and moves any handles. The buttons still zoom.
    const still = picture.handles || touch;
    const dragmode = graph.layout?.dragmode ?? (still ? false : "zoom");
    const layout = { ...shown, width, height, margin, dragmode, showlegend: false, hovermode: false };
    const reset = {
      name: "reset",
      title: scene.text.reset_zoom,
      icon: plotly().Icons.home,
      click: () => this.reset(),
    };
    // Without hovering the buttons always show, so there are only as many as fit in the axes' corner.
    const buttons = touch ? ["zoom2d", reset] : ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", reset];
    const options = { ...config(buttons, scene.text), doubleClick: false };
    // Given options that differ, if only in a button's function, Plotly throws its figure away and starts anew.
    const kept = !first && this.options === JSON.stringify(options);
    this.options = JSON.stringify(options);
    await plotly().react(
      graph,
      traces(drawing, width - margin.l - margin.r),
      themed(layout, drawing.theme),
      kept ? undefined : options,
    );
    this.still.forget();
    if (first) {
      const moved = (/** @type {object} */ changes) => {
        this.zoomed ||= Object.keys(changes).some((name) => name.includes("range"));
        this.still.forget();
        this.arrange();
        this.listener.moved();
      };
      graph.on("plotly_relayout", moved);
      graph.on("plotly_relayouting", moved);
    }
    this.drawing = drawing;
    for (const layer of [this.layer, this.overlay]) assign(layer, { width, height });
    this.arrange();
  }

  async reset() {
    const ranges = Object.entries(this.home).map(([name, { range }]) => [`${name}.range`, [...range]]);
    // On a touch screen a drag scrolls the page again.
    const hand = matchMedia("(pointer: coarse)").matches ? { dragmode: false } : {};
    await plotly().relayout(this.graph, { ...Object.fromEntries(ranges), ...hand });
    this.zoomed = false;
  }

  /** Lay a fresh panel under each of Plotly's subplots. They are blank until `paint`. */
  arrange() {
    const { drawing } = this;
    if (!drawing) return;
    this.panels = [];
    for (const panel of drawing.picture.panels) {
      // The one use of Plotly's internals: where it put each axis. The browser tests guard it.
      const [x, y] = axisNames(drawing.picture, panel).map((name) => this.graph._fullLayout[name]);
      const place = { left: x._offset, top: y._offset, width: x._length, height: y._length };
      const frame = { ...place, xRange: fittedRange(x), yRange: fittedRange(y) };
      this.panels.push(new (panel.y === null ? LinePanel : PlanePanel)(panel, frame, drawing));
    }
    refill(this.layer, ...this.panels.map(({ element }) => element));
    refill(this.overlay, ...this.panels.map(({ overlay }) => overlay));
  }

  /**
   * @param {import("./panel.js").State} state
   * @returns {number} How many drawn rows the picture places in another region than their decision.
   */
  paint(state) {
    this.still.show(Boolean(state.dragged));
    return this.panels.reduce((differing, panel) => differing + panel.paint(state), 0);
  }

  /** @param {string} mark Its class, without the prefix. */
  shows(mark) {
    const drawn = `.bv-${mark}[d^=M]:not([visibility])`;
    return Boolean(this.layer.querySelector(drawn) ?? this.overlay.querySelector(drawn));
  }

  /**
   * @param {MouseEvent} event
   * @returns {Hit | null}
   */
  hit(event) {
    if (event.target instanceof Element && event.target.closest(".modebar")) return null;
    const box = this.graph.getBoundingClientRect();
    for (const panel of this.panels) {
      const { left, top, width, height } = panel.frame;
      const [x, y] = [event.clientX - box.left - left, event.clientY - box.top - top];
      if (x >= 0 && x <= width && y >= 0 && y <= height) {
        return { panel: panel.panel, place: dataAt(panel.frame, x, y), rows: panel.rowsNear(x, y) };
      }
    }
    return null;
  }
}
