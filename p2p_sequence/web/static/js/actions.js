// Any action of the model, whatever its name: its button, what it asks for, and its sending.

import { withCards } from "./cards.js";
import { request } from "./connection.js";
import { closeDialog, openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { textForm } from "./form.js";
import { recall, remember } from "./memory.js";
import { stillAllowed } from "./model.js";
import { toast } from "./toast.js";

/** @import { Child } from "./dom.js" */
/** @import { Action } from "./model.js" */

/** What these take is the person's own name, which the browser offers again next time. */
const TAKE_MY_NAME = ["sit", "queue", "take_seat", "rename"];

/**
 * The subject goes with it, so the laptop refuses it if things have moved on since it was drawn.
 * @param {Action} action
 */
export function act({ name, subject }, value = "", confirmed = false) {
  return request({ want: "act", name, subject, value, confirmed });
}

/**
 * @param {Action} action
 * @returns the refusal, or "" if it was done
 */
export async function send(action, value = "", confirmed = false) {
  return (await act(action, value, confirmed)).refusal ?? "";
}

/**
 * Asks for whatever the action takes, and then for any confirmation, and then sends it.
 * @param {Action} action
 */
export async function perform(action) {
  if (action.takes === "nothing") return performWith(action, "");
  if (action.takes !== "choice") return ask(action, action.label, () => [], actionForm(action));
  ask(action, action.label, ({ consequence, options, value }) => [
    consequence && html("p", {}, consequence),
    html(
      "div",
      { class: "list" },
      ...options.map((option) =>
        html(
          "button",
          {
            type: "button",
            "aria-current": option.value === value && "true",
            click: () => performWith(action, option.value),
          },
          option.label,
        ),
      ),
    ),
  ]);
}

/**
 * @param {Action} action
 * @param {string} value
 */
export async function performWith(action, value) {
  /** @param {boolean} confirmed */
  const finish = async (confirmed) => {
    closeDialog();
    const refusal = await send(action, value, confirmed);
    if (refusal) toast(refusal, "alert");
  };
  const { confirm } = action;
  if (!confirm) return finish(false);
  const answers = html(
    "div",
    { class: "answers" },
    html("button", { type: "button", click: closeDialog }, confirm.no),
    html("button", { type: "button", class: "primary", click: () => finish(true) }, confirm.yes),
  );
  ask(action, confirm.title, () => [html("p", {}, confirm.text)], answers);
}

/**
 * A dialog that closes by itself once its action is no longer allowed.
 * @param {Action} action
 * @param {string} title
 * @param {(action: Action) => Child[]} body
 * @param {Element} [foot]
 */
function ask(action, title, body, foot) {
  openDialog({
    title,
    foot,
    source: (model) => stillAllowed(model, action),
    body: (model) => body(stillAllowed(model, action) ?? action),
  });
}

/**
 * For an action that takes text or a number.
 * @param {Action} action
 */
export function actionForm(action) {
  const myName = TAKE_MY_NAME.includes(action.name);
  const attributes = {
    value: action.value || (myName && recall("name")),
    inputmode: action.takes === "number" && "numeric",
    autocapitalize: myName ? "words" : "none",
  };
  return textForm(action.consequence || action.label, action.label, attributes, async (value) => {
    if (action.confirm) {
      await performWith(action, value);
      return "";
    }
    const refusal = await send(action, value);
    if (!refusal) closeDialog();
    if (!refusal && myName) remember("name", value);
    return refusal;
  });
}

/**
 * @param {Action} action
 * @param {string} className
 */
export function actionButton(action, className = "") {
  const attributes = { type: "button", class: className, title: action.consequence || null };
  const about = { "data-subject": action.subject, click: () => perform(action) };
  return html("button", { ...attributes, ...about }, action.label);
}

/**
 * A button for a list, which has room to say what the action does or how it is set.
 * @param {Action} action
 */
export function actionRow(action) {
  const chosen = action.options.find((option) => option.value === action.value)?.label;
  const detail = chosen ?? (action.takes === "text" ? "" : action.consequence);
  const button = html("button", { type: "button", click: () => perform(action) }, action.label);
  if (detail) button.append(html("small", {}, ...withCards(detail)));
  return button;
}

/**
 * A list to choose from, for as long as it has anything in it.
 * @param {string} title
 * @param {(action: Action) => boolean} wanted
 */
export function showActions(title, wanted) {
  openDialog({
    title,
    source: ({ actions }) => (actions.some(wanted) ? actions.filter(wanted) : undefined),
    body: ({ actions }) => [
      html("div", { class: "list" }, ...actions.filter(wanted).map(actionRow)),
    ],
  });
}
