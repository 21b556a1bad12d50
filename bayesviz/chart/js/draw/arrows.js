/** The features as arrows on Fisher's plane. */

import { svg } from "../dom.js";
import { pixelX, pixelY } from "../maths/field.js";
import { widthOf } from "./measure.js";

/**
 * Both axes have one scale for the arrows, which is their own, so that angles mean the same at any zoom.
 * @param {import("../types.js").Arrow[]} arrows
 * @param {import("../types.js").Frame} frame
 * @param {import("./plot.js").Theme} theme
 */
export function drawnArrows(arrows, frame, { zoom, font, background }) {
  const [x0, y0, size] = [pixelX(frame, 0), pixelY(frame, 0), 13 * zoom];
  const longest = Math.max(...arrows.map(({ reach }) => Math.hypot(...reach)));
  const unit = (0.38 * Math.min(frame.width, frame.height)) / longest;
  const [across, up] = [Math.sign(pixelX(frame, 1) - x0), Math.sign(pixelY(frame, 1) - y0)];
  const tips = arrows.map(({ title, reach }) => ({
    title,
    dx: across * unit * reach[0],
    dy: up * unit * reach[1],
  }));
  /** @type {{left: number, right: number, y: number}[]} */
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
      const left = Math.max(2, Math.min(frame.width - width - 2, dx < 0 ? x - 4 - width : x + 4));
      const label = { left, right: left + width, y: y + size / 3 + (size / 3) * Math.sin(angle) };
      // A name moves outwards until it is clear of those nearer the middle.
      while (
        taken.some(
          (other) =>
            Math.abs(other.y - label.y) < size && other.left < label.right && label.left < other.right,
        )
      )
        label.y += dy < 0 ? -2 : 2;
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
        svg("text", { x: left, y: label.y, fill: "currentColor", "font-size": size, ...halo }, title),
      ];
    });
  return svg("g", { class: "bv-arrows" }, ...drawn);
}
