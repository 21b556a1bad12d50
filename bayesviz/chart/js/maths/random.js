/**
 * The standard normal numbers of numpy's `default_rng(seeds)`, so that a link draws the same sample in a file as
 * on the dashboard. That is O'Neill's seed sequence and PCG64, and Marsaglia and Tsang's ziggurat.
 */

const MULTIPLIER = 0x2360ed051fc65da44385df649fccf645n;
const [TAIL, AREA, LAYERS] = [3.654152885361009, 0.004928673233974655, 256];

/** @param {number} x */
const height = (x) => Math.exp((-x * x) / 2);

/** Each layer's width. The first is the base, which takes the tail's area too, and the rest rise from the top. */
const WIDTHS = Array(LAYERS).fill(TAIL);
WIDTHS[0] = AREA / height(TAIL);
for (let i = LAYERS - 2; i > 0; i--)
  WIDTHS[i] = Math.sqrt(-2 * Math.log(AREA / WIDTHS[i + 1] + height(WIDTHS[i + 1])));

/**
 * @param {number} start
 * @param {number} factor
 * @returns {(word: number) => number}
 */
function hasher(start, factor) {
  let key = start;
  return (word) => {
    const keyed = word ^ key;
    key = Math.imul(key, factor);
    const product = Math.imul(keyed, key);
    return (product ^ (product >>> 16)) >>> 0;
  };
}

/**
 * @param {number[]} seeds Up to four, each below 2³².
 * @returns {() => bigint} 64 bits at a time.
 */
function bitsFrom(seeds) {
  const [hashIn, hashOut] = [hasher(0x43b0d7e5, 0x931e8875), hasher(0x8b51f9dd, 0x58f38ded)];
  const pool = [0, 1, 2, 3].map((i) => hashIn(seeds[i] ?? 0));
  for (const from of pool.keys()) {
    for (const to of [...pool.keys()].filter((each) => each !== from)) {
      const mixed = Math.imul(0xca01f9dd, pool[to]) - Math.imul(0x4973f715, hashIn(pool[from]));
      pool[to] = mixed ^ (mixed >>> 16);
    }
  }
  const [seed, stream] = [0, 1].map(() => {
    const [a, b, c, d] = pool.map((word) => BigInt(hashOut(word)));
    return (b << 96n) | (a << 64n) | (d << 32n) | c;
  });
  const step = (/** @type {bigint} */ state) => BigInt.asUintN(128, state * MULTIPLIER + 2n * stream + 1n);
  let state = step(step(0n) + seed);
  return () => {
    state = step(state);
    const [folded, turn] = [BigInt.asUintN(64, (state >> 64n) ^ state), state >> 122n];
    return BigInt.asUintN(64, (folded >> turn) | (folded << (64n - turn)));
  };
}

/** @param {number[]} seeds */
export function standardNormals(seeds) {
  const bits = bitsFrom(seeds);
  const uniform = () => Number(bits() >> 11n) / 2 ** 53;
  const beyondTail = () => {
    for (;;) {
      const x = -Math.log1p(-uniform()) / TAIL;
      if (-2 * Math.log1p(-uniform()) > x * x) return TAIL + x;
    }
  };
  return () => {
    for (;;) {
      const word = bits();
      const [layer, sign] = [Number(word & 255n), word & 256n ? -1 : 1];
      const x = (Number(BigInt.asUintN(52, word >> 9n)) / 2 ** 52) * WIDTHS[layer];
      const inner = [TAIL, 0][layer] ?? WIDTHS[layer - 1];
      if (x < inner) return sign * x;
      if (layer === 0) return (word & (1n << 17n) ? -1 : 1) * beyondTail();
      const floor = height(WIDTHS[layer]);
      if (floor + (height(inner) - floor) * uniform() < height(x)) return sign * x;
    }
  };
}
