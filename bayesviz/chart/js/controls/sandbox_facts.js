/** The sandbox's results: a few beside the picture, which follow a drag, and the whole rule written out below. */

import { unpack } from "../arrays.js";
import { assign, classLabel, html, maths, note, refill, table } from "../dom.js";
import { asLatex } from "../equations.js";
import { fixed, say, short } from "../format.js";
import { gaussianOf } from "../maths/normals.js";
import { thresholds, totals } from "../maths/outcomes.js";
import { fittedNumbers } from "../scene/sandbox.js";
import { WrittenRule } from "../scene/written_rule.js";
import { CopyButton } from "./copy.js";

/** @typedef {import("../types.js").Scene} Scene */
/** @typedef {ReturnType<typeof import("../scene/sandbox.js").trueNumbers>} Numbers */
/** @typedef {import("../maths/rule.js").Rule} Rule */

/**
 * Below 1e-8, the quadrature's own error would be what is shown.
 * @param {number} value
 */
const share = (value, digits = 4) =>
  value > 0 && value < 1e-8 ? "< 10⁻⁶ %" : `${short(100 * value, digits)}%`;

/** @param {string} text A class's name after an underscore is a subscript. */
const formula = (text) =>
  maths(text).flatMap((piece) =>
    typeof piece === "string"
      ? piece.split(/_(\w)/).map((part, i) => (i % 2 ? html("sub", {}, part) : part))
      : piece,
  );

export class SandboxFacts {
  cards = html("div", { class: "bv-cards" });
  details = html("div");
  sheet = html("div", { class: "bv-sheet" });
  /** @type {string[]} These and the next are of the last result, and do not follow a drag. */
  notes = [];
  /** @type {string[][]} */
  ofFit = [];
  hasOtherShares = false;

  /** @param {import("../types.js").Texts} text */
  constructor(text) {
    this.copier = new CopyButton(text);
    const ontoggle = () => assign(this.cards, { "data-all": more.open });
    const more = html("details", { ontoggle }, html("summary", {}, text.more_numbers), this.details);
    this.beside = html("div", { class: "bv-scores" }, this.cards, more);
    this.below = html("section", { class: "bv-explain" }, html("h2", {}, text.rule_title), this.sheet);
  }

  /**
   * @param {Scene} scene
   * @param {Rule} rule
   * @param {Numbers} numbers
   * @param {boolean} isMoving What does not follow a drag is then faded.
   */
  show({ text, classes }, rule, { bayesError, bound, outcomes }, isMoving) {
    const { isPlain, hasCosts, rejects, reject } = rule;
    const { rates, error, risk, rejected } = totals(outcomes, rule);
    const digits = isMoving ? 3 : 4;
    /** @type {(title: string, value: string, look?: string) => HTMLElement} */
    const card = (title, value, look = "") =>
      html("div", { class: `bv-score ${look}` }, html("h2", {}, title), html("strong", {}, value));
    const [fitted, ...counts] = this.ofFit;
    refill(
      this.cards,
      card(text.bayes_error, share(bayesError, digits), isPlain ? "" : "bv-minor"),
      hasCosts && card(reject ? text.rule_risk : text.bayes_risk, short(risk, digits)),
      !isPlain && card(text.rule_error, share(error, digits), hasCosts ? "bv-minor" : ""),
      rejects && card(text.rule_rejected, share(rejected, digits)),
      fitted && card(fitted[0], fitted[1], "bv-settled"),
      ...counts.map(([title, value]) => card(title, value, "bv-settled bv-minor")),
      ...this.notes.map((each) => html("p", { class: "bv-changed bv-settled" }, ...maths(each))),
    );
    refill(
      this.details,
      html(
        "p",
        { class: "bv-changed bv-rates" },
        text.error_rates,
        ...rates.map((rate, k) => html("span", {}, classLabel(classes[k]), share(rate, 3))),
      ),
      bound !== null &&
        html("p", { class: "bv-changed bv-settled" }, say(text, "bound_short", { value: share(bound) })),
      this.hasOtherShares && html("p", { class: "bv-changed bv-settled" }, text["sandbox.other_shares"]),
    );
    for (const part of [this.beside, this.sheet]) assign(part, { "data-moving": isMoving });
  }

  /**
   * @param {import("../scene/sandbox.js").SandboxScene} scene
   * @param {Rule} rule
   * @param {Numbers} numbers
   */
  write(scene, rule, { bayesError, bound, outcomes }) {
    const [gaussians, fitted] = [scene.sandbox.normals.map(gaussianOf), fittedNumbers(scene, rule)];
    const [{ text, classes }, { isPlain, rejects, reject }] = [scene, rule];
    const wording = new WrittenRule(scene, gaussians, rule);
    const written = [wording.discriminants, wording.boundaries];
    this.notes = wording.summary(gaussians[0].mean.length === 1 ? thresholds(gaussians, rule) : null);
    this.hasOtherShares = Boolean(fitted) && !sharesAgree(scene, rule);
    this.ofFit = fitted ? fitCards(scene, rule, fitted) : [];
    const { rates, error, risk, rejected } = totals(outcomes, rule);
    // Among three or more classes, such a rule's changes are searched for, and the thinnest regions may be missed.
    const decimals = classes.length > 2 && !isPlain ? 4 : 6;
    const probability = (/** @type {number} */ value) =>
      Math.abs(value) < 1e3 ? fixed(value, decimals) : short(value, decimals);
    const titles = [...classes.map(classLabel), ...(rejects ? [text.legend_undecided] : []), text.error_rate];
    const rows = outcomes.map((row, k) => [
      classLabel(classes[k]),
      ...[...(rejects ? row : row.slice(0, -1)), rates[k]].map(probability),
    ]);
    /** @type {[string, number | null][]} */
    const numbers = [
      [text.bayes_error, bayesError],
      [text.bound, bound],
      [reject ? text.rule_risk : text.bayes_risk, risk],
      [text.rule_error, isPlain ? null : error],
      [text.rule_rejected, rejects ? rejected : null],
    ];
    const lines = numbers.flatMap(([title, value]) => (value === null ? [] : [[title, probability(value)]]));
    const tables = [
      table([text.cost_truth, ...titles], rows, { caption: text.outcomes }),
      table([], lines, { caption: text.overall }),
    ];
    this.copier.show({ label: text.copy_latex, content: asLatex(written.flatMap(({ lines }) => lines)) });
    refill(
      this.sheet,
      ...written.flatMap(({ about, lines }) => [
        note(...formula(about)),
        ...lines.map((line) => html("p", { class: "bv-equation" }, ...formula(line))),
      ]),
      this.copier.element,
      html("div", { class: "bv-level-tables" }, ...tables),
      note(text[reject ? "risk_help_reject" : rejects ? "risk_help_reject_cost" : "risk_help"]),
    );
  }
}

/**
 * Whether the classes' shares of the sample are about their priors.
 * @param {Scene} scene
 * @param {Rule} rule
 */
function sharesAgree({ rows }, { priors }) {
  const truth = Array.from(unpack(rows.truth));
  return priors.every(
    (prior, k) => Math.abs(prior - truth.filter((each) => each === k).length / rows.total) <= 0.020001,
  );
}

/**
 * @param {Scene} scene
 * @param {Rule} rule
 * @param {NonNullable<ReturnType<typeof fittedNumbers>>} fitted
 */
function fitCards({ text, rows }, rule, { outcomes, ...correct }) {
  const { error, risk } = totals(outcomes, rule);
  const [training, heldOut] = [correct.training, correct.heldOut].map((count) =>
    count === null ? "–" : `${count}/${rows.total}`,
  );
  return [
    rule.hasCosts ? [text.fitted_risk, `≈ ${short(risk, 2)}`] : [text.fitted_error, `≈ ${share(error, 2)}`],
    [text.training, training],
    [text.held_out, heldOut],
  ];
}
