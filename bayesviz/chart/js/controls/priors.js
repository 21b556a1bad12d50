/** One slider per class. They always sum to 1. */

import { assign, button, classLabel, html } from "../dom.js";
import { halfUp, say } from "../format.js";
import { grip } from "./grip.js";
import { NumberBox, notice } from "./number_box.js";

/** The log-odds scale runs from one in a million to a million to one. */
const DECADES = 6;
const KEY_PAUSE_MS = 250;
/** The settings that move these sliders. */
export const PRIOR_SETTINGS = ["priors", "shares", "scale"];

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
  timer = 0;
  frameRequest = 0;

  /**
   * @param {import("../types.js").RuleScene} scene
   * @param {() => void} moved Called on every movement.
   * @param {import("../types.js").Send} send Called on release.
   */
  constructor({ classes, frequencies, text }, moved, send) {
    this.values = frequencies;
    this.moved = moved;
    this.send = send;
    /** For each class, the others' last shares of the rest that were not all zero. */
    this.ratios = classes.map(() => frequencies);
    this.problem = notice();
    this.rows = classes.map((style, k) => {
      const slider = html("input", {
        type: "range",
        step: "any",
        style: `--colour:${style.colour}`,
        "aria-label": say(text, "prior_of", style),
        // Firefox places the handle itself on release, a hair away from the prior that was shown.
        oninput: () => (this.gripped ? this.draw() : this.move(k, this.fromSlider(slider.valueAsNumber))),
        onpointerdown: (press) => this.holdUntilRelease(k, press),
        // Every arrow key is a change of its own, so wait for a pause.
        onchange: () => this.commitAfter(KEY_PAUSE_MS),
      });
      const box = new NumberBox(
        { text, notice: this.problem },
        { min: 0, max: 1, advice: text.prior_range },
        { "aria-label": say(text, "exact_prior_of", style) },
        (prior) => {
          this.move(k, prior, -1);
          this.draw();
          this.commit();
        },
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
    this.fromData = button(text.from_data, () => this.choose(frequencies, null));
    this.element = html(
      "div",
      { class: "bv-priors" },
      html(
        "div",
        { class: "bv-heading" },
        html("h2", {}, text.priors),
        button(text.equal, equal),
        this.fromData,
      ),
      html("p", { class: "bv-note bv-meaning" }, text.priors_meaning),
      html("div", { class: "bv-prior-list" }, ...this.rows.map(({ element }) => element)),
      this.problem,
      html("label", { class: "bv-switch", title: text.log_odds_help }, this.scale, text.log_odds),
    );
    this.show(frequencies);
  }

  /** True while a slider is dragged, but not for a click on its track. */
  get dragged() {
    return (this.moves ?? 0) > 1;
  }

  /** @param {number[]} values */
  show(values, logOdds = this.logOdds) {
    this.logOdds = logOdds;
    this.take(values, -1);
    this.draw();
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

  draw() {
    const { values, logOdds, held } = this;
    this.frameRequest = 0;
    this.scale.checked = logOdds;
    for (const [k, { slider, box }] of this.rows.entries()) {
      const rest = values.with(k, 0).reduce((sum, value) => sum + value);
      const text = written(values[k], rest);
      assign(slider, { min: logOdds ? -DECADES : 0, max: logOdds ? DECADES : 1, "aria-valuetext": text });
      const position = logOdds
        ? Math.max(-DECADES, Math.min(DECADES, Math.log10(values[k] / rest)))
        : values[k];
      if (k !== held) slider.valueAsNumber = position;
      slider.style.setProperty("--filled", `${100 * (logOdds ? 0.5 + position / (2 * DECADES) : position)}%`);
      box.show(values[k], text);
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
    clearTimeout(this.timer);
    assign(this.problem, { hidden: true });
    if (this.moves !== null) this.moves++;
    this.take(
      this.ratios[k].map((share, j) => (j === k ? prior : share * (1 - prior))),
      held,
    );
    // A mouse reports more often than the screen is drawn.
    this.frameRequest ||= requestAnimationFrame(() => this.draw());
    this.moved();
  }

  /**
   * @param {number[]} values
   * @param {number[] | null} priors The same, as the address should say it.
   */
  choose(values, priors) {
    this.busy = false;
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
    this.send({ priors: this.values.map((value) => Number(value.toPrecision(9))) });
  }
}

/** @param {number[]} weights */
export function normalised(weights) {
  const sum = weights.reduce((total, weight) => total + weight);
  return weights.map((weight) => weight / sum);
}

/**
 * Three decimals, or as many as it takes to tell the prior from 0 and from 1.
 * @param {number} prior
 * @param {number} rest
 */
function written(prior, rest) {
  const smaller = Math.min(prior, rest);
  if (smaller === 0) return String(Math.round(prior));
  if (prior < 1e-7) return prior.toExponential(1);
  const decimals = smaller > 0.0095 ? 3 : Math.min(8, 2 - Math.floor(Math.log10(smaller)));
  return halfUp(prior)
    .toFixed(decimals)
    .replace(/(\.\d{3,}?)0+$/, "$1");
}
