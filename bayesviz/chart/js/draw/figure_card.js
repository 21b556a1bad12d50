/** A still figure with its caption and its Save menu. */

import { unpack } from "../arrays.js";
import { html, refill, setText } from "../dom.js";
import { say, sentences } from "../format.js";
import { Rule } from "../maths/rule.js";
import { FigureView } from "./figure_view.js";
import { FlatView } from "./flat_view.js";
import { classEntries, legendItem, markEntries } from "./legend.js";
import { plotly, Queue } from "./plot.js";
import { saveMenu } from "./save.js";

/**
 * @typedef {object} Card A figure made by Python, or a small map at fixed priors.
 * @property {import("../types.js").Texts} text
 * @property {import("../types.js").Figure} [figure]
 * @property {import("../types.js").Scene & {priors: number[]}} [map]
 * @property {number} [height] Of a map.
 * @property {boolean} [legend] Whether a map has one on the page. Without it, the map is one of several small ones.
 */

export class FigureCard {
  /** @type {Card | undefined} */
  card;
  /** @type {string[]} What a map with a legend says of points that it would decide otherwise. */
  remarks = [];
  queue = new Queue();
  legend = html("div", { class: "bv-legend", hidden: true });

  /**
   * @param {Card} card
   * @param {import("../types.js").Send} send Gets the change that a clicked point carries.
   */
  constructor({ text, map, legend }, send) {
    this.view = map
      ? new FlatView({ moved: () => this.paintMap(), hover() {}, click() {} })
      : new FigureView((data) => data?.change && send(data.change));
    this.frame = html("div", { class: "bv-frame" }, this.view.graph);
    this.caption = html("figcaption");
    const under = html(
      "div",
      { class: "bv-under" },
      this.caption,
      (!map || legend) && saveMenu(text, () => this.forSaving()),
    );
    this.element = html("div", { class: "bv bv-card" }, this.frame, this.legend, under);
    this.resizes = new ResizeObserver(() => this.card && this.show(this.card));
    this.resizes.observe(this.frame);
  }

  /** @param {Card} card */
  show(card) {
    const { figure, map } = card;
    this.card = card;
    this.frame.style.height = `${(figure?.height ?? card.height ?? 250) / 15}em`;
    return this.queue.run(async () => {
      if (this.view instanceof FigureView && figure) await this.view.show(figure, card.text);
      if (this.view instanceof FlatView && map?.picture) await this.view.show(map, map.picture);
      this.paintMap();
      this.legend.hidden = !card.legend;
      if (card.legend)
        refill(
          this.legend,
          ...this.forSaving()
            .legend.filter(({ absent }) => !absent)
            .map(legendItem),
        );
      const { text, hint } = this.words;
      setText(this.caption, sentences(card.text, [text, ...this.remarks, hint]));
    });
  }

  get words() {
    return (this.card?.figure ?? this.card?.map)?.caption ?? { text: "", hint: "", details: "" };
  }

  paintMap() {
    const map = this.card?.map;
    if (!map || !(this.view instanceof FlatView)) return;
    const rule = new Rule(map.priors, map);
    const count = this.view.paint({
      rule,
      decisions: rule.decideAll(unpack(map.rows.training)),
      place: undefined,
    });
    const [differing, features] = [`differing_${map.picture?.kind}`, map.features.length];
    this.remarks = this.card?.legend && count ? [say(map.text, differing, { count, features })] : [];
  }

  /** @returns {import("./save.js").SavedFigure} */
  forSaving() {
    const { view } = this;
    const [map, caption] = [
      this.card?.map,
      [this.words.text, ...this.remarks, this.words.details].filter(Boolean).join(" "),
    ];
    if (!map || !(view instanceof FlatView) || !view.drawing)
      return { graph: view.graph, legend: [], caption };
    const legend = [...classEntries(map, map.priors), ...markEntries(view.drawing, view)];
    return { graph: view.graph, under: view.layer, over: view.overlay, legend, caption };
  }

  dispose() {
    this.resizes.disconnect();
    plotly()?.purge(this.view.graph);
  }
}
