// The one dialog. What it shows is a function of the model, so it stays true while it is open.

import { art, fill, part, redraw, set, write } from "./dom.js";
import { words } from "./given.js";
import { hold, isHeld, release } from "./holding.js";

/** @import { Child } from "./dom.js" */
/** @import { Model } from "./model.js" */

/**
 * @typedef {object} Content
 * @property {string} title
 * @property {(model: Model) => unknown} source what the body depends on; undefined closes it
 * @property {(model: Model) => Child[]} body
 * @property {Element} [foot] made once, so that what is typed into it is kept
 * @property {boolean} [fromEnd] keeps the last line in view
 */

const dialog = /** @type {HTMLDialogElement} */ (part("dialog"));
const body = part("dialog-body");
/** @type {Content | undefined} */
let content;
/** @type {Model} */
let latest;
let opened = 0;

set(fill(part("dialog-close"), art("close")), { "aria-label": words("close"), click: closeDialog });
// The backdrop counts as the dialog itself; all of its inside is covered by its children.
dialog.addEventListener(
  "click",
  ({ target }) => target !== dialog || isHeld(dialog) || closeDialog(),
);
// The Escape key closes it too.
dialog.addEventListener("cancel", closeDialog);

/** @param {Content} next */
export function openDialog(next) {
  content = next;
  opened += 1;
  write(part("dialog-title"), next.title);
  fill(part("dialog-foot"), next.foot);
  if (!dialog.open) dialog.showModal();
  release(document.body);
  hold(dialog);
  updateDialog(latest);
  body.scrollTop = next.fromEnd ? body.scrollHeight : 0;
  const field = next.fromEnd ? null : dialog.querySelector("input");
  (field ?? body).focus();
}

export function closeDialog() {
  if (dialog.open) hold(document.body);
  dialog.close();
}

/** @param {Content} wanted */
export function isShowing(wanted) {
  return dialog.open && content === wanted;
}

/** @param {Model} model */
export function updateDialog(model) {
  latest = model;
  const shown = content;
  if (!dialog.open || !shown) return;
  const source = shown.source(model);
  if (source === undefined) return closeDialog();
  // Somebody who has scrolled back to read is left there.
  const { scrollTop, scrollHeight, clientHeight } = body;
  const follows = shown.fromEnd && scrollHeight - scrollTop - clientHeight < 40;
  if (redraw(body, [opened, source], () => shown.body(model))) {
    body.scrollTop = follows ? body.scrollHeight : scrollTop;
  }
}
