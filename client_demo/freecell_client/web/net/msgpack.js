/** The part of MessagePack that the protocol uses: everything but extension types. */

const toUtf8 = new TextEncoder();
const fromUtf8 = new TextDecoder("utf-8", { ignoreBOM: true });

/** Fields that are undefined are left out. @param {unknown} value */
export function encode(value) {
  /** @type {number[]} */
  const out = [];
  write(out, value);
  return Uint8Array.from(out);
}

/** @param {number[]} out @param {unknown} value */
function write(out, value) {
  if (value === null || value === undefined) out.push(0xc0);
  else if (typeof value === "boolean") out.push(value ? 0xc3 : 0xc2);
  else if (typeof value === "number") writeNumber(out, value);
  else if (typeof value === "string") {
    const bytes = toUtf8.encode(value);
    if (bytes.length < 32) out.push(0xa0 | bytes.length);
    else writeSized(out, 0xd9, [1, 2, 4], bytes.length);
    for (const byte of bytes) out.push(byte);
  } else if (value instanceof Uint8Array) {
    writeSized(out, 0xc4, [1, 2, 4], value.length);
    for (const byte of value) out.push(byte);
  } else if (Array.isArray(value)) {
    if (value.length < 16) out.push(0x90 | value.length);
    else writeSized(out, 0xdc, [2, 4], value.length);
    for (const item of value) write(out, item);
  } else if (typeof value === "object") {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    if (fields.length < 16) out.push(0x80 | fields.length);
    else writeSized(out, 0xde, [2, 4], fields.length);
    for (const part of fields.flat()) write(out, part);
  } else throw new TypeError(`msgpack cannot carry a ${typeof value}`);
}

/** @param {number[]} out @param {number} value */
function writeNumber(out, value) {
  if (!Number.isSafeInteger(value)) {
    const bytes = new Uint8Array(8);
    new DataView(bytes.buffer).setFloat64(0, value);
    out.push(0xcb, ...bytes);
  } else if (value >= -32 && value < 128) out.push(value & 0xff);
  else writeSized(out, value < 0 ? 0xd0 : 0xcc, [1, 2, 4, 8], value);
}

/**
 * Write `value` in the narrowest of `widths` bytes. Their type bytes count up from `firstType`.
 * @param {number[]} out
 * @param {number} firstType
 * @param {number[]} widths
 * @param {number} value
 */
function writeSized(out, firstType, widths, value) {
  const index = widths.findIndex((width) => (value < 0 ? -value * 2 <= 256 ** width : value < 256 ** width));
  out.push(firstType + index);
  for (let byte = widths[index] - 1; byte >= 0; byte--) out.push(Math.floor(value / 256 ** byte) & 0xff);
}

/**
 * Throws a RangeError unless `bytes` is exactly one value.
 * @param {Uint8Array} bytes
 * @returns {unknown}
 */
export function decode(bytes) {
  const reader = new Reader(bytes);
  const value = reader.value();
  if (reader.at !== bytes.length) throw new RangeError("bytes follow the msgpack value");
  return value;
}

class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** @returns {unknown} */
  value() {
    const type = this.unsigned(1);
    if (type < 0x80) return type;
    if (type < 0x90) return this.map(type & 15);
    if (type < 0xa0) return this.array(type & 15);
    if (type < 0xc0) return fromUtf8.decode(this.take(type & 31));
    if (type >= 0xe0) return type - 256;
    if (type === 0xc0) return null;
    if (type === 0xc2 || type === 0xc3) return type === 0xc3;
    if (type >= 0xc4 && type <= 0xc6) return this.take(this.unsigned(1 << (type - 0xc4)));
    if (type === 0xca) return this.view.getFloat32(this.skip(4));
    if (type === 0xcb) return this.view.getFloat64(this.skip(8));
    if (type >= 0xcc && type <= 0xcf) return this.unsigned(1 << (type - 0xcc));
    if (type >= 0xd0 && type <= 0xd3) return this.signed(1 << (type - 0xd0));
    if (type >= 0xd9 && type <= 0xdb) return fromUtf8.decode(this.take(this.unsigned(1 << (type - 0xd9))));
    if (type === 0xdc || type === 0xdd) return this.array(this.unsigned(2 << (type - 0xdc)));
    if (type === 0xde || type === 0xdf) return this.map(this.unsigned(2 << (type - 0xde)));
    throw new RangeError(`msgpack type 0x${type.toString(16)} is not part of the protocol`);
  }

  /** Move past `length` bytes, and say where they began. @param {number} length */
  skip(length) {
    if (this.at + length > this.bytes.length) throw new RangeError("the msgpack value is cut short");
    this.at += length;
    return this.at - length;
  }

  /** @param {number} length */
  take(length) {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  /** @param {number} width */
  unsigned(width, value = 0) {
    for (let i = this.skip(width); i < this.at; i++) value = value * 256 + this.bytes[i];
    return value;
  }

  /** @param {number} width */
  signed(width) {
    return this.unsigned(width - 1, this.view.getInt8(this.skip(1)));
  }

  /** @param {number} length */
  array(length) {
    const items = [];
    while (items.length < length) items.push(this.value());
    return items;
  }

  /** @param {number} length */
  map(length) {
    const fields = [];
    while (fields.length < length) fields.push([String(this.value()), this.value()]);
    return Object.fromEntries(fields);
  }
}
