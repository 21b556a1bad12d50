/** What can be dragged in the sandbox: means, the ends of each ellipse's axes, and points. */

import { assign, refill, svg } from "../dom.js";
import { rounded } from "../format.js";
import { dataAt, pixelX, pixelY } from "../maths/field.js";
import { holdsGaussians } from "../scene/sandbox.js";

/** @typedef {import("../types.js").Edits} Edits */
/** @typedef {import("../draw/panel.js").Panel} Panel */

/** @typedef {{panel: Panel, shapes: number[][], limits: Edits["limits"]}} Shown */

const SNAP_PIXELS = 6;

/** @param {number} k In one dimension, the share of the height at which its handles lie. */
const lane = (k) => 0.88 - 0.07 * k;

/** For one drag: makes a spread equal to another that is near, as circles and straight boundaries need. */
class Magnet {
  /** @type {number | null | undefined} The spread at the start of the drag. It does not attract until the drag has left it. */
  start;

  /**
   * @param {number} before
   * @param {number} wanted
   * @param {number[]} targets The first that is within reach wins.
   * @param {number} reach
   */
  pull(before, wanted, targets, reach) {
    if (this.start === undefined) this.start = before;
    if (this.start !== null && Math.abs(wanted - this.start) > reach) this.start = null;
    return targets.find((target) => target !== this.start && Math.abs(target - wanted) <= reach) ?? wanted;
  }
}

export class Handles {
  busy = false;
  points = svg("g");
  grips = svg("g");
  ghost = svg("circle", {
    r: 9,
    fill: "none",
    stroke: "currentColor",
    "stroke-width": 2,
    visibility: "hidden",
  });
  element = svg("svg", { class: "bv-handles", "aria-hidden": "true" }, this.points, this.grips, this.ghost);
  /** @type {Shown | undefined} */
  shown;

  /** @param {{reshape(k: number, shape: number[]): void, release(): void, drop(row: number, place: number[] | null): void}} listener */
  constructor(listener) {
    this.listener = listener;
    this.element.addEventListener("pointerdown", (event) => this.grab(/** @type {PointerEvent} */ (event)));
  }

  /**
   * @param {Panel} panel
   * @param {number[][]} shapes
   * @param {Edits["limits"]} limits
   */
  show(panel, shapes, limits) {
    const { frame, drawing, zoom } = panel;
    const before = this.shown?.panel;
    this.shown = { panel, shapes, limits };
    assign(this.element, {
      width: frame.width,
      height: frame.height,
      style: `left:${frame.left}px;top:${frame.top}px`,
    });
    if (!this.busy && before !== panel) {
      const ys = panel.ys;
      const circles = Array.from(panel.xs, (cx, row) =>
        svg("circle", { cx, cy: ys[row], r: 8 * zoom, fill: "transparent", "data-row": row }),
      );
      refill(this.points, ...(drawing.scene.locked.includes("table") ? [] : circles));
    }
    const classes = holdsGaussians(drawing.scene.locked) ? [] : drawing.scene.classes;
    // A touch ends if its element leaves the page, so grips are moved and not rebuilt.
    if (this.grips.children.length !== classes.length)
      refill(this.grips, ...classes.map(({ colour }, k) => grips(k, colour)));
    for (const [k, group] of [...this.grips.children].entries()) {
      const flat = shapes[k].length > 2;
      const [x, y, first, second, angle] = flat
        ? shapes[k]
        : [shapes[k][0], lane(k), shapes[k][1], shapes[k][1], 0];
      const places = [0, first, second].map((spread, part) => {
        const [turn, length] = [
          ((angle + (flat ? 90 : 180) * (part - 1)) * Math.PI) / 180,
          spread * this.radius,
        ];
        return `${pixelX(frame, x + length * Math.cos(turn))},${pixelY(frame, flat ? y + length * Math.sin(turn) : y)}`;
      });
      const [spokes, ...handles] = group.children;
      assign(spokes, { d: `M${places[1]}L${places[0]}L${places[2]}` });
      for (const [part, handle] of handles.entries())
        assign(handle, { transform: `translate(${places[part]}) scale(${zoom})` });
    }
  }

  /** The ends lie on the outer contour, and in one dimension a standard deviation from the mean. */
  get radius() {
    const picture = this.shown?.panel.drawing.picture;
    return picture?.kind === "line" ? 1 : (picture?.contours.at(-1)?.radius ?? 1);
  }

  /** @param {PointerEvent} down */
  grab(down) {
    const touched = down.target instanceof Element && down.target.closest("[data-row], [data-part]");
    if (!(touched instanceof SVGElement) || down.button !== 0) return;
    // Grips are wider than they look, and the one on top need not be the one that was meant.
    const held = touched.dataset.row ? touched : nearest(this.grips.querySelectorAll("g[data-part]"), down);
    down.preventDefault();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    const { row, k, part } = held.dataset;
    const done = new AbortController();
    const grip = held.getBoundingClientRect();
    const magnet = new Magnet();
    /** @type {number[] | null} */
    let place = null;
    this.busy = true;
    const move = (/** @type {PointerEvent} */ event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!this.shown || !(place || dx || dy)) return;
      // It moves by as much as the hand does, wherever it was taken hold of.
      const box = this.element.getBoundingClientRect();
      const cx = clamp(grip.left + grip.width / 2 + dx - box.left, 0, box.width);
      const cy = clamp(grip.top + grip.height / 2 + dy - box.top, 0, box.height);
      place = dataAt(this.shown.panel.frame, cx, cy);
      if (row) assign(this.ghost, { cx, cy, visibility: null });
      else this.listener.reshape(Number(k), this.pulled(this.shown, Number(k), Number(part), place, magnet));
    };
    const release = () => {
      done.abort();
      this.busy = false;
      assign(this.ghost, { visibility: "hidden" });
      if (row) this.listener.drop(Number(row), place);
      else if (place) this.listener.release();
    };
    window.addEventListener("pointermove", move, { signal: done.signal });
    for (const name of ["pointerup", "pointercancel"])
      window.addEventListener(name, release, { signal: done.signal });
  }

  /**
   * A class's shape once its mean (part 0) or the end of an axis (1 or 2) is at a place.
   * @param {Shown} shown
   * @param {number} k
   * @param {number} part
   * @param {number[]} place
   * @param {Magnet} magnet
   */
  pulled({ panel, shapes, limits }, k, part, place, magnet) {
    const [shape, { axes }] = [shapes[k], panel.drawing.picture];
    const d = axes.length;
    if (part === 0)
      return [
        ...axes.map(({ decimals }, i) => rounded(clamp(place[i], -limits.mean, limits.mean), decimals)),
        ...shape.slice(d),
      ];
    const [dx, dy] = [place[0] - shape[0], d === 2 ? place[1] - shape[1] : 0];
    const decimals = Math.max(...axes.map((axis) => axis.decimals));
    const spread = rounded(Math.max(Math.hypot(dx, dy) / this.radius, 10 ** (1 - decimals)), decimals);
    const others = shapes.flatMap((each, j) => (j === k ? [] : each.slice(d, 2 * d)));
    const [wide, tall] = [
      pixelX(panel.frame, 1) - pixelX(panel.frame, 0),
      pixelY(panel.frame, 0) - pixelY(panel.frame, 1),
    ];
    const reach = SNAP_PIXELS / this.radius / (d === 2 ? Math.max(wide, tall) : wide);
    if (d === 1) return [shape[0], magnet.pull(shape[1], spread, others, reach)];
    // Where the axes have scales of their own, a whole degree would be a wide turn on the screen.
    const degrees = rounded(
      (Math.atan2(dy, dx) * 180) / Math.PI - 90 * (part - 1),
      Math.round(Math.abs(Math.log10(wide / tall))),
    );
    const snapped = magnet.pull(shape[1 + part], spread, [shape[4 - part], ...others], reach);
    return shape.with(1 + part, snapped).with(4, degrees < -180 ? degrees + 360 : degrees);
  }
}

/**
 * @param {number} k
 * @param {string} colour
 */
function grips(k, colour) {
  const [solid, hollow] = [
    { fill: colour, stroke: "currentColor" },
    { fill: "var(--st-background-color)", stroke: colour },
  ];
  const handles = [0, 1, 2].map((part) =>
    svg(
      "g",
      { "data-k": k, "data-part": part },
      svg("circle", { r: 16, fill: "transparent" }),
      svg("circle", { r: part ? 6 : 9, "stroke-width": 2.5, ...(part ? hollow : solid) }),
    ),
  );
  return svg("g", {}, svg("path", { fill: "none", stroke: colour, "stroke-dasharray": "3 3" }), ...handles);
}

/**
 * @param {Iterable<Element>} elements
 * @param {PointerEvent} event
 */
function nearest(elements, { clientX, clientY }) {
  const distance = (/** @type {Element} */ element) => {
    const { left, top, width, height } = element.getBoundingClientRect();
    return Math.hypot(left + width / 2 - clientX, top + height / 2 - clientY);
  };
  return /** @type {SVGElement} */ ([...elements].reduce((a, b) => (distance(b) <= distance(a) ? b : a)));
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
