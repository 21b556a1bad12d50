/** One slider per class. They always sum to 1. */

import { assign, button, classLabel, html } from "../dom.js";
import { say } from "../format.js";
import { afterTyping, normalised, sum, writtenPriors } from "../maths/priors.js";
import { grip } from "./grip.js";
import { NumberBox, notice } from "./number_box.js";

/** The log-odds scale runs from one in a million to a million to one. */
const DECADES = 6;
/** Below this, a prior is hard to set on the plain scale, and the log-odds scale is offered. */
const RARE = 0.02;
const KEY_PAUSE_MS = 250;
/** While a slider is dragged, numbers are rewritten only this often, and as soon as it rests. */
const TEXT_PAUSE_MS = 120;
/** The settings that move these sliders. */
export const PRIOR_SETTINGS = ["priors", "shares", "scale"];

/** @type {(priors: number[]) => number[]} */
const forAddress = (priors) => priors.map((prior) => Number(prior.toPrecision(9)));
/** @type {(priors: number[], others: number[]) => boolean} By more than an address rounds them. */
const differ = (priors, others) => priors.some((prior, k) => Math.abs(prior - others[k]) > 1e-7);

export class Priors {
  /** True from the first movement until the value has been sent. */
  busy = false;
  /** @type {number | null} How often the pressed slider has moved. Null while none is pressed. */
  moves = null;
  /** The slider that the browser is moving, which must not be moved under it. */
  held = -1;
  /** True from when `grip` first moves a slider until its release is over. */
  gripped = false;
  logOdds = false;
  /** @type {number[]} The classes whose typed priors are kept while others are typed, the latest first. */
  typed = [];
  /** True in a frame of a drag that leaves the numbers as they are. */
  hurried = false;
  /** The priors of the last frame, and when numbers were last written. */
  shown = { values: /** @type {number[]} */ ([]), writtenAt: 0 };
  timer = 0;
  frameRequest = 0;

  /**
   * @param {Pick<import("../types.js").Scene, "classes" | "frequencies" | "text">} scene
   * @param {() => void} moved Called on every movement.
   * @param {import("../types.js").Send} send Called on release.
   * @param {boolean} hasData False if the frequencies are not those of a table.
   */
  constructor({ classes, frequencies, text }, moved, send, hasData = true) {
    this.values = frequencies;
    this.frequencies = frequencies;
    this.moved = moved;
    this.send = send;
    /** For each class, the ratios of the other priors. They are remembered while those are all 0. */
    this.ratios = classes.map(() => frequencies);
    this.problem = notice();
    this.rows = classes.map((style, k) => {
      const slider = html("input", {
        type: "range",
        step: "any",
        style: `--colour:${style.colour}`,
        "aria-label": say(text, "prior_of", style),
        // Firefox places the handle itself on release, slightly off the prior that was shown.
        oninput: () => (this.gripped ? this.draw() : this.move(k, this.fromSlider(slider.valueAsNumber))),
        onpointerdown: (press) => this.holdUntilRelease(k, press),
        // Every arrow key is a change of its own, so wait for a pause.
        onchange: () => this.commitAfter(KEY_PAUSE_MS),
      });
      const box = new NumberBox(
        { text, notice: this.problem },
        { min: 0, max: 1, advice: text.prior_range },
        { "aria-label": say(text, "exact_prior_of", style) },
        (prior) => this.type(k, prior),
      );
      const element = html("div", { class: "bv-prior" }, classLabel(style), slider, box.element);
      return { slider, box, element };
    });
    this.scale = html("input", {
      type: "checkbox",
      role: "switch",
      onchange: () => {
        this.show(this.values, this.scale.checked);
        send({ scale: this.scale.checked ? "log_odds" : null });
      },
    });
    const equal = () =>
      this.choose(
        classes.map(() => 1 / classes.length),
        classes.map(() => 1),
      );
    this.equal = button(text.equal, equal, { hidden: true });
    this.fromData = button(text.from_data, () => this.choose(frequencies, null), { hidden: true });
    this.scaleChoice = html("label", { class: "bv-switch", hidden: true }, this.scale, text.log_odds);
    this.list = html("div", { class: "bv-prior-list" }, ...this.rows.map(({ element }) => element));
    this.element = html(
      "div",
      { class: "bv-priors" },
      html("div", { class: "bv-heading" }, html("h2", {}, text.priors), this.equal, hasData && this.fromData),
      html("p", { class: "bv-note bv-meaning" }, text.priors_meaning),
      this.list,
      this.problem,
      this.scaleChoice,
    );
    this.show(frequencies);
  }

  /** True while a slider is dragged, but not for a click on its track. */
  get dragged() {
    return (this.moves ?? 0) > 1;
  }

  /** @param {number[]} values */
  show(values, logOdds = this.logOdds) {
    if (differ(values, this.values)) this.typed = [];
    this.logOdds = logOdds;
    this.take(values, -1);
    this.draw();
    const [isEqual, isOwn] = [values.map(() => 1 / values.length), this.frequencies].map(
      (usual) => !differ(values, usual),
    );
    // Each appears once it is of use. It stays while the focus is here, so that it never vanishes under a hand.
    const inUse = this.element.contains(document.activeElement);
    this.equal.hidden = isEqual && (this.equal.hidden || !inUse);
    this.fromData.hidden = isOwn && (this.fromData.hidden || !inUse);
    this.scaleChoice.hidden =
      !logOdds && Math.min(...values) >= RARE && document.activeElement !== this.scale;
  }

  /**
   * @param {number[]} values
   * @param {number} held
   */
  take(values, held) {
    this.values = values;
    this.held = held;
    this.ratios = this.ratios.map((last, k) =>
      normalised((values.some((value, j) => value && j !== k) ? values : last).with(k, 0)),
    );
  }

  drawFrame() {
    const { shown, values } = this;
    const isMoving = this.dragged && values !== shown.values;
    this.frameRequest = 0;
    shown.values = values;
    if (!isMoving || performance.now() - shown.writtenAt > TEXT_PAUSE_MS) return this.draw();
    this.hurried = true;
    this.placeSliders();
    this.frameRequest = requestAnimationFrame(() => this.drawFrame());
  }

  draw() {
    const { values, logOdds } = this;
    this.hurried = false;
    this.shown.writtenAt = performance.now();
    this.scale.checked = logOdds;
    const texts = writtenPriors(values);
    for (const [k, { slider, box }] of this.rows.entries()) {
      assign(slider, { min: logOdds ? -DECADES : 0, max: logOdds ? DECADES : 1, "aria-valuetext": texts[k] });
      box.show(values[k], texts[k]);
    }
    this.placeSliders();
  }

  placeSliders() {
    const { values, logOdds, held } = this;
    for (const [k, { slider }] of this.rows.entries()) {
      const position = logOdds
        ? Math.max(-DECADES, Math.min(DECADES, Math.log10(values[k] / sum(values.with(k, 0)))))
        : values[k];
      if (k !== held) slider.valueAsNumber = position;
      slider.style.setProperty("--filled", `${100 * (logOdds ? 0.5 + position / (2 * DECADES) : position)}%`);
    }
  }

  /** @param {number} position */
  fromSlider(position) {
    if (!this.logOdds) return Math.round(position * 1000) / 1000;
    const smaller = Number((1 / (1 + 10 ** Math.abs(position))).toPrecision(3));
    return position < 0 ? smaller : 1 - smaller;
  }

  /**
   * @param {number} k
   * @param {number} prior
   */
  move(k, prior, held = k) {
    this.busy = true;
    this.typed = [];
    clearTimeout(this.timer);
    assign(this.problem, { hidden: true });
    if (this.moves !== null) this.moves++;
    this.take(
      this.ratios[k].map((share, j) => (j === k ? prior : share * (1 - prior))),
      held,
    );
    // A mouse reports more often than the screen is drawn.
    this.frameRequest ||= requestAnimationFrame(() => this.drawFrame());
    this.moved();
  }

  /**
   * @param {number} k
   * @param {number} prior
   */
  type(k, prior) {
    const typed = [k, ...this.typed.filter((other) => other !== k)];
    const { values, pending } = afterTyping(this.values.with(k, prior), typed, this.ratios[k]);
    this.choose(values, forAddress(values));
    this.typed = pending;
  }

  /**
   * @param {number[]} values
   * @param {number[] | null} priors The same, as the address should say it.
   */
  choose(values, priors) {
    this.busy = false;
    this.typed = [];
    this.problem.hidden = true;
    this.show(values);
    this.moved();
    this.send({ priors });
  }

  /**
   * @param {number} k
   * @param {PointerEvent} press
   */
  holdUntilRelease(k, press) {
    if (press.button !== 0) return;
    clearTimeout(this.timer);
    this.moves = 0;
    // A box that grows with its number would shorten the slider under the hand, and so change the number.
    this.list.style.gridTemplateColumns = getComputedStyle(this.list).gridTemplateColumns;
    const done = new AbortController();
    const follow = (/** @type {number} */ position) => {
      this.gripped = true;
      this.move(k, this.fromSlider(position), -1);
    };
    if (press.pointerType === "mouse") grip(this.rows[k].slider, follow, done.signal);
    const release = () => {
      done.abort();
      if (this.dragged && this.element.isConnected) {
        // Once more, so that the picture comes to rest without waiting for an answer.
        this.move(k, this.values[k], this.held);
        this.draw();
      }
      this.moves = null;
      // After the slider's own last events.
      setTimeout(() => {
        this.gripped = false;
        this.list.style.gridTemplateColumns = "";
        this.commit();
      });
    };
    for (const name of ["pointerup", "touchend"])
      window.addEventListener(name, release, { signal: done.signal });
  }

  /** @param {number} pause */
  commitAfter(pause) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.commit(), pause);
  }

  commit() {
    if (!this.busy || !this.element.isConnected) return;
    this.busy = false;
    this.send({ priors: forAddress(this.values) });
  }
}
