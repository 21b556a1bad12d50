/** The Plotly half of a flat view: axes and points. What depends on the priors is painted beneath it. */

import { unpack } from "./arrays.js";
import { rugHeights } from "./line_panel.js";
import { plain } from "./plot.js";
import { crowding } from "./strokes.js";

/** @type {Record<string, number>} At one size, some of Plotly's symbols have far more ink than others. */
const SYMBOL_SIZES = { "triangle-up": 1.3, "triangle-down": 1.3, square: 0.92, star: 1.15, cross: 1.1 };

/** @type {(letter: string, index: number) => string} */
const axisId = (letter, index) => letter + (index ? index + 1 : "");

/**
 * The names of a panel's two axes in Plotly's layout.
 * @param {import("./types.js").Picture} picture
 * @param {import("./types.js").Panel} panel
 */
export function axisNames(picture, panel) {
  const [column, row] = picture.kind === "pairs" ? [panel.x, panel.y ?? panel.x] : [0, 0];
  return [axisId("xaxis", column), axisId("yaxis", row)];
}

/** @param {import("./panel.js").Setting} setting */
export function traces({ scene, picture, theme }) {
  const pairs = picture.kind === "pairs";
  const count = unpack(scene.rows.numbers).length;
  const order = doubtfulLast(scene, count);
  const ordered = (/** @type {ArrayLike<number>} */ values) => order.map((row) => values[row]);
  const styles = ordered(unpack(scene.rows.truth)).map((k) => scene.classes[k]);
  const nearness = picture.nearness && ordered(unpack(picture.nearness)).map((near) => 0.12 + 0.88 * near);
  const size = theme.zoom * (pairs ? 4.5 : 8) * crowding(count);
  const marker = {
    color: styles.map(({ colour }) => colour),
    opacity: nearness ?? 0.9,
    symbol: styles.map(({ symbol }) => symbol),
    size: styles.map(({ symbol }) => size * (SYMBOL_SIZES[symbol] ?? 1)),
    line: { width: pairs || crowding(count) < 1 ? 0 : 0.7, color: theme.background },
  };
  return picture.panels.map((panel) => {
    const [xaxis, yaxis] = axisNames(picture, panel).map((name) => name.replace("axis", ""));
    const empty = picture.hide.includes("points") || (pairs && panel.y === null);
    const x = empty ? [] : ordered(unpack(picture.axes[panel.x].values));
    const y = ordered(panel.y === null ? rugHeights(scene) : unpack(picture.axes[panel.y].values));
    return { type: "scatter", mode: "markers", x, y, xaxis, yaxis, marker, customdata: order };
  });
}

/**
 * The order of drawing. Where rows coincide, the one that a ring is about must lie on top.
 * @param {import("./types.js").Scene} scene
 * @param {number} count
 */
function doubtfulLast({ rows, classes }, count) {
  const [truth, training, K] = [unpack(rows.truth), unpack(rows.training), classes.length];
  const margins = Array.from({ length: count }, (_, row) => {
    const others = classes.map((_, k) => (k === truth[row] ? -Infinity : training[row * K + k]));
    return training[row * K + truth[row]] - Math.max(...others);
  });
  return [...margins.keys()].sort((a, b) => margins[b] - margins[a] || a - b);
}

/**
 * Plotly's axes, by their names in its layout.
 * @param {import("./panel.js").Setting} setting
 * @param {number} side The figure's shorter side, in pixels.
 * @returns {Record<string, any>}
 */
export function axes({ scene, picture, theme }, side) {
  const count = picture.axes.length;
  /** @type {(title: string, range: number[], room?: number, size?: number) => object} */
  const axis = (title, range, room = side, size = 15) => ({
    title: {
      text: wrapped(title, room / (0.5 * size * theme.zoom)),
      standoff: 6,
      font: { size: size * theme.zoom },
    },
    tickfont: { size: (size - 1.5) * theme.zoom },
    range: [...range],
    type: "linear",
    showgrid: false,
    ticks: "outside",
    ticklen: 3,
  });
  if (picture.kind !== "pairs") {
    const [x, y] = picture.axes;
    const height = {
      ...axis(scene.text.weighted_density, [0, 1]),
      fixedrange: true,
      showticklabels: false,
      ticks: "",
    };
    // Where a circle must look like one.
    const square = picture.kind === "sandbox" || picture.equalScales ? { scaleanchor: "x" } : {};
    return { xaxis: axis(x.title, x.range), yaxis: y ? { ...axis(y.title, y.range), ...square } : height };
  }
  const gap = 0.008;
  return Object.fromEntries(
    picture.axes.flatMap(({ title, range }, index) => {
      const small = { ...axis(title, range, (0.95 * side - 80) / count, side < 400 ? 10 : 12.5), nticks: 4 };
      const [from, to] = [index / count + gap, (index + 1) / count - gap];
      return [
        [
          axisId("xaxis", index),
          { ...small, range: [...range], domain: [from, to], anchor: axisId("y", count - 1) },
        ],
        [axisId("yaxis", index), { ...small, range: [...range], domain: [1 - to, 1 - from], anchor: "x" }],
      ];
    }),
  );
}

/**
 * At most two lines of about `room` characters.
 * @param {string} title
 * @param {number} room
 */
function wrapped(title, room) {
  // A Japanese character is twice as wide.
  const wide = title.match(/[\u2e80-\uffef]/g)?.length ?? 0;
  const most = Math.max(5, Math.floor(room / (1 + wide / title.length)));
  if (title.length <= most) return plain(title);
  const gap = Math.max(title.lastIndexOf(" ", most), title.lastIndexOf("_", most));
  const cut = gap > 2 ? gap : most;
  const rest = title.slice(cut).trim();
  return `${plain(title.slice(0, cut))}<br>${plain(rest.length > most ? `…${rest.slice(1 - most)}` : rest)}`;
}
