/** Making and updating elements. Text only ever becomes text nodes. */

/**
 * @typedef {Node | string | number | null | undefined | false} Child
 * @typedef {string | null | Record<string, string | number | boolean | null | undefined | ((event: any) =>
 *   unknown)>} Props
 *   A class name, or attributes and `on...` listeners. False and null leave an attribute out.
 */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Props} [props]
 * @param {(Child | Child[])[]} children
 */
export function h(tag, props, ...children) {
  return dress(document.createElement(tag), props, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Props} [props]
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, props, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Props | undefined} props
 * @param {(Child | Child[])[]} children
 */
function dress(element, props, children) {
  for (const [name, value] of Object.entries(typeof props === "string" ? { class: props } : (props ?? {}))) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value || value === 0 || value === "") element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * Replace an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
  return element;
}

/**
 * Touches the page only if the text differs.
 * @param {Node} node
 * @param {string | number} text
 */
export function setText(node, text) {
  if (node.textContent !== String(text)) node.textContent = String(text);
}

/**
 * A function that redraws `element` only when its argument differs from last time. A control with a
 * `data-key` keeps the focus across a redraw.
 * @template T
 * @param {Element} element
 * @param {(value: T) => Child | Child[]} draw
 * @returns {(value: T) => void}
 */
export function redrawing(element, draw) {
  /** @type {string | undefined} */
  let drawn;
  return (value) => {
    const wanted = JSON.stringify(value);
    if (wanted === drawn) return;
    drawn = wanted;
    const key = element.querySelector(":focus")?.getAttribute("data-key");
    fill(element, draw(value));
    const twin = key && element.querySelector(`[data-key="${key}"]`);
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  };
}

/**
 * A function that keeps one row in `parent` for each item, in order, and reuses rows by key.
 * @template T
 * @param {Element} parent
 * @param {(item: T) => unknown} keyOf
 * @param {(item: T) => { el: Element, update?(item: T): void }} make
 * @returns {(items: T[]) => void}
 */
export function keyedList(parent, keyOf, make) {
  /** @type {Map<unknown, ReturnType<typeof make>>} */
  let rows = new Map();
  return (items) => {
    const earlier = rows;
    rows = new Map(items.map((item) => [keyOf(item), earlier.get(keyOf(item)) ?? make(item)]));
    for (const [key, row] of earlier) if (!rows.has(key)) row.el.remove();
    let next = parent.firstElementChild;
    [...rows.values()].forEach((row, i) => {
      row.update?.(items[i]);
      if (row.el === next) next = next.nextElementSibling;
      else parent.insertBefore(row.el, next);
    });
  };
}

/**
 * Call `resized` with an element's size now and whenever it changes.
 * @param {Element} element
 * @param {AbortSignal} signal
 * @param {(width: number, height: number) => void} resized
 */
export function watchSize(element, signal, resized) {
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width) resized(contentRect.width, contentRect.height);
  });
  observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
}

/**
 * Call `tick` every `ms` until `signal` aborts.
 * @param {number} ms
 * @param {AbortSignal} signal
 * @param {() => void} tick
 */
export function every(ms, signal, tick) {
  const timer = setInterval(tick, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
}

/** A lifetime that can end early, and ends at the latest with `signal`. @param {AbortSignal} signal */
export function within(signal) {
  const life = new AbortController();
  signal.addEventListener("abort", () => life.abort(), { signal: life.signal });
  return life;
}
