/** A boundary written out for people. render/numbers.py does the same for a lesson's text. */

import { significant } from "./format.js";

/** @typedef {import("./maths/boundary.js").Boundary} Boundary */
/** @typedef {[factor: number, name: string]} Term */

export const VARIABLES = ["x₁", "x₂", "x₃"];

/** @param {Boundary} g Far from 0 the terms are large, and all but cancel. */
export function digitsOf({ linear, constant, near }) {
  const size = Math.max(Math.abs(constant), ...linear.map((value, i) => Math.abs(value * near[i])), 1);
  return Math.min(4 + Math.max(0, Math.floor(Math.log10(size)) - 1), 15);
}

/**
 * @param {Boundary} g
 * @returns {Term[][]} The squares, the product, the linear terms and the constant.
 */
function termsOf({ quadratic, linear, constant }) {
  return [
    linear.map((_, i) => [quadratic[i][i], `${VARIABLES[i]}²`]),
    pairsOf([...linear.keys()]).map(([i, j]) => [2 * quadratic[i][j], VARIABLES[i] + VARIABLES[j]]),
    linear.map((factor, i) => [factor, VARIABLES[i]]),
    [[constant, ""]],
  ];
}

/** @param {Term[]} terms */
export function weightedSum(terms, digits = 10) {
  const written = terms
    .filter(([factor]) => factor)
    .map(([factor, name]) => {
      const size = significant(Math.abs(factor), digits);
      return [factor < 0 ? "−" : "+", size === "1" && name ? "" : size, name].filter(Boolean).join(" ");
    });
  return written.join(" ").replace(/^\+ /, "").replace(/^− /, "−") || "0";
}

/** @type {(g: Boundary, digits?: number) => string} */
export const polynomial = (g, digits = digitsOf(g)) => weightedSum(termsOf(g).flat(), digits);

/**
 * Its centre and its radius as they are written, or null if it is no circle.
 * @param {Boundary} g
 */
export function circleOf({ quadratic, linear, constant }) {
  const a = quadratic[0][0];
  if (linear.length !== 2 || quadratic[0][1] || !(Math.abs(a - quadratic[1][1]) < 1e-9 * Math.abs(a)))
    return null;
  const centre = linear.map((value) => -value / (2 * a));
  const radius = Math.sqrt(centre[0] ** 2 + centre[1] ** 2 - constant / a);
  if (!(radius > 0)) return null;
  // A large circle, or one far from 0, needs more digits to pass through the same places.
  const size = Math.abs(2 * a) * radius * Math.max(radius, ...centre.map(Math.abs));
  const digits = Math.min(4 + Math.max(0, Math.floor(Math.log10(size)) - 1), 15);
  const [x, y, written] = [...centre, radius].map((value) => significant(value, digits));
  return { x, y, radius: written };
}

/** @type {(name: string, centre: string) => string} */
const squareAround = (name, centre) =>
  centre === "0"
    ? `${name}²`
    : `(${name} ${centre.startsWith("−") ? `+ ${centre.slice(1)}` : `− ${centre}`})²`;

/**
 * As textbooks print it: a circle around its centre, a line or a parabola solved for the last variable, else "... = 0".
 * @param {Boundary} g
 */
export function equation(g) {
  const circle = circleOf(g);
  if (circle) {
    const radius = circle.radius.includes(" ") ? `(${circle.radius})` : circle.radius;
    return `${squareAround(VARIABLES[0], circle.x)} + ${squareAround(VARIABLES[1], circle.y)} = ${radius}²`;
  }
  const last = g.linear.length - 1;
  if (!g.linear[last] || g.quadratic[last].some(Boolean)) return `${polynomial(g)} = 0`;
  const [squares, products, linear, constant] = termsOf(g);
  /** @type {Term[]} */
  const solved = [...constant, ...linear.slice(0, -1), ...squares, ...products].map(([factor, name]) => [
    -factor / g.linear[last],
    name,
  ]);
  return `${VARIABLES[last]} = ${weightedSum(solved, digitsOf(g))}`;
}

/** @param {string[]} lines For pasting into a report. */
export function asLatex(lines) {
  const rows = lines.map((line) =>
    line
      .replace(/ × 10([⁻⁰¹²³⁴-⁹]+)/g, (_, power) => ` \\times 10^{${power.normalize("NFKC")}}`)
      .replace(/[₁₂]/g, (index) => `_${index.normalize("NFKC")}`)
      .replaceAll("²", "^2")
      .replace(/exp\((g_\w\(x\))\)/g, "e^{$1}")
      .replace(/(\d) (?=x|e\^)/g, "$1\\,")
      .replaceAll("−", "-")
      .replace(line.includes(": ") ? ": " : " = ", line.includes(": ") ? " &\\iff " : " &= "),
  );
  return `\\begin{aligned}\n${rows.join(" \\\\\n")}\n\\end{aligned}`;
}

/**
 * @template T
 * @param {T[]} items
 */
const pairsOf = (items) => items.flatMap((first, i) => items.slice(i + 1).map((second) => [first, second]));
