/** A figure that Python has made whole. */

import { html } from "../dom.js";
import { asTurned, config, loadPlotly, plotly, startKinds, themed, themeOf } from "./plot.js";

export class FigureView {
  /** @param {(data: any) => void} [clicked] Gets the point's customdata. */
  constructor(clicked) {
    this.clicked = clicked;
    /** @type {any} */
    this.graph = html("div", { class: "bv-graph" });
  }

  /**
   * @param {import("../types.js").Figure} figure
   * @param {import("../types.js").Texts} text
   */
  async show(figure, text) {
    await loadPlotly();
    const { graph, clicked } = this;
    if (!graph.clientWidth) return;
    const theme = themeOf(graph);
    const { data, layout } = structuredClone(figure);
    // Python does not know the theme, so it marks the traces that take the text's colour.
    for (const trace of data.filter(({ meta }) => meta === "ink")) {
      trace.marker = { ...trace.marker, color: theme.text };
      trace.line = { ...trace.line, color: theme.text };
    }
    // The camera is the user's. A constant uirevision keeps it, and any zoom, through every redraw.
    const sized = { ...layout, width: graph.clientWidth, height: graph.clientHeight, uirevision: "kept" };
    if (layout.scene) {
      // From where Python puts it, a narrow picture would lose its axes' titles.
      const back = Math.max(1, (1.45 * sized.height) / sized.width);
      for (const letter of "xyz") layout.scene.camera.eye[letter] *= back;
    }
    startKinds(data);
    const first = !graph.layout;
    await plotly().react(
      graph,
      data,
      asTurned(themed(sized, theme), graph),
      config(layout.scene ? ["resetCameraLastSave3d"] : [], text),
    );
    if (first && clicked)
      graph.on("plotly_click", (/** @type {any} */ { points }) => clicked(points[0].customdata));
  }
}
