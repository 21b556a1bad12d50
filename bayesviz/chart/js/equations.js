/** A boundary written out for people. render/numbers.py does the same for a lesson's text. */

import { significant } from "./format.js";

/** @typedef {import("./maths/boundary.js").Boundary} Boundary */
/** @typedef {[factor: number, name: string]} Term */

export const VARIABLES = ["x₁", "x₂"];

/** @param {Boundary} g Far from 0 the terms are large, and all but cancel. */
function digitsOf({ linear, constant, near }) {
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
    linear.length === 2 ? [[2 * quadratic[0][1], VARIABLES.join("")]] : [],
    linear.map((factor, i) => [factor, VARIABLES[i]]),
    [[constant, ""]],
  ];
}

/** @param {Term[]} terms */
export function weightedSum(terms, digits = 10) {
  const written = terms
    .filter(([factor]) => factor)
    .map(([factor, name]) =>
      `${factor < 0 ? "−" : "+"} ${significant(Math.abs(factor), digits)} ${name}`.trim(),
    );
  return written.join(" ").replace(/^\+ /, "").replace(/^− /, "−") || "0";
}

/** @param {Boundary} g */
export const polynomial = (g) => weightedSum(termsOf(g).flat(), digitsOf(g));

/**
 * Solved for the last variable where textbooks do so (threshold, line, parabola); else "... = 0".
 * @param {Boundary} g
 */
export function equation(g) {
  const last = g.linear.length - 1;
  if (!g.linear[last] || g.quadratic[last].some(Boolean)) return `${polynomial(g)} = 0`;
  const [squares, , linear, constant] = termsOf(g);
  /** @type {Term[]} */
  const solved = [...constant, ...linear.slice(0, -1), ...squares].map(([factor, name]) => [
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
export const pairsOf = (items) =>
  items.flatMap((first, i) => items.slice(i + 1).map((second) => [first, second]));
