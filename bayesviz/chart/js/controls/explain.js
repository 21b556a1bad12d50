/** "Why this class?": a short answer beside the map, and the whole derivation beneath it. */

import { assign, button, html, note, refill, setText, warning } from "../dom.js";
import { decisionSentence, posteriorBars } from "../draw/tooltip.js";
import { say, sentences } from "../format.js";
import { REJECTED } from "../maths/rule.js";
import { explaining, explainingRow, explainsSpots } from "../scene/explanation.js";
import { quotedOfPoint } from "../scene/quoted.js";
import { factorsTable, flipSentence, otherColourSentence, termsTable } from "./derivation.js";
import { formulas } from "./formulas.js";
import { LevelBox, levelTables } from "./levels.js";
import { between, NumberBox, notice } from "./number_box.js";

const LARGEST_NUMBER = 1e100;

export class Explain {
  /** @type {import("../types.js").Explanation | null} */
  explanation = null;
  /** @type {(() => void) | undefined} */
  repaint;

  /**
   * @param {import("../types.js").Scene} scene
   * @param {import("../types.js").Send} send
   * @param {boolean} canSlice
   */
  constructor(scene, send, canSlice) {
    const [{ text, features }, lastRow] = [scene, scene.fit?.table.lastRow ?? 0];
    this.scene = scene;
    const [measuring, finding] = [notice(), notice()];
    const measurement = {
      min: -LARGEST_NUMBER,
      max: LARGEST_NUMBER,
      optional: true,
      keepsMistakes: true,
      advice: text.type_number,
    };
    const positive = { ...measurement, min: 1 / LARGEST_NUMBER, advice: text.type_positive };
    this.send = send;
    this.boxes = features.map(({ id, log, levels }) => {
      if (levels) return new LevelBox(levels, text.not_measured, { name: id }, () => this.typed());
      const attributes = { name: id, placeholder: text.not_measured };
      return new NumberBox({ text, notice: measuring }, log ? positive : measurement, attributes, () =>
        this.typed(),
      );
    });
    this.tables = html("div", { class: "bv-level-tables" });
    this.tablesTitle = html("summary", {}, text.level_tables);
    this.foldedTables = html("details");
    this.row = new NumberBox(
      { text, notice: finding },
      { ...between(text, 1, lastRow, true), optional: true },
      { inputmode: "numeric", placeholder: text.row_number, "aria-label": text.find_row },
      (row) => send(row ? explainingRow(this.scene, row) : explaining()),
    );
    const sliceHere = () =>
      send({ view: null, plane: "slice", slice: Object.entries(this.explanation?.measured ?? {}) });
    this.slice = button(text.slice_here, sliceHere);
    this.canSlice = canSlice;
    this.compare = button(text.compare_models, () => send({ page: "evaluate", tab: "models" }));
    this.answer = html("div");
    this.actions = html(
      "div",
      { class: "bv-actions" },
      button(text.show_working, () => this.element.scrollIntoView({ behavior: "smooth", block: "nearest" })),
      this.slice,
    );
    this.clear = button(text.clear, () => send(explaining()));
    const row = html("label", { class: "bv-find", hidden: !lastRow }, text.row, this.row.element);
    const heading = html("div", { class: "bv-heading" }, html("h2", {}, text.why), row, this.clear);
    this.summary = html("div", { class: "bv-why" }, heading, finding, this.answer, this.actions);
    const toSummary = () => this.summary.scrollIntoView({ behavior: "smooth", block: "center" });
    this.brief = button("", toSummary, { class: "bv-button bv-brief" });
    this.derivation = html("div", { class: "bv-derivation" });
    this.formula = html("div");
    this.folded = html(
      "details",
      { ontoggle: () => this.repaint?.() },
      html("summary", {}, text.formula),
      this.formula,
    );
    const fields = features.map(({ title }, index) =>
      html("label", {}, html("span", {}, title), this.boxes[index].element),
    );
    this.element = html(
      "section",
      { class: "bv-explain" },
      html("h2", {}, text.working),
      note(scene.view === "tables" ? text.working_help_levels : text.working_help),
      html(
        "div",
        { class: "bv-fields bv-measurements", onfocusout: () => this.fade(), onkeyup: () => this.fade() },
        ...fields,
      ),
      measuring,
      this.derivation,
      this.folded,
      this.foldedTables,
    );
  }

  /** @returns {[string, number][]} What the boxes hold, by feature. */
  get measurements() {
    const filled = this.boxes.filter(({ value }) => Number.isFinite(value));
    return filled.map(({ element, value }) => [element.name, value]);
  }

  get isMistyped() {
    return this.boxes.some((box) => box instanceof NumberBox && box.refused);
  }

  /** While a box holds a mistake, the result is that of an earlier point. */
  fade() {
    for (const part of [this.summary, this.element]) assign(part, { "data-mistyped": this.isMistyped });
  }

  /** A slice follows the hidden values that are typed. */
  typed() {
    if (this.isMistyped) return;
    const typed = new Map(this.measurements);
    const slice = this.scene.picture?.sliders?.map(({ id, value }) => [id, typed.get(id) ?? value]);
    this.send(explaining({ point: [...typed], ...(slice && { slice }) }));
  }

  /**
   * The change that keeps a new point in the slice when a hidden value moves. A row stays where it is.
   * @param {string} id
   * @param {number} value
   */
  followSlice(id, value) {
    const box = this.boxes.find(({ element }) => element.name === id);
    if (this.explanation?.row !== null || !box || Number.isNaN(box.value)) return {};
    box.show(value);
    return { point: this.measurements };
  }

  /**
   * @param {import("../types.js").Explanation | null} explanation
   * @param {number | null} row The one that was asked for, even if it has no values to explain.
   * @param {boolean} outdated True if a newer answer is due.
   */
  show(explanation, row, outdated) {
    if (JSON.stringify(explanation?.measured) !== JSON.stringify(this.explanation?.measured))
      for (const box of [this.row, ...this.boxes]) if (box instanceof NumberBox) box.withdrawNotice();
    this.explanation = explanation;
    assign(this.summary, { "data-empty": !explanation });
    const measured = new Map(Object.entries(explanation?.measured ?? {}));
    this.fade();
    assign(this.element, { "data-subject": !explanation ? "none" : row ? "row" : "point" });
    if (!outdated && !this.isMistyped) {
      for (const box of this.boxes) box.show(measured.get(box.element.name));
      this.row.show(row);
    }
    for (const part of [this.clear, this.actions, this.folded, this.brief]) part.hidden = !explanation;
    const { features, tables, view, picture } = this.scene;
    const hidesSome = view !== "tables" && (features.length > 2 || tables.length > 0);
    const isOnSlice = picture?.sliders?.every(({ id, value }) => measured.get(id) === value);
    this.slice.hidden =
      !this.canSlice || !hidesSome || isOnSlice || features.some(({ id }) => !measured.has(id));
    this.foldedTables.hidden = view === "tables" || !tables.length;
    this.showTables(measured);
  }

  /** @param {Map<string, number>} measured */
  showTables(measured) {
    const choose = (/** @type {string} */ id, /** @type {number} */ level) => {
      this.boxes.find(({ element }) => element.name === id)?.show(level);
      this.typed();
    };
    const focused = document.activeElement?.getAttribute("data-level");
    refill(
      this.tables,
      ...levelTables(this.scene, measured, this.scene.locked.includes("explain") ? null : choose),
    );
    [...this.tables.querySelectorAll("button")].find((each) => each.dataset.level === focused)?.focus();
  }

  /**
   * @param {import("../maths/rule.js").Rule} rule
   * @param {number[][]} ratios
   */
  paint(rule, ratios) {
    const { scene, explanation } = this;
    const { text } = scene;
    if (!explanation) {
      const { value: row } = this.row;
      const hint = row
        ? say(text, "empty_row", { row })
        : text[
            scene.view === "tables" ? "why_hint_level" : explainsSpots(scene) ? "why_hint" : "why_hint_row"
          ];
      if (this.answer.textContent !== hint) refill(this.answer, note(hint));
      if (this.derivation.firstChild) refill(this.derivation);
      return;
    }
    this.repaint = () => this.paint(rule, ratios);
    const { decision, posteriors } = rule.logTerms(explanation.logLikelihoods);
    const otherColour = otherColourSentence(scene, explanation, rule);
    const logged = scene.features.filter(({ id, log }) => log && Object.hasOwn(explanation.measured, id));
    // The held-out rows that show it were decided on all the features.
    const isWhole = scene.features.every(({ id }) => Object.hasOwn(explanation.measured, id));
    const tooSure = isWhole && scene.fit?.words.overconfidence;
    const canCompare = !scene.locked.some((control) => control === "pages" || control === "model");
    const { truth, dimensions, logLikelihoods } = explanation;
    const verdict =
      truth !== null && decision !== REJECTED && text[decision === truth ? "is_right" : "is_wrong"];
    const decided = sentences(text, [decisionSentence(scene, { decision, posteriors }), verdict]);
    setText(this.brief, `↓ ${scene.classes[decision]?.name ?? text.legend_undecided}`);
    const ifFar = (/** @type {string} */ key) =>
      explanation.far && warning(say(text, key, { mass: scene.nearMass }));
    refill(
      this.answer,
      html(
        "p",
        { class: "bv-note bv-under" },
        this.subject(explanation),
        html("span", {}, text.term_posterior),
      ),
      posteriorBars(scene.classes, posteriors),
      html("p", {}, decided),
      otherColour && html("p", { class: "bv-note bv-other-colour" }, otherColour),
      ...quotedOfPoint(scene, explanation, rule).map((line) => html("p", {}, line)),
      ifFar("far_short") || (tooSure && warning(tooSure, " ", canCompare && this.compare)),
    );
    refill(
      this.derivation,
      scene.tables.length > 0 && factorsTable(scene, explanation),
      termsTable(scene, explanation, rule),
      html(
        "p",
        { class: "bv-conclusion" },
        this.subject(explanation),
        " ",
        html("strong", {}, decided),
        " ",
        flipSentence(scene, explanation, rule, ratios),
      ),
      ifFar("far"),
      dimensions > 0 && Math.max(...logLikelihoods) > 0 && note(text.density_above_one),
      logged.length > 0 &&
        note(say(text, "of_logarithms", { names: logged.map(({ title }) => title).join(", ") })),
    );
    if (this.folded.open) refill(this.formula, ...formulas(scene, explanation, rule));
  }

  /** @param {import("../types.js").Explanation} explanation */
  subject({ row, id, truth, measured }) {
    const { text, classes, features } = this.scene;
    const name = classes[truth ?? 0].name;
    if (id !== null) return say(text, truth === null ? "subject_id" : "subject_id_of", { id, name });
    if (row !== null) return say(text, truth === null ? "subject_row" : "subject_row_of", { row, name });
    const count = features.filter(({ id }) => Object.hasOwn(measured, id)).length;
    if (count === 0) return text.subject_spot;
    return say(text, count === features.length ? "subject_point" : "subject_partial", {
      count,
      total: features.length,
    });
  }
}
