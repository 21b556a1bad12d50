/**
 * Trace decision regions as outlines.
 *
 * Boxes in which the decision provably holds are skipped, so the work follows the boundary's length and
 * not the panel's area. In the small cells that remain, crossings are found by bisection on the exact
 * rule and joined, as in marching squares but for any number of classes.
 *
 * This runs on every frame of a drag, so the common cases allocate almost nothing.
 */

import { Corner, OUTSIDE, Outlines } from "./outlines.js";

/** @typedef {import("./field.js").Field} Field */
/** @typedef {import("./rule.js").Rule} Rule */
/** @typedef {{at: Corner, before: number, after: number}} Crossing */
/** @typedef {{from: number, to: number, decision: number}} Interval In pixels. */

const UNKNOWN = -3;
const BISECTIONS = 7;
/** A rough trace may draw one straight line through this many cells, if it is off by at most this many pixels. */
const [MOST_CELLS_AT_ONCE, MOST_DEVIATION] = [6, 0.4];
/** @type {Crossing[]} */
const NONE = [];

/**
 * Add to `found` every change of decision that bisection meets on the step (dx, dy) from (x, y), in order.
 * @type {(field: Field, rule: Rule, x: number, y: number, dx: number, dy: number,
 *   before: number, after: number, depth: number, found: Crossing[]) => Crossing[]}
 */
function crossings(field, rule, x, y, dx, dy, before, after, depth, found) {
  while (depth-- > 0) {
    dx /= 2;
    dy /= 2;
    const middle = rule.decide(field.at(x + dx, y + dy));
    if (middle === after) continue;
    if (middle !== before) crossings(field, rule, x, y, dx, dy, before, middle, depth, found);
    x += dx;
    y += dy;
    before = middle;
  }
  found.push({ at: new Corner(x + dx / 2, y + dy / 2), before, after });
  return found;
}

/**
 * Even grid lines, and more through each class that is tight enough to fall between them.
 * @param {number} length
 * @param {number} step
 * @param {{centre: number, spread: number}[]} classes
 */
function gridLines(length, step, classes) {
  const count = Math.ceil(length / step);
  // Dividing first puts the last line exactly on the edge, and not a hair beyond it.
  const lines = Array.from({ length: count + 1 }, (_, i) => length * (i / count));
  for (const { centre, spread } of classes.filter(({ spread }) => spread < step)) {
    for (let i = -8; i <= 8; i++) lines.push(centre + i * spread);
  }
  return [...new Set(lines)].filter((line) => line >= 0 && line <= length).sort((a, b) => a - b);
}

export class LineTracer {
  /** @param {Field} field In one dimension. */
  constructor(field) {
    const classes = field.bells.map(({ x, a }) => ({ centre: x, spread: Math.abs(1 / a) }));
    this.field = field;
    this.xs = gridLines(field.frame.width, 1, classes);
  }

  /**
   * @param {Rule} rule
   * @returns {Interval[]} From left to right.
   */
  trace(rule) {
    const { field, xs } = this;
    const { width } = field.frame;
    let before = rule.decide(field.at(0, 0));
    const intervals = [{ from: 0, to: width, decision: before }];
    for (let i = 1; i < xs.length; i++) {
      const label = rule.decide(field.at(xs[i], 0));
      if (label === before) continue;
      const found = crossings(field, rule, xs[i - 1], 0, xs[i] - xs[i - 1], 0, before, label, 32, []);
      for (const { at, after } of found) {
        intervals[intervals.length - 1].to = at.x;
        intervals.push({ from: at.x, to: width, decision: after });
      }
      before = label;
    }
    return intervals;
  }
}

export class Tracer {
  /** @param {Field} field */
  constructor(field) {
    const { bells, frame } = field;
    const thinnest = Math.min(...bells.map(({ a, b, c }) => 1 / Math.hypot(a, b, c)));
    const step = Math.min(5, Math.max(1, 2 * thinnest));
    const across = bells.map(({ x, a }) => ({ centre: x, spread: Math.abs(1 / a) }));
    const down = bells.map(({ y, a, b, c }) => ({ centre: y, spread: Math.hypot(b / a, 1) / Math.abs(c) }));
    this.field = field;
    this.xs = gridLines(frame.width, step, across);
    this.ys = gridLines(frame.height, step, down);
    this.labels = new Int8Array(this.xs.length * this.ys.length);
  }

  /**
   * @param {Rule} rule
   * @param {boolean} rough Quicker, but it may miss a speck of a region right beside a boundary.
   */
  trace(rule, rough = false) {
    const sweep = new Sweep(this, rule, rough);
    sweep.box(0, 0, this.xs.length - 1, this.ys.length - 1);
    sweep.border();
    return sweep.outlines.loops();
  }
}

/** One pass over a tracer's grid, under one rule. */
class Sweep {
  outlines = new Outlines();
  /** @type {Map<number, Crossing[]>} Neighbouring cells must get the same corners. */
  known = new Map();

  /**
   * @param {Tracer} tracer
   * @param {Rule} rule
   * @param {boolean} rough
   */
  constructor({ field, xs, ys, labels }, rule, rough) {
    this.field = field;
    this.xs = xs;
    this.ys = ys;
    this.labels = labels.fill(UNKNOWN);
    this.rule = rule;
    this.leap = rough ? MOST_CELLS_AT_ONCE : 0;
  }

  /** @type {(i: number, j: number) => number} */
  label(i, j) {
    const { xs, labels } = this;
    const node = j * xs.length + i;
    if (labels[node] === UNKNOWN) labels[node] = this.rule.decide(this.field.at(xs[i], this.ys[j]));
    return labels[node];
  }

  /**
   * Crossings on the grid edge right of or below a node.
   * @type {(i: number, j: number, down: number) => Crossing[]}
   */
  edge(i, j, down) {
    const before = this.label(i, j);
    const after = this.label(i + 1 - down, j + down);
    if (before === after) return NONE;
    const { xs, ys } = this;
    const key = 2 * (j * xs.length + i) + down;
    let found = this.known.get(key);
    if (!found) {
      const dx = xs[i + 1 - down] - xs[i];
      const dy = ys[j + down] - ys[j];
      found = crossings(this.field, this.rule, xs[i], ys[j], dx, dy, before, after, BISECTIONS, []);
      this.known.set(key, found);
    }
    return found;
  }

  /** @type {(i0: number, j0: number, i1: number, j1: number) => void} */
  box(i0, j0, i1, j1) {
    if (i1 - i0 === 1 && j1 - j0 === 1) return this.cell(i0, j0);
    const { xs, ys } = this;
    const hx = (xs[i1] - xs[i0]) / 2;
    const hy = (ys[j1] - ys[j0]) / 2;
    if (this.field.isUniform(this.rule, xs[i0] + hx, ys[j0] + hy, hx, hy)) return;
    if (i1 - i0 <= this.leap && j1 - j0 <= this.leap && this.traceAsStraight(i0, j0, i1, j1)) return;
    const wide = i1 - i0 >= j1 - j0;
    const i = (i0 + i1) >> 1;
    const j = (j0 + j1) >> 1;
    this.box(i0, j0, wide ? i : i1, wide ? j1 : j);
    this.box(wide ? i : i0, wide ? j0 : j, i1, j1);
  }

  /**
   * Draw one line through a box, if just one boundary meets its sides and that is as good as straight.
   * @type {(i0: number, j0: number, i1: number, j1: number) => boolean}
   */
  traceAsStraight(i0, j0, i1, j1) {
    const ring = this.sides(i0, j0, i1, j1).flat();
    if (ring.length !== 2) return false;
    const { field, rule } = this;
    const { at: from, before, after } = ring[0];
    const to = ring[1].at;
    const [x, y] = [(from.x + to.x) / 2, (from.y + to.y) / 2];
    const share = MOST_DEVIATION / Math.hypot(to.x - from.x, to.y - from.y);
    const [rightX, rightY] = [share * (from.y - to.y), share * (to.x - from.x)];
    if (rule.decide(field.at(x + rightX, y + rightY)) !== before) return false;
    if (rule.decide(field.at(x - rightX, y - rightY)) !== after) return false;
    this.outlines.add(from, to, before, after);
    return true;
  }

  /** @type {(i: number, j: number) => void} */
  cell(i, j) {
    const top = this.edge(i, j, 0);
    const right = this.edge(i + 1, j, 1);
    const bottom = this.edge(i, j + 1, 0);
    const left = this.edge(i, j, 1);
    const count = top.length + right.length + bottom.length + left.length;
    if (count === 2) {
      // Nearly always: one line goes through, from one side to another.
      const first = (top.length ? top : right.length ? right : bottom)[0];
      const second = (left.length ? left : bottom.length ? bottom : right)[0];
      if (top.length || right.length) this.outlines.add(first.at, second.at, first.before, first.after);
      else this.outlines.add(first.at, second.at, first.after, first.before);
    } else if (count) {
      const { xs, ys } = this;
      const centre = this.rule.decide(this.field.at((xs[i] + xs[i + 1]) / 2, (ys[j] + ys[j + 1]) / 2));
      joinInCell(top.concat(right, backwards(bottom), backwards(left)), centre, this.outlines);
    }
  }

  /** Close the regions along the panel's edge, clockwise from the top left. */
  border() {
    const { width, height } = this.field.frame;
    const corners = [
      new Corner(width, 0),
      new Corner(width, height),
      new Corner(0, height),
      new Corner(0, 0),
    ];
    const sides = this.sides(0, 0, this.xs.length - 1, this.ys.length - 1);
    let last = corners[3];
    let decision = this.label(0, 0);
    for (let side = 0; side < 4; side++) {
      for (const { at, after } of sides[side]) {
        this.outlines.add(last, at, decision, OUTSIDE);
        last = at;
        decision = after;
      }
      this.outlines.add(last, corners[side], decision, OUTSIDE);
      last = corners[side];
    }
  }

  /** @type {(i0: number, j0: number, i1: number, j1: number) => Crossing[][]} Clockwise from the top left. */
  sides(i0, j0, i1, j1) {
    return [
      this.along(i0, j0, 0, i1 - i0),
      this.along(i1, j0, 1, j1 - j0),
      backwards(this.along(i0, j1, 0, i1 - i0)),
      backwards(this.along(i0, j0, 1, j1 - j0)),
    ];
  }

  /**
   * The crossings on `count` grid edges in a row, from a node.
   * @type {(i: number, j: number, down: number, count: number) => Crossing[]}
   */
  along(i, j, down, count) {
    const found = [];
    for (let step = 0; step < count; step++) {
      const edge = this.edge(i + step * (1 - down), j + step * down, down);
      if (edge.length) found.push(...edge);
    }
    return found;
  }
}

/** @param {Crossing[]} side */
function backwards(side) {
  return side.map(({ at, before, after }) => ({ at, before: after, after: before })).reverse();
}

/**
 * Join the crossings that lie clockwise around one cell.
 * @param {Crossing[]} ring
 * @param {number} centre The decision there.
 * @param {Outlines} outlines
 */
function joinInCell(ring, centre, outlines) {
  /** @type {(crossing: Crossing, i: number) => boolean} */
  const returns = (crossing, i) => ring[(i + 1) % ring.length].after === crossing.before;
  // Cut off each stretch that has the same decision on both sides, leaving the centre's own for last.
  while (ring.some(returns)) {
    const offCentre = ring.findIndex((crossing, i) => returns(crossing, i) && crossing.after !== centre);
    const i = offCentre >= 0 ? offCentre : ring.findIndex(returns);
    const [first, second] = [ring[i], ring[(i + 1) % ring.length]];
    outlines.add(first.at, second.at, first.before, first.after);
    ring = ring.filter((crossing) => crossing !== first && crossing !== second);
  }
  // Three or more regions meet in this cell.
  const meeting = new Corner(0, 0);
  for (const { at, before, after } of ring) {
    meeting.x += at.x / ring.length;
    meeting.y += at.y / ring.length;
    outlines.add(at, meeting, before, after);
  }
}
