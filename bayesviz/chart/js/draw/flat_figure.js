/** The Plotly half of a flat view: axes and points. What depends on the priors is painted beneath it. */

import { unpack } from "../arrays.js";
import { rugHeights } from "./line_panel.js";
import { fitted } from "./measure.js";
import { plain } from "./plot.js";
import { markerScale } from "./strokes.js";

/** @type {Record<string, number>} At one size, some of Plotly's symbols have far more ink than others. */
const SYMBOL_SIZES = { "triangle-up": 1.3, "triangle-down": 1.3, square: 0.92, star: 1.15, cross: 1.1 };

/** @type {(letter: string, index: number) => string} */
const axisId = (letter, index) => letter + (index ? index + 1 : "");

/**
 * The names of a panel's two axes in Plotly's layout.
 * @param {import("../types.js").Picture} picture
 * @param {import("../types.js").Panel} panel
 */
export function axisNames(picture, panel) {
  const [column, row] = picture.kind === "pairs" ? [panel.x, panel.y ?? panel.x] : [0, 0];
  return [axisId("xaxis", column), axisId("yaxis", row)];
}

/**
 * What one of Plotly's axes shows, as it is fitted. Plotly's own logarithms are to the base 10.
 * @param {{type: string, range: number[]}} axis
 */
export const fittedRange = ({ type, range }) => range.map((end) => (type === "log" ? end * Math.LN10 : end));

/**
 * @param {import("./panel.js").Drawing} drawing
 * @param {number} width Of the figure without its margins.
 */
export function traces({ scene, picture, theme }, width) {
  const pairs = picture.kind === "pairs";
  const count = unpack(scene.rows.numbers).length;
  const order = drawingOrder(scene, count);
  const ordered = (/** @type {ArrayLike<number>} */ values) => order.map((row) => values[row]);
  /** @type {(axis: import("../types.js").Axis) => number[]} */
  const along = ({ values, log }) => ordered(unpack(values)).map((place) => (log ? Math.exp(place) : place));
  const styles = ordered(unpack(scene.rows.truth)).map((k) => scene.classes[k]);
  const nearness = picture.nearness && ordered(unpack(picture.nearness)).map((near) => 0.12 + 0.88 * near);
  const scale = markerScale(count, width / theme.zoom);
  const size = theme.zoom * (pairs ? 4.5 : 8) * scale;
  const marker = {
    color: styles.map(({ colour }) => colour),
    opacity: nearness ?? 0.9,
    symbol: styles.map(({ symbol }) => symbol),
    size: styles.map(({ symbol }) => size * (SYMBOL_SIZES[symbol] ?? 1)),
    line: { width: pairs || scale < 1 ? 0 : 0.7, color: theme.background },
  };
  return picture.panels.map((panel) => {
    const [xaxis, yaxis] = axisNames(picture, panel).map((name) => name.replace("axis", ""));
    const empty = picture.hide.includes("points") || (pairs && panel.y === null);
    const x = empty ? [] : along(picture.axes[panel.x]);
    const y = panel.y === null ? ordered(rugHeights(scene)) : along(picture.axes[panel.y]);
    return { type: "scatter", mode: "markers", x, y, xaxis, yaxis, marker, customdata: order };
  });
}

/**
 * The order of drawing. Where rows coincide, the one that a ring is about must lie on top.
 * @param {import("../types.js").Scene} scene
 * @param {number} count
 */
function drawingOrder({ rows, classes }, count) {
  const [truth, training, K] = [unpack(rows.truth), unpack(rows.training), classes.length];
  const margins = Array.from({ length: count }, (_, row) => {
    const others = classes.map((_, k) => (k === truth[row] ? -Infinity : training[row * K + k]));
    return training[row * K + truth[row]] - Math.max(...others);
  });
  return [...margins.keys()].sort((a, b) => margins[b] - margins[a] || a - b);
}

/**
 * Plotly's axes, by their names in its layout.
 * @param {import("./panel.js").Drawing} drawing
 * @param {number[]} size The figure's width and height, in pixels.
 * @returns {Record<string, any>}
 */
export function axes({ scene, picture, theme }, size) {
  const count = picture.axes.length;
  const [wide, tall] = size.map((length) => length - 75 * theme.zoom);
  /** @type {(shown: {title: string, range: number[], log?: boolean}[], room: number, size?: number) => object[]} */
  const titled = (shown, room, size = 15) => {
    const titles = shown.map(({ title }) => title);
    const fit = fitted(titles, room, size * theme.zoom, theme.font);
    return shown.map(({ range, log }, index) => ({
      title: { text: fit.lines[index].map(plain).join("<br>"), standoff: 6, font: { size: fit.size } },
      tickfont: { size: (size - 1.5) * theme.zoom },
      range: range.map((end) => (log ? end / Math.LN10 : end)),
      type: log ? "log" : "linear",
      // Left to itself, Plotly writes 0.9 as a power of ten, and crowds every digit of a decade.
      ...(log && { tickformat: ",~g", nticks: range[1] - range[0] > Math.LN10 ? 4 : 0 }),
      showgrid: false,
      ticks: "outside",
      ticklen: 3,
    }));
  };
  if (picture.kind !== "pairs") {
    const [x, y = { title: scene.text.weighted_density, range: [0, 1] }] = picture.axes;
    const [[xaxis], [yaxis]] = [titled([x], wide), titled([y], tall)];
    if (count === 1)
      return { xaxis, yaxis: { ...yaxis, fixedrange: true, showticklabels: false, ticks: "" } };
    const square = picture.show.includes("equal_scales") && !x.log === !picture.axes[1].log;
    return { xaxis, yaxis: square ? { ...yaxis, scaleanchor: "x" } : yaxis };
  }
  const gap = 0.008;
  const side = Math.min(wide, tall);
  const [xs, ys] = [0, 1].map(() => titled(picture.axes, (0.95 * side) / count, side < 330 ? 10 : 12.5));
  // The top row holds only densities, so no feature runs up it.
  ys[0] = { ...ys[0], title: { text: "" }, showticklabels: false, ticks: "" };
  return Object.fromEntries(
    picture.axes.flatMap((_, index) => {
      const [from, to] = [index / count + gap, (index + 1) / count - gap];
      return [
        [
          axisId("xaxis", index),
          { ...xs[index], nticks: 4, domain: [from, to], anchor: axisId("y", count - 1) },
        ],
        [axisId("yaxis", index), { ...ys[index], nticks: 4, domain: [1 - to, 1 - from], anchor: "x" }],
      ];
    }),
  );
}
