/** The cost matrix and the two ways to reject, to be edited in place. */

import { button, classLabel, headerRow, html, note, tableRow, warning } from "../dom.js";
import { say } from "../format.js";
import { between, NumberBox, notice } from "./number_box.js";

const LARGEST_COST = 1e12;
/** Beyond this, columns are headed by the marker alone, which the rows explain. */
const LONGEST_HEADING = 20;
/** Beyond this, headings stand on end. */
const WIDEST_HEADING = 2;

/**
 * @typedef {object} CostsData
 * @property {import("../types.js").ClassStyle[]} classes
 * @property {import("../types.js").Texts} text
 * @property {string[]} names Those of the settings for the costs, the reject threshold and the reject cost.
 * @property {string | null} [overconfidence] A warning about the posteriors, on which both rest.
 */

/**
 * The editor, folded away. Its title says what is set.
 * @param {import("./widgets.js").Widgets} widgets
 * @param {CostsData} data
 * @param {Record<string, any>} settings
 */
export function costsFold({ fold, keep, send }, data, settings) {
  const { classes, text, names, overconfidence } = data;
  const [costs, threshold, rejectCost] = names.map((name) => settings[name]);
  const reject = Boolean(threshold) || rejectCost !== null;
  const title = costs && reject ? "both_set" : costs ? "costs_set" : reject ? "reject_set" : "costs_title";
  const content = () => {
    const editor = keep(JSON.stringify([classes, text.costs_title]), () => new CostEditor(data, send));
    editor.show(settings);
    return [overconfidence ? keep(overconfidence, () => warning(overconfidence)) : null, editor.element];
  };
  return [fold(names[0], text[title], content, costs || reject ? "bv-folded bv-set" : "bv-folded")];
}

class CostEditor {
  /**
   * @param {CostsData} data
   * @param {import("../types.js").Send} send
   */
  constructor({ classes, text, names }, send) {
    const [costs, reject, rejectCost] = names;
    this.names = names;
    const [group, rejecting] = [notice(), notice()].map((notice) => ({ text, notice }));
    const edited = () => {
      const plain = this.boxes.every((row, i) => row.every((box, j) => box.value === Number(i !== j)));
      send({ [costs]: plain ? null : this.boxes.flat().map(({ value }) => value) });
    };
    const cost = between(text, -LARGEST_COST, LARGEST_COST);
    /** @type {NumberBox[][]} */
    this.boxes = classes.map((truth) =>
      classes.map((decision) => {
        const title = say(text, "cost_of", { truth: truth.name, decision: decision.name });
        return new NumberBox(group, cost, { title, "aria-label": title }, edited);
      }),
    );
    this.reject = new NumberBox(
      rejecting,
      { ...between(text, 0, 1), optional: true },
      { placeholder: text.reject_off },
      (value) => send({ [reject]: value || null, ...(value > 0 && { [rejectCost]: null }) }),
    );
    this.rejectCost = new NumberBox(
      rejecting,
      { ...between(text, 0, LARGEST_COST), optional: true },
      { placeholder: text.reject_off },
      (value) => send(Number.isNaN(value) ? { [rejectCost]: null } : { [rejectCost]: value, [reject]: null }),
    );
    const upright = classes.some(({ name }) => name.length > WIDEST_HEADING) ? "bv-upright" : null;
    const head = html(
      "thead",
      {},
      headerRow(["", html("th", { scope: "colgroup", colspan: classes.length }, text.cost_decision)]),
      headerRow([
        text.cost_truth,
        ...classes.map((style) => html("th", { scope: "col", class: upright }, classLabel(style))),
      ]),
    );
    const rows = classes.map((style, i) =>
      tableRow([classLabel(style), ...this.boxes[i].map((box) => box.element)]),
    );
    const long = classes.some(({ name }) => name.length > LONGEST_HEADING);
    const table = html("table", { "data-long": long }, head, html("tbody", {}, ...rows));
    this.element = html(
      "div",
      { class: "bv bv-costs" },
      note(text.costs_help),
      html("div", { class: "bv-scroll" }, table),
      button(text.cost_reset, () => send({ [costs]: null })),
      group.notice,
      html("label", { class: "bv-reject" }, text.reject, this.reject.element),
      html("label", { class: "bv-reject" }, text.reject_cost, this.rejectCost.element),
      rejecting.notice,
      note(text.reject_help),
    );
  }

  /** @param {Record<string, any>} settings Costs go row by row. */
  show(settings) {
    const [costs, reject, rejectCost] = this.names.map((name) => settings[name]);
    this.reject.show(reject);
    this.rejectCost.show(rejectCost);
    for (const [i, row] of this.boxes.entries()) {
      for (const [j, box] of row.entries()) box.show(costs ? costs[i * row.length + j] : Number(i !== j));
    }
  }
}
