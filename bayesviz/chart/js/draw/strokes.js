/** How each kind of line looks. The legend under a picture draws its samples from here too. */

export const UNDECIDED = "#8a93a3";
const ink = { fill: "none", stroke: "currentColor", "stroke-linejoin": "round" };

/** @param {number} zoom 1 at the usual text size. */
export function strokes(zoom) {
  return {
    boundary: { ...ink, "stroke-width": 2 * zoom, "stroke-linecap": "round" },
    reference: {
      ...ink,
      "stroke-width": 1.4 * zoom,
      "stroke-dasharray": `${6 * zoom} ${5 * zoom}`,
      "stroke-opacity": 0.7,
    },
    resample: { ...ink, "stroke-width": zoom, "stroke-opacity": 0.3 },
    contour: { ...ink, "stroke-width": 1.5 * zoom },
    mean: { ...ink, "stroke-width": 2.2 * zoom, "stroke-linecap": "round" },
    wrong: { ...ink, "stroke-width": 1.8 * zoom },
    referred: { ...ink, stroke: UNDECIDED, "stroke-width": 1.4 * zoom },
    differs: { ...ink, "stroke-width": 1.8 * zoom, "stroke-dasharray": `${3 * zoom} ${2 * zoom}` },
    chosen: { ...ink, stroke: "#e0356b", "stroke-width": 2.4 * zoom },
  };
}

export const MANY_POINTS = 500;

/**
 * Points, and the marks around them, shrink where there are many, and on a narrow picture.
 * @param {number} count
 * @param {number} width
 */
export const markerScale = (count, width) => (count > MANY_POINTS ? 0.72 : 1) * (width < 380 ? 0.7 : 1);

/** @typedef {(x: number, y: number, r: number) => string} Mark */
/** @type {Mark} */
export const ring = (x, y, r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
/** @type {Mark} */
export const square = (x, y, r) => `M${x - r},${y - r}h${2 * r}v${2 * r}h${-2 * r}Z`;
/** @type {Mark} */
export const diamond = (x, y, r) => `M${x - r},${y}l${r},${-r}l${r},${r}l${-r},${r}Z`;
/** @type {Mark} */
export const cross = (x, y, r) => `M${x - r},${y - r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`;
/** @type {Mark} */
export const crosshairs = (x, y, r) =>
  `M${x - 2 * r},${y}h${r}m${2 * r},0h${r}M${x},${y - 2 * r}v${r}m0,${2 * r}v${r}`;
