// The smaller parts of the page: the welcome, the questions, the main actions and the notes.

import { actionButton, actionForm, actionRow, showActions } from "./actions.js";
import { cardFace, chip } from "./cards.js";
import { openDialog } from "./dialog.js";
import { html, part, redraw, write } from "./dom.js";
import { words } from "./given.js";
import { invitationCard } from "./invitation.js";
import { facts, OWN_CONTROLS } from "./menu.js";
import { actionsIn } from "./model.js";
import { role } from "./pass.js";
import { sectionOf, showSheet } from "./sheets.js";

/** @import { Child } from "./dom.js" */
/** @import { Action, Model } from "./model.js" */

/** These are never the button that stands out. */
const QUIET = ["leave", "back", "withdraw", "team", "advise"];

/** @param {Model} model */
export function drawPanels(model) {
  const main = actionsIn(model, "main").filter((action) => !OWN_CONTROLS.includes(action.name));
  // With no board to make room for, a question is asked on the page itself.
  const question = model.board ? undefined : main.find((action) => action.takes === "text");
  drawQuestion(model, question);
  drawActions(main.filter((action) => action !== question));
  write(part("title"), model.status.text ? model.title : "");
  drawPrompts(model);
  drawOutcome(model);
  drawNotes(model, question ? "" : model.trust);
  const { invitation } = model;
  redraw(part("invitation"), invitation, () => [invitation && invitationCard(invitation)]);
}

/**
 * @param {unknown} source
 * @param {() => Child[]} build
 */
export function drawWelcome(source, build) {
  redraw(part("welcome"), source, () => {
    const cards = ["10C", "JD", "QS", "KH", "AS"].map((card) => html("i", {}, cardFace(card)));
    return [html("div", { class: "fan" }, ...cards, ...[0, 1, 2].map(chip)), ...build()];
  });
}

/**
 * @param {Model} model
 * @param {Action | undefined} question
 */
function drawQuestion(model, question) {
  const rows = actionsIn(model, "tables", "form");
  if (model.table && !question && !rows.length) {
    redraw(part("welcome"), null, () => []);
    return;
  }
  drawWelcome([question, rows, model.trust], () => [
    question && actionForm(question),
    question && html("p", { class: "trust" }, model.trust),
    rows.length > 0 && html("div", { class: "list" }, ...rows.map(actionRow)),
  ]);
}

/**
 * There can be eleven seats to take, so they share one button.
 * @param {Action[]} actions
 */
function drawActions(actions) {
  /** @param {Action} action */
  const takesSeat = (action) => action.name === "take_seat";
  const click = () => showActions(words("find_a_seat"), takesSeat);
  redraw(part("actions"), actions, () => [
    actions.some(takesSeat) &&
      html("button", { type: "button", class: "primary", click }, words("find_a_seat")),
    ...actions
      .filter((action) => !takesSeat(action))
      .map((action) => {
        const first = action === actions[0] && !QUIET.includes(action.name);
        return actionButton(action, first ? "primary" : "");
      }),
  ]);
}

/** @param {Model} model */
function drawPrompts(model) {
  const actions = actionsIn(model, "prompt");
  redraw(part("prompts"), [model.prompts, actions], () =>
    model.prompts.map(({ subject, text }) => {
      const answers = actions
        .filter((action) => action.subject === subject)
        .map((action, index) => actionButton(action, index ? "" : "primary"));
      return html("div", {}, html("p", {}, text), html("div", { class: "answers" }, ...answers));
    }),
  );
}

/** @param {Model} model */
function drawOutcome({ ending, replay, table, sheets }) {
  const result = sheets.find((sheet) => sheet.name === "result");
  const costliest = replay?.costliest ?? [];
  redraw(part("outcome"), [replay ? costliest.length > 0 : ending, table?.score, result], () => {
    if (replay) return [costliest.length > 0 && link(words("costliest"), showCostliest)];
    if (!ending) return [];
    return [
      html("h2", {}, ending.result),
      html("p", {}, ending.saving || table?.score),
      result && link(result.title, () => showSheet(result)),
    ];
  });
}

function showCostliest() {
  openDialog({
    title: words("costliest"),
    source: (model) => model.replay?.costliest,
    body: ({ replay }) => [
      sectionOf({ heading: "", lines: replay?.costliest ?? [], verbatim: false }),
    ],
  });
}

/**
 * @param {string} label
 * @param {() => void} click
 */
function link(label, click) {
  return html("button", { type: "button", class: "link", click }, label);
}

/**
 * @param {Model} model
 * @param {string} trust
 */
function drawNotes(model, trust) {
  const { table, joining, me, board } = model;
  const notes = board ? [] : (table?.notes ?? []);
  const offerBoard = role === "phone" && Boolean(table) && !me && !board;
  redraw(part("notes"), [facts(model), notes, joining, trust, offerBoard], () => [
    html("div", { class: "facts" }, ...facts(model).map((text) => html("p", {}, text))),
    ...notes.map(({ text, tone }) => html("p", { "data-tone": tone }, text)),
    ...joining.map(sectionOf),
    trust && html("p", { class: "trust" }, trust),
    offerBoard && html("a", { href: "/board" }, words("use_as_board")),
  ]);
}
