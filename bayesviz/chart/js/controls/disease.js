/** The rare disease's picture: editable records, a tree of natural frequencies, and an array of icons. */

import { assign, html, note, refill, setText } from "../dom.js";
import { FigureCard } from "../draw/figure_card.js";
import { percent, say, significant } from "../format.js";
import { diseaseOf, headCount } from "../maths/disease.js";
import { between, NumberBox, notice } from "./number_box.js";

/** @typedef {import("../records.js").DiseaseRecord & {reveal?: number}} Form */

const COUNTS = ["ill_with", "ill_without", "healthy_with", "healthy_without"];
const ONE_IN = [2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000];

export class Disease {
  /** @type {number[]} The prevalence at each of the slider's stops. */
  stops = [];

  /**
   * @param {Form} form
   * @param {import("../types.js").Send} send
   */
  constructor(form, send) {
    const { text, most } = form;
    this.form = form;
    const group = { text, notice: notice() };
    const edited = () => send({ records: this.boxes.map(({ value }) => value) });
    /** @type {NumberBox[]} */
    this.boxes = COUNTS.map(() => new NumberBox(group, between(text, 0, most, true), {}, edited));
    const fields = COUNTS.map((name, i) =>
      html("label", {}, html("span", {}, text[`disease.${name}`]), this.boxes[i].element),
    );
    this.slider = html("input", {
      type: "range",
      "aria-label": text["disease.prevalence"],
      oninput: () => this.paint(),
      onchange: () => send({ prevalence: this.stops[this.slider.valueAsNumber] }),
    });
    this.oneIn = html("strong");
    this.tree = html("div");
    this.icons = new FigureCard({ text }, send);
    this.element = html(
      "div",
      { class: "bv bv-disease" },
      html("div", { class: "bv-fields" }, ...fields),
      group.notice,
      html(
        "div",
        {},
        html("div", { class: "bv-under" }, text["disease.prevalence"], this.oneIn),
        this.slider,
      ),
      this.tree,
      this.icons.element,
    );
  }

  /**
   * @param {Form} form
   * @param {Record<string, any>} settings
   */
  show(form, { records, prevalence, reveal }) {
    this.form = { ...form, reveal };
    for (const [index, box] of this.boxes.entries()) box.show(records[index]);
    if (!this.slider.matches(":active")) {
      this.stops = [...new Set([...ONE_IN.map((people) => 1 / people), prevalence])].sort((a, b) => b - a);
      Object.assign(this.slider, { max: this.stops.length - 1, value: this.stops.indexOf(prevalence) });
    }
    this.paint();
  }

  paint() {
    const { text, reveal } = this.form;
    const stop = this.slider.valueAsNumber;
    const town = diseaseOf(
      this.boxes.map(({ value }) => value),
      this.stops[stop],
    );
    const oneIn = say(text, "disease.one_in", { people: headCount(1 / town.prevalence) });
    setText(this.oneIn, oneIn);
    assign(this.slider, {
      "aria-valuetext": oneIn,
      style: `--filled:${(100 * stop) / (this.stops.length - 1)}%`,
    });
    // The step's text says why records cannot be used.
    this.tree.hidden = Number.isNaN(town.posterior);
    this.icons.element.hidden = this.tree.hidden || !reveal;
    if (this.tree.hidden) return;
    const fractional = [town.ill, town.healthy].some(({ has, lacks }) =>
      (headCount(has) + headCount(lacks)).includes("."),
    );
    const result = [
      fractional && note(text["disease.averages"]),
      html(
        "p",
        { class: "bv-result" },
        say(text, "disease.result", { posterior: significant(town.posterior, 6) }),
      ),
    ];
    refill(this.tree, treeOf(town, this.form), ...(reveal ? result : []));
    if (reveal) this.icons.show({ text, figure: iconArray(town.posterior, this.form) });
  }

  dispose() {
    this.icons.dispose();
  }
}

/**
 * @param {import("../maths/disease.js").Case} town
 * @param {Form} form
 */
function treeOf(town, { text, reveal }) {
  /** @type {(people: number | null, words: string, look?: string) => HTMLElement} */
  const box = (people, words, look = "") => {
    const count = say(text, "disease.count", { people: people === null ? "?" : headCount(people) });
    return html("div", { class: `bv-node ${look}` }, html("strong", {}, count), " ", words);
  };
  /** @type {(parent: HTMLElement, ...children: HTMLElement[]) => HTMLElement} */
  const fork = (parent, ...children) =>
    html(
      "div",
      { class: "bv-fork" },
      parent,
      html("div", {}, ...children.map((child) => html("div", {}, child))),
    );
  const branch = (/** @type {"ill" | "healthy"} */ group) => {
    const { has, lacks, rate } = town[group];
    return fork(
      box(has + lacks, text[`disease.${group}`], `bv-${group}`),
      box(reveal ? has : null, say(text, "disease.with", { share: percent(rate) }), `bv-${group} bv-symptom`),
      box(reveal ? lacks : null, say(text, "disease.without", { share: percent(1 - rate) }), `bv-${group}`),
    );
  };
  return fork(box(town.population, text["disease.people"]), branch("ill"), branch("healthy"));
}

/**
 * Of the people who have the symptom, how many are ill.
 * @param {number} posterior
 * @param {Form} form
 * @returns {import("../types.js").Figure}
 */
function iconArray(posterior, { text, styles }) {
  const [people, columns] = posterior >= 0.0005 || posterior === 0 ? [1000, 50] : [5000, 125];
  const [everyone, ill, size] = [[...Array(people).keys()], Math.round(people * posterior), 330 / columns];
  /** @type {(group: string, members: number[], opacity: number, size: number) => object} */
  const icons = (group, members, opacity, size) => ({
    type: "scatter",
    mode: "markers",
    name: text[`disease.${group}`],
    marker: { color: styles[group].colour, symbol: styles[group].symbol, size, opacity },
    hoverinfo: "skip",
    x: members.map((person) => person % columns),
    y: members.map((person) => Math.floor(person / columns)),
  });
  const hidden = { visible: false, fixedrange: true };
  return {
    data: [
      icons("healthy", everyone.slice(ill), 0.4, size),
      icons("ill", everyone.slice(0, ill), 1, Math.max(9, 1.4 * size)),
    ],
    layout: {
      xaxis: { ...hidden, range: [-1.5, columns] },
      yaxis: { ...hidden, range: [people / columns, -1.5] },
      margin: { l: 0, r: 0, t: 26, b: 0 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "constant" },
      showlegend: true,
    },
    caption: {
      text: say(text, "disease.icons", { people, ill: headCount(people * posterior) }),
      hint: "",
      details: "",
    },
    height: 235,
  };
}
