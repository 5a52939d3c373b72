/**
 * QR codes for links that hold a secret, which the server's own codes would have to carry in an address.
 * It is the smallest part of the standard that does: bytes, level L, mask 0, and versions 2 to 6.
 */

/** From version 2: the number of blocks, and the data and check bytes in each. */
const VERSIONS = [
  [1, 34, 10],
  [1, 55, 15],
  [1, 80, 20],
  [1, 108, 26],
  [2, 68, 18],
];
/** Level L and mask 0, with their check bits. */
const FORMAT = 0b111011111000100;

/** Rows of modules, true where dark, or null if the text is over 134 bytes. @param {string} text */
export function qrModules(text) {
  const bytes = [...new TextEncoder().encode(text)];
  const index = VERSIONS.findIndex(([blocks, data]) => bytes.length + 2 <= blocks * data);
  if (index < 0) return null;
  const size = 25 + 4 * index;
  const grid = fixedPatterns(size);
  const bits = codewords(bytes, VERSIONS[index]).flatMap((byte) =>
    [7, 6, 5, 4, 3, 2, 1, 0].map((i) => (byte >> i) & 1),
  );
  // Up and down in strips two wide, from the right, stepping over the timing column.
  let [next, upward] = [0, true];
  for (let right = size - 1; right > 0; right -= right === 8 ? 3 : 2, upward = !upward) {
    for (let step = 0; step < size; step++) {
      const y = upward ? size - 1 - step : step;
      for (const x of [right, right - 1]) grid[y][x] ??= (bits[next++] === 1) !== ((x + y) % 2 === 0);
    }
  }
  return /** @type {boolean[][]} */ (grid);
}

/** @param {number} size */
function fixedPatterns(size) {
  /** @type {(boolean | null)[][]} */
  const grid = Array.from({ length: size }, () => Array(size).fill(null));
  /** @param {number} cx @param {number} cy @param {boolean[]} rings Dark or light, from the centre out. */
  function target(cx, cy, rings) {
    grid.forEach((row, y) =>
      row.forEach((was, x) => (row[x] = rings[Math.max(Math.abs(x - cx), Math.abs(y - cy))] ?? was)),
    );
  }
  for (let i = 0; i < size; i++) grid[6][i] = grid[i][6] = i % 2 === 0;
  const finder = [true, true, false, true, false];
  target(3, 3, finder);
  target(size - 4, 3, finder);
  target(3, size - 4, finder);
  target(size - 7, size - 7, [true, false, true]);
  for (let i = 0; i < 15; i++) {
    const dark = ((FORMAT >> i) & 1) === 1;
    grid[i < 6 ? i : i < 8 ? i + 1 : size - 15 + i][8] = dark;
    grid[8][i < 8 ? size - 1 - i : i === 8 ? 7 : 14 - i] = dark;
  }
  grid[size - 8][8] = true;
  return grid;
}

/** @param {number[]} bytes @param {number[]} version */
function codewords(bytes, [count, length, checks]) {
  // The four bits of the mode come first, which shifts all that follows by half a byte.
  const fields = [4, bytes.length, ...bytes];
  const data = fields.map((field, i) => ((field << 4) & 0xff) | ((fields[i + 1] ?? 0) >> 4));
  for (let pad = 0; data.length < count * length; pad++) data.push(pad % 2 ? 0x11 : 0xec);
  const blocks = Array.from({ length: count }, (_, i) => data.slice(i * length, (i + 1) * length));
  const interleaved = (/** @type {number[][]} */ lists) =>
    lists[0].flatMap((_, i) => lists.map((list) => list[i]));
  return [...interleaved(blocks), ...interleaved(blocks.map((block) => checkBytes(block, checks)))];
}

/** Reed-Solomon. @param {number[]} block @param {number} count */
function checkBytes(block, count) {
  let generator = [1];
  for (let i = 0, root = 1; i < count; i++, root = times(root, 2)) {
    const before = generator;
    generator = [...before, 0].map((term, j) => term ^ times(before[j - 1] ?? 0, root));
  }
  let rest = Array(count).fill(0);
  for (const byte of block) {
    const factor = byte ^ rest[0];
    rest = [...rest.slice(1), 0].map((term, j) => term ^ times(generator[j + 1], factor));
  }
  return rest;
}

/** The product in the field of 256 that QR codes use. @param {number} a @param {number} b */
function times(a, b) {
  let product = 0;
  for (let bit = 7; bit >= 0; bit--) {
    product = (product << 1) ^ ((product >> 7) * 0x11d) ^ (((b >> bit) & 1) * a);
  }
  return product;
}
