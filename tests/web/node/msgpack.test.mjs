import assert from "node:assert/strict";
import { createRequire } from "node:module";
import test from "node:test";

import { decode, encode } from "../../../client_demo/freecell_client/web/net/msgpack.js";

const reference = createRequire(new URL("../../../client_demo/", import.meta.url))("@msgpack/msgpack");

const edges = [5, 7, 8, 15, 16, 31, 32, 33, 52].flatMap((bits) => [2 ** bits - 1, 2 ** bits, 2 ** bits + 1]);
const lengths = [0, 1, 15, 16, 31, 32, 255, 256, 65535, 65536];
const VALUES = [
  ...[null, true, false, 0, -1, 0.5, -1e300, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER],
  ...edges.flatMap((number) => [number, -number]),
  ...lengths.flatMap((length) => [
    "x".repeat(length),
    new Uint8Array(length).fill(200),
    Array.from({ length }, (_, i) => i),
    Object.fromEntries(Array.from({ length }, (_, i) => [`k${i}`, [i]])),
  ]),
  "naïve 鳥 🃏",
  { t: "act", epoch: 1, n: 2, action: [0, 12, 1], nested: { deal: 8589934591, none: null } },
];

test("writes the same bytes as the reference", () => {
  for (const value of VALUES) assert.deepEqual(encode(value), reference.encode(value));
});

test("reads what the reference writes", () => {
  for (const value of VALUES) assert.deepEqual(decode(reference.encode(value)), value);
  assert.equal(decode(reference.encode(0.25, { forceFloat32: true })), 0.25);
});

test("leaves out fields that are undefined", () => {
  assert.deepEqual(reference.decode(encode({ t: "join", since: undefined })), { t: "join" });
});

test("refuses bytes that are cut short, left over or an extension", () => {
  const whole = reference.encode(VALUES.at(-1));
  for (let length = 0; length < whole.length; length++) {
    assert.throws(() => decode(whole.subarray(0, length)), RangeError);
  }
  for (const bytes of [[1, 2], [0xc1], [0xd4, 1, 0], [0xdd, 255, 255, 255, 255]]) {
    assert.throws(() => decode(Uint8Array.from(bytes)), RangeError);
  }
});

test("a key named __proto__ is only a key", () => {
  const value = decode(encode(JSON.parse('{"__proto__": {"t": "ok"}}')));
  assert.equal(value.t, undefined);
});
