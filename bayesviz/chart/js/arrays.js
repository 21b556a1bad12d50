/** Lists as Python sends them, and as settings hold them. */

/** @type {Record<string, new (buffer: ArrayBuffer) => ArrayLike<number>>} */
const TYPES = { f8: Float64Array, f4: Float32Array, i4: Int32Array, i1: Int8Array };

/** @type {WeakMap<object, ArrayLike<number>>} */
const unpacked = new WeakMap();

/**
 * Let an array that is already here stand where a packed one is expected.
 * @param {ArrayLike<number>} values
 */
export function pack(values) {
  const packed = { dtype: "", bdata: "" };
  unpacked.set(packed, values);
  return packed;
}

/**
 * Read an array that render/theme.py packed. Each is decoded once.
 * @param {import("./types.js").Packed} packed
 */
export function unpack(packed) {
  let values = unpacked.get(packed);
  if (!values) {
    const text = atob(packed.bdata);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    values = new TYPES[packed.dtype](bytes.buffer);
    unpacked.set(packed, values);
  }
  return values;
}

/** @type {(a: unknown, b: unknown) => boolean} */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** @type {(costs: number[] | null, classes: number) => number[][] | null} */
export const asMatrix = (costs, classes) =>
  costs && Array.from({ length: classes }, (_, i) => costs.slice(i * classes, (i + 1) * classes));

/** @type {<T extends {name: string | number}>(lessons: T[], name: string | number) => T | undefined} */
export const lessonNamed = (lessons, name) =>
  lessons.find((each) => String(each.name).toLowerCase() === String(name).toLowerCase());
