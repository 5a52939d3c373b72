/** How the server says no, and what it takes as a code. The messages are in `types.d.ts`. */

export const SUBPROTOCOL = "freecell.v1";

/** The server said no, or with the code `unreachable` could not be asked. The message is for a person. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const unreachable = () => new Refusal("unreachable", "cannot reach the server; check your connection");

/** @param {unknown} error @param {string[]} codes */
export const refusedAs = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

/** The code in what someone typed or pasted, which may be a whole link, or null. @param {string} text */
export function roomCode(text) {
  const code = (/\/r\/([^/?#\s]+)/.exec(text)?.[1] ?? text.replace(/\s/g, "")).toUpperCase();
  return /^[A-Z0-9][A-Z0-9-]{3,63}$/.test(code) ? code : null;
}
