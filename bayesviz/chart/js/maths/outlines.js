/** Collect short segments of boundary, chain them into loops, and write those as SVG paths. */

import { point } from "./field.js";

/**
 * @typedef {object} Step A segment, with `decision` on its right-hand side and `neighbour` on its left.
 * @property {Corner} from
 * @property {Corner} to
 * @property {number} decision
 * @property {number} neighbour
 * @property {Step | null} sibling Another step from the same corner.
 * @property {boolean} taken
 *
 * @typedef {Step[]} Loop Around a piece of a region, or a hole. Each step goes on from the last one's `to`.
 */

/** The "decision" beyond a panel's edge. */
export const OUTSIDE = -2;
/** Segments that stray less than this many pixels from a line are drawn as one, which is quicker to paint. */
const MOST_DEVIATION = 0.3;

export class Corner {
  /**
   * @param {number} x
   * @param {number} y
   */
  constructor(x, y) {
    this.x = x;
    this.y = y;
    /** @type {Step | null} One of the steps from here. */
    this.step = null;
  }
}

export class Outlines {
  /** @type {Step[]} */
  steps = [];

  /**
   * A segment with decision `right` on its right-hand side, and `left` on its left.
   * @type {(from: Corner, to: Corner, right: number, left: number) => void}
   */
  add(from, to, right, left) {
    this.note(from, to, right, left);
    if (left !== OUTSIDE) this.note(to, from, left, right);
  }

  /** @type {(from: Corner, to: Corner, decision: number, neighbour: number) => void} */
  note(from, to, decision, neighbour) {
    from.step = { from, to, decision, neighbour, sibling: from.step, taken: false };
    this.steps.push(from.step);
  }

  loops() {
    const loops = [];
    for (const step of this.steps) if (!step.taken) loops.push(loopFrom(step));
    return loops;
  }
}

/**
 * Take the steps that lead from this one back to its start.
 * @param {Step} first
 * @returns {Loop}
 */
function loopFrom(first) {
  const kept = [first];
  let last = first;
  let from = first.from;
  let towards = first.to;
  first.taken = true;
  for (let step = nextStep(first); step; step = nextStep(step)) {
    step.taken = true;
    if (last.neighbour === step.neighbour && continues(from, towards, last.to, step.to)) kept.pop();
    else {
      from = last.to;
      towards = step.to;
    }
    kept.push(step);
    last = step;
  }
  return kept;
}

/** @param {Step} last */
function nextStep({ to, decision }) {
  let { step } = to;
  while (step && (step.taken || step.decision !== decision)) step = step.sibling;
  return step;
}

/**
 * Whether `next` lies beyond `last` on the line from `from` through `towards`.
 * @type {(from: Corner, towards: Corner, last: Corner, next: Corner) => boolean}
 */
function continues(from, towards, last, next) {
  const dx = towards.x - from.x;
  const dy = towards.y - from.y;
  const aside = dx * (next.y - from.y) - dy * (next.x - from.x);
  const ahead = dx * (next.x - last.x) + dy * (next.y - last.y);
  return ahead > 0 && aside * aside < MOST_DEVIATION * MOST_DEVIATION * (dx * dx + dy * dy);
}

/**
 * @param {Loop[]} loops
 * @returns {{regions: Map<number, string>, boundary: string}} A path per decision, and the lines between.
 */
export function paths(loops) {
  const regions = new Map();
  let boundary = "";
  for (const loop of loops) {
    const { to: start, decision } = loop[loop.length - 1];
    let here = point(start.x, start.y);
    let path = `M${here}`;
    let drawing = false;
    for (const { to, neighbour } of loop) {
      const next = point(to.x, to.y);
      path += `L${next}`;
      // Each line is drawn once, by the earlier of its two decisions.
      if (neighbour > decision) boundary += drawing ? `L${next}` : `M${here}L${next}`;
      here = next;
      drawing = neighbour > decision;
    }
    regions.set(decision, `${regions.get(decision) ?? ""}${path}Z`);
  }
  return { regions, boundary };
}
