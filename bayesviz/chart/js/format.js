/** Numbers and sentences as people read them. */

const LONGEST_LIST = 12;

/**
 * Fill a text's {fields} as text.py does, choosing its `_one` form when count is 1.
 * @param {import("./types.js").Texts} texts
 * @param {string} key
 * @param {Record<string, string | number | string[]>} fields
 * @returns {string}
 */
export function say(texts, key, fields = {}) {
  const text = (fields.count === 1 && texts[`${key}_one`]) || texts[key];
  return text.replace(/\{\{|\}\}|\{(\w+)(?::([^}]*))?\}/g, (found, name, format) => {
    if (!name) return found[0];
    const value = fields[name];
    if (!Array.isArray(value)) return format === "," ? value.toLocaleString("en") : String(value);
    const [items, more] = [
      value.slice(0, LONGEST_LIST).join(texts["list.separator"]),
      value.length - LONGEST_LIST,
    ];
    return more > 0 ? say(texts, "list.more", { items, more }) : items;
  });
}

/**
 * @param {import("./types.js").Texts} texts
 * @param {(string | false | null | undefined)[]} parts
 */
export const sentences = (texts, parts) => parts.filter(Boolean).join(texts["list.space"]);

/** @type {(texts: import("./types.js").Texts, items: string[]) => string} Such as "50% and 95%". */
export const inWords = (texts, items) =>
  [items.slice(0, -1).join(texts["list.separator"]), items.at(-1)].filter(Boolean).join(texts["list.and"]);

/** @param {string} text Cut from the middle, as in render/theme.py. */
export const shortened = (text) => text.replace(/^(.{18}).{2,}(.{9})$/su, "$1…$2");

/** @param {number} exponent */
const timesTen = (exponent) =>
  ` × 10${String(exponent).replace(/[-\d]/g, (c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(c)]))}`;

/**
 * Nudged off a tie, so that 81.25 rounds to 81.3 as it does by hand. render/numbers.py does the same.
 * @param {number} value
 */
export const halfUp = (value) => value * (1 + 1e-12);

/**
 * A positive number given by its natural logarithm. One too small for a float is still shown, never as 0.
 * @param {number} logarithm
 * @param {number} digits
 * @param {number} besidePower How many of them it has beside a power of ten.
 */
export function fromLog(logarithm, digits = 4, besidePower = Math.min(digits, 4)) {
  if (logarithm === -Infinity) return "0";
  const power = logarithm / Math.LN10;
  if (power > -4 && power < digits - 0.01) return halfUp(Math.exp(logarithm)).toPrecision(digits);
  const [mantissa, carry] = (10 ** (power - Math.floor(power))).toExponential(besidePower - 1).split("e");
  return mantissa + timesTen(Math.floor(power) + Number(carry));
}

/**
 * @param {number} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
  return halfUp(value).toFixed(decimals).replace("-", "−");
}

/**
 * As few digits as say it, up to `digits`.
 * @param {number} value
 */
export function short(value, digits = 10) {
  return String(Number(halfUp(value).toPrecision(digits)));
}

/**
 * Significant digits, with a power of ten where that is shorter. The same as `number` in render/numbers.py.
 * @param {number} value
 */
export function significant(value, digits = 4) {
  const size = Math.abs(halfUp(value));
  const [mantissa, power] = size
    .toExponential(digits - 1)
    .split("e")
    .map(Number);
  const whole = size >= 10 ** digits - 0.5 && size < 1e11;
  const plain = power >= -4 && power < digits;
  return (
    (value < 0 ? "−" : "") +
    (whole ? size.toFixed(0) : plain ? Number(size.toPrecision(digits)) : mantissa + timesTen(power))
  );
}

/**
 * One decimal, but never 100.0% or 0.0% for a share that is not quite that.
 * @param {number} share
 */
export function percent(share) {
  if (share < 1 && halfUp(share) >= 0.9995) return ">99.9%";
  return share > 0 && halfUp(share) < 0.0005 ? "<0.1%" : `${fixed(100 * share, 1)}%`;
}

/**
 * Three decimals, but never 0.000 or 1.000 unless the class is ruled out, or all the others are.
 * @param {number[]} logPosteriors
 * @param {number} k
 */
export function probability(logPosteriors, k) {
  const value = halfUp(Math.exp(logPosteriors[k]));
  const isPossible = (/** @type {number} */ j) => logPosteriors[j] > -Infinity;
  if (value < 0.0005 && isPossible(k)) return "<0.001";
  return value >= 0.9995 && logPosteriors.some((_, j) => j !== k && isPossible(j))
    ? ">0.999"
    : value.toFixed(3);
}

/**
 * @param {number} value
 * @param {number} decimals May be negative, to round to tens or hundreds.
 */
export function rounded(value, decimals) {
  return Number((Math.round(value * 10 ** decimals) / 10 ** decimals).toPrecision(15));
}

/**
 * A place on an axis as a round value in the feature's own units.
 * @param {{log?: boolean, decimals: number}} axis
 * @param {number} place
 * @param {number} more Further digits.
 */
export function inOwnUnits({ log, decimals }, place, more = 0) {
  if (!log) return rounded(place, decimals + more);
  return Number(Math.exp(place).toPrecision(Math.min(Math.max(decimals, 1) + 1 + more, 15)));
}
