/**
 * The modules that have arrived. The server sends them joined into bundles, where each is a call of `define`.
 *
 * This is the one module that is in no bundle, so it imports nothing.
 */

/** The address under which the client's files lie. */
export const ROOT = new URL(".", import.meta.url);

/** Of those that are still to be run. @type {Map<string, () => object>} */
const bodies = new Map();
/** @type {Map<string, object>} */
const exported = new Map([["registry.js", { ROOT, bundlesOf, run }]]);
/** @type {Record<string, string[]>} */
let bundles = {};

/**
 * @param {string} name
 * @param {string[]} imports
 * @param {(...imported: object[]) => object} body Takes what each import exports, and gives its own exports.
 */
export function define(name, imports, body) {
  bodies.set(name, () => {
    const imported = imports.map(run);
    bodies.delete(name); // Even if it throws, it is not run twice.
    return body(...imported);
  });
}

/**
 * The first bundle ends with this call.
 * @param {string} entry
 * @param {Record<string, string[]>} needs For each module that is loaded by name, the other bundles that it needs.
 */
export function start(entry, needs) {
  bundles = needs;
  run(entry);
}

/** @param {string} name */
export function bundlesOf(name) {
  return bundles[name];
}

/** A module's exports. It is run the first time, after those that it imports. @param {string} name */
export function run(name) {
  const body = bodies.get(name);
  if (body) exported.set(name, body());
  const exports = exported.get(name);
  if (!exports) throw new Error(`${name} has not arrived, or has failed`);
  return exports;
}
