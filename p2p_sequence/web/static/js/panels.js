// The smaller parts of the page: the welcome, the questions, the main actions and the notes.

import { actionButton, actionForm, actionRow } from "./actions.js";
import { cardFace, chip } from "./cards.js";
import { openDialog } from "./dialog.js";
import { html, part, redraw } from "./dom.js";
import { words } from "./given.js";
import { invitationCard } from "./invitation.js";
import { OWN_CONTROLS } from "./menu.js";
import { actionsIn } from "./model.js";
import { role } from "./pass.js";
import { showPeople } from "./people.js";
import { sectionOf, showSheet } from "./sheets.js";

/** @import { Child } from "./dom.js" */
/** @import { Action, Model } from "./model.js" */

/** @param {Model} model */
export function drawPanels(model) {
  const main = actionsIn(model, "main").filter((action) => !OWN_CONTROLS.includes(action.name));
  // With no board to make room for, a question is asked on the page itself.
  const question = model.board ? undefined : main.find((action) => action.takes === "text");
  drawQuestion(model, question);
  drawActions(
    model,
    main.filter((action) => action !== question),
  );
  drawPrompts(model);
  drawOutcome(model);
  drawNotes(model);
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
  drawWelcome([question, rows], () => [
    question && actionForm(question),
    rows.length > 0 && html("div", { class: "list" }, ...rows.map(actionRow)),
  ]);
}

/**
 * @param {Model} model
 * @param {Action[]} actions
 */
function drawActions(model, actions) {
  const seats = Boolean(model.board) && !model.me && actionsIn(model, "seat").length > 0;
  const label = words(role === "phone" ? "find_a_seat" : "players");
  redraw(part("actions"), [actions, seats], () => [
    ...actions.map((action, index) => actionButton(action, index ? "" : "primary")),
    seats && html("button", { type: "button", click: showPeople }, label),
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

/** @param {Model} model */
function drawNotes({ table, trust, joining, me, board }) {
  const piles = board && words("piles", { pile: board.pile, discards: board.discards.length });
  const facts = (board ? [table?.goal, piles] : [table?.description, table?.score]).filter(Boolean);
  const notes = board ? [] : (table?.notes ?? []);
  const offerBoard = role === "phone" && Boolean(table) && !me && !board;
  redraw(part("notes"), [facts, notes, joining, trust, offerBoard], () => [
    html("div", { class: "facts" }, ...facts.map((text) => html("p", {}, text))),
    ...notes.map(({ text, tone }) => html("p", { "data-tone": tone }, text)),
    ...joining.map(sectionOf),
    trust && html("p", { class: "trust" }, trust),
    offerBoard && html("a", { href: "/board" }, words("use_as_board")),
  ]);
}
