/** Which rows lie under the pointer in 3-D. Plotly's own picking stops at the first surface in the way. */

import { unpack } from "../arrays.js";
import { assign } from "../dom.js";
import { dot } from "../maths/gaussian.js";
import { asTurned } from "./plot.js";

const FIELD_OF_VIEW = Math.PI / 4;
const [MOUSE_REACH, FINGER_REACH, MOST_SLIP] = [8, 16, 4]; // pixels

/** @type {(vector: {x: number, y: number, z: number}) => number[]} */
const listed = ({ x, y, z }) => [x, y, z];
/** @type {(a: number[], b: number[]) => number[]} */
const minus = (a, b) => a.map((value, i) => value - b[i]);
/** @type {(a: number[], b: number[]) => number[]} */
const cross = (a, b) =>
  [0, 1, 2].map((i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
/** @type {(vector: number[]) => number[]} */
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));

/**
 * From a point in the axes' units to its place in the window. Null if it lies behind the camera.
 * @param {any} graph
 * @returns {(point: number[]) => number[] | null}
 */
function projection(graph) {
  const { camera, aspectratio, xaxis, yaxis, zaxis } = asTurned(graph.layout, graph).scene;
  const [ranges, sides, eye] = [
    [xaxis.range, yaxis.range, zaxis.range],
    listed(aspectratio),
    listed(camera.eye),
  ];
  const forward = unit(minus(listed(camera.center), eye));
  const right = unit(cross(forward, listed(camera.up)));
  const up = cross(right, forward);
  const { left, top, width, height } = graph.querySelector("canvas").getBoundingClientRect();
  const focalLength = height / 2 / Math.tan(FIELD_OF_VIEW / 2);
  return (point) => {
    const inBox = ranges.map(([low, high], i) => sides[i] * ((point[i] - low) / (high - low) - 0.5));
    const [x, y, depth] = [right, up, forward].map((direction) => dot(direction, minus(inBox, eye)));
    const scale = focalLength / depth;
    return depth > 0 ? [left + width / 2 + scale * x, top + height / 2 - scale * y] : null;
  };
}

/**
 * The drawn rows that are nearest to the pointer, if it is on any.
 * @param {any} graph
 * @param {PointerEvent} event
 */
function rowsAt(graph, event) {
  if (!graph.layout?.scene || !(event.target instanceof HTMLCanvasElement)) return [];
  const project = projection(graph);
  /** @type {Map<number, number>} By row. A wrong row is in two traces, for its ring. */
  const distances = new Map();
  for (const { x, y, z, customdata = [], visible = true } of graph.data) {
    for (const [index, row] of visible === true ? customdata.entries() : []) {
      const place = project([x, y, z].map((values) => unpack(values)[index]));
      if (place) distances.set(row, Math.hypot(place[0] - event.clientX, place[1] - event.clientY));
    }
  }
  const nearest = Math.min(event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH, ...distances.values());
  return [...distances.keys()].filter((row) => distances.get(row) === nearest);
}

/**
 * @param {HTMLElement} graph
 * @param {{hover(rows: number[], event: PointerEvent): void, click(rows: number[]): void}} listener
 */
export function listenForRows(graph, listener) {
  assign(graph, {
    onpointermove: (event) => listener.hover(event.buttons ? [] : rowsAt(graph, event), event),
    onpointerleave: (event) => listener.hover([], event),
    onpointerdown: (down) => {
      const rows = down.button === 0 ? rowsAt(graph, down) : [];
      const released = (/** @type {PointerEvent} */ up) => {
        const slip = Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY);
        if (rows.length && slip < MOST_SLIP) listener.click(rows);
      };
      window.addEventListener("pointerup", released, { once: true });
    },
  });
}
