// A second tap, close behind the first, must not land on whatever has just appeared in its place.
// So buttons whose meaning has changed take no taps for a moment. Cards and spaces are never held,
// since a tap on one only aims.

const HOLD_MS = 500;

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** @param {Element} node whose buttons and links are to ignore taps */
export function hold(node) {
  clearTimeout(timers.get(node));
  node.setAttribute("data-held", "");
  timers.set(node, setTimeout(release, HOLD_MS, node));
}

/** @param {Element} node */
export function release(node) {
  node.removeAttribute("data-held");
}

/** @param {Element} node */
export function isHeld(node) {
  return node.hasAttribute("data-held");
}
