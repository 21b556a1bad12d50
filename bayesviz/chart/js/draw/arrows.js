/** The features as arrows on Fisher's plane. */

import { svg } from "../dom.js";
import { pixelX, pixelY } from "../maths/field.js";
import { widthOf } from "./measure.js";

/** @typedef {{x: number, y: number, matters: boolean}} Obstacle */
/** @typedef {{left: number, right: number, y: number}} Label Its `y` is that of its middle. */

/** How far a name may lie from its arrow's tip, in pixels, and how far it may turn from its direction. */
const [DISTANCES, TURNS] = [
  [4, 14, 26, 40, 56, 76, 100, 130],
  [0, -0.5, 0.5, -1, 1, -1.6, 1.6, -2.3, 2.3],
];
/** What it costs to cover a point, one that matters, or another name. Each is in pixels of distance. */
const [POINT, MATTERS, NAME] = [5, 500, 5000];
const RING = 9;

/**
 * The nearest place for a name that covers little.
 * @param {{x: number, y: number, angle: number, width: number, size: number}} tip
 * @param {import("../types.js").Frame} frame
 * @param {Obstacle[]} obstacles
 * @param {Label[]} taken
 */
function placeOfName({ x, y, angle, width, size }, frame, obstacles, taken) {
  const places = DISTANCES.flatMap((distance) =>
    TURNS.map((turn) => {
      const [cos, sin] = [Math.cos(angle + turn), Math.sin(angle + turn)];
      const end = { x: x + distance * cos, y: y + distance * sin };
      const left = Math.max(2, Math.min(frame.width - width - 2, cos < 0 ? end.x - width : end.x));
      const middle = Math.max(size, Math.min(frame.height - size, end.y + (size / 3) * sin));
      const label = { left, right: left + width, y: middle };
      let cost = distance + 6 * Math.abs(turn);
      for (const point of obstacles) {
        const margin = point.matters ? RING : 0;
        const isBeside = point.x < left - margin || point.x > label.right + margin;
        if (!isBeside && Math.abs(point.y - middle) < size / 2 + margin)
          cost += point.matters ? MATTERS : POINT;
      }
      for (const other of taken)
        if (Math.abs(other.y - middle) < size && other.left < label.right && left < other.right) cost += NAME;
      return { label, end, distance, cost };
    }),
  );
  return places.reduce((best, each) => (each.cost < best.cost ? each : best));
}

/**
 * Both axes have one scale for the arrows, which is their own, so that angles mean the same at any zoom.
 * @param {import("../types.js").Arrow[]} arrows
 * @param {import("../types.js").Frame} frame
 * @param {import("./plot.js").Theme} theme
 * @param {Obstacle[]} obstacles
 */
export function drawnArrows(arrows, frame, { zoom, font, background }, obstacles) {
  const [x0, y0, size] = [pixelX(frame, 0), pixelY(frame, 0), 13 * zoom];
  const longest = Math.max(...arrows.map(({ reach }) => Math.hypot(...reach)));
  const unit = (0.38 * Math.min(frame.width, frame.height)) / longest;
  const [across, up] = [Math.sign(pixelX(frame, 1) - x0), Math.sign(pixelY(frame, 1) - y0)];
  const tips = arrows.map(({ title, reach }) => ({
    title,
    dx: across * unit * reach[0],
    dy: up * unit * reach[1],
  }));
  const shafts = tips.flatMap(({ dx, dy }) => {
    const count = Math.ceil(Math.hypot(dx, dy) / 2);
    return Array.from({ length: count }, (_, i) => ({
      x: x0 + (dx * i) / count,
      y: y0 + (dy * i) / count,
      matters: false,
    }));
  });
  /** @type {Label[]} */
  const taken = [];
  const drawn = tips
    .toSorted((a, b) => Math.abs(a.dy) - Math.abs(b.dy))
    .flatMap(({ title, dx, dy }) => {
      const [x, y, angle, width] = [
        x0 + dx,
        y0 + dy,
        Math.atan2(dy, dx),
        widthOf(title, `${size}px ${font}`),
      ];
      const barb = (/** @type {number} */ turn) =>
        `${x - 9 * zoom * Math.cos(angle + turn)},${y - 9 * zoom * Math.sin(angle + turn)}`;
      const { label, end, distance } = placeOfName(
        { x, y, angle, width, size },
        frame,
        [...obstacles, ...shafts],
        taken,
      );
      taken.push(label);
      const halo = {
        stroke: background,
        "stroke-width": 3,
        "paint-order": "stroke",
        "stroke-linejoin": "round",
      };
      return [
        svg("path", {
          d: `M${x0},${y0}L${x},${y}M${barb(0.4)}L${x},${y}L${barb(-0.4)}`,
          fill: "none",
          stroke: "currentColor",
          "stroke-width": 1.5 * zoom,
        }),
        svg(
          "text",
          { x: label.left, y: label.y + size / 3, fill: "currentColor", "font-size": size, ...halo },
          title,
        ),
        distance > DISTANCES[0] &&
          svg("line", {
            x1: x,
            y1: y,
            x2: end.x,
            y2: end.y,
            stroke: "currentColor",
            "stroke-dasharray": "1 2",
          }),
      ];
    });
  return svg("g", { class: "bv-arrows" }, ...drawn);
}
