// Builds elements. Strings only ever become text nodes, so nothing that a player types is markup.

import { hold } from "./holding.js";

/** @typedef {string | number | boolean | null | undefined} Value */
/** @typedef {Record<string, Value | ((event: Event) => void)>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Sets the attributes that differ. `false` and `null` remove one, and a function is a listener.
 * @template {Element} E
 * @param {E} node
 * @param {Attributes} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node.addEventListener(name, value);
    } else if (value === false || value === null || value === undefined) {
      node.removeAttribute(name);
    } else {
      const text = value === true ? "" : String(value);
      if (node.getAttribute(name) !== text) node.setAttribute(name, text);
    }
  }
  return node;
}

/**
 * @template {Element} E
 * @param {E} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  const given = /** @type {(Node | string)[]} */ (children.filter(Boolean));
  node.replaceChildren(...(node.localName === "bdi" ? given : given.map(isolated)));
  return node;
}

/** The blocks of Hebrew, Arabic and the other scripts that run from right to left. */
const LEFTWARD =
  "[\\u0590-\\u08ff\\ufb1d-\\ufdff\\ufe70-\\ufefe\\u{10800}-\\u{10fff}\\u{1e800}-\\u{1efff}]";
const LEFTWARD_WORDS = new RegExp(`(${LEFTWARD}+(?:[ \\u200c\\u200d'"-]+${LEFTWARD}+)*)`, "u");

/**
 * A sentence with such names in it. Left alone, two of them would trade places with all between.
 * @param {Node | string} child
 * @returns {Node | string}
 */
function isolated(child) {
  if (typeof child !== "string" || !LEFTWARD_WORDS.test(child)) return child;
  const sentence = document.createElement("span");
  const pieces = child.split(LEFTWARD_WORDS);
  sentence.append(...pieces.map((piece, index) => (index % 2 ? html("bdi", {}, piece) : piece)));
  return sentence;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(set(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(set(node, attributes), ...children);
}

/**
 * A picture from art.svg.
 * @param {string} name
 * @param {string} className
 */
export function art(name, className = "icon") {
  return svg("svg", { class: className, "aria-hidden": "true" }, svg("use", { href: `#${name}` }));
}

/**
 * Runs once what has been drawn so far is on the screen. A hidden page paints nothing.
 * @param {() => void} work
 */
export function afterPaint(work) {
  if (document.hidden) work();
  else requestAnimationFrame(() => setTimeout(work));
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Leaves equal text alone, so that a screen reader does not announce it again.
 * @param {Element} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) fill(node, text);
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Rebuilds the children only if `source` has changed, so that news from the table does not take
 * away a button under a finger. When it does rebuild, the keyboard's focus keeps its place, and
 * buttons that no longer mean the same are held.
 * @param {Element} node
 * @param {unknown} source everything that `build` reads
 * @param {() => Child[]} build
 * @returns whether it rebuilt them
 */
export function redraw(node, source, build) {
  const text = JSON.stringify(source);
  if (drawnFrom.get(node) === text) return false;
  drawnFrom.set(node, text);
  const buttons = () => [...node.querySelectorAll("button")];
  const focused = buttons().indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  const meaning = () =>
    buttons()
      .map((it) => `${it.textContent} ${it.dataset.subject}`)
      .join();
  const before = meaning();
  fill(node, ...build());
  if (meaning() !== before) hold(node);
  if (focused >= 0) (buttons()[focused] ?? buttons().pop())?.focus();
  return true;
}

/** @type {WeakMap<Element, string>} */
const builtFor = new WeakMap();

/**
 * Gives the node one child for each item, and builds only those that it does not have already.
 * @template Item
 * @param {Element} node
 * @param {Item[]} items
 * @param {(item: Item) => Element} build
 */
export function list(node, items, build) {
  const spare = [...node.children];
  const children = items.map((item) => {
    const key = JSON.stringify(item);
    const index = spare.findIndex((child) => builtFor.get(child) === key);
    const child = index < 0 ? build(item) : spare.splice(index, 1)[0];
    builtFor.set(child, key);
    return child;
  });
  for (const child of spare) child.remove();
  children.forEach((child, index) => {
    if (node.children[index] !== child) node.insertBefore(child, node.children[index] ?? null);
  });
  return children;
}
