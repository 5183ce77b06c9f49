// The smaller parts of the page: the welcome, the questions, the main actions and the notes.

import { actionButton, actionForm, actionRow, showActions } from "./actions.js";
import { cardFace, chip } from "./cards.js";
import { openDialog } from "./dialog.js";
import { html, part, redraw, write } from "./dom.js";
import { words } from "./given.js";
import { invitationCard } from "./invitation.js";
import { remember } from "./memory.js";
import { boardLink, facts, OWN_CONTROLS } from "./menu.js";
import { actionNamed, actionsIn } from "./model.js";
import { sectionOf, showSheet } from "./sheets.js";

/** @import { Child } from "./dom.js" */
/** @import { Action, Model, Standing } from "./model.js" */

/** These are never the button that stands out. */
const QUIET = ["leave", "back", "withdraw", "team", "keep_team", "advise"];

const forgets = !remember("remembers", "yes");

/** @param {Action} action */
const takesSeat = (action) => action.name === "take_seat";

/** @param {Model} model */
export function drawPanels(model) {
  const main = actionsIn(model, "main").filter((action) => !OWN_CONTROLS.includes(action.name));
  // With no board to make room for, a question is asked on the page itself.
  const asked = main.filter((action) => action.takes === "text" && !takesSeat(action));
  const question = model.board ? undefined : asked[0];
  drawQuestion(model, question);
  drawActions(
    model,
    main.filter((action) => action !== question),
  );
  write(part("title"), model.status.text ? model.title : "");
  drawPrompts(model);
  drawOutcome(model);
  drawStandings(model);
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
    const cards = ["10C", "JD", "QS", "KH", "AS"].map((card) =>
      html("i", { class: "fanned" }, cardFace(card)),
    );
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
  const offersTheBoard = Boolean(boardLink(model));
  drawWelcome([question, rows, offersTheBoard], () => [
    question && actionForm(question),
    question && forgets && html("p", { "data-tone": "warning" }, words("forgets")),
    question && boardLink(model),
    rows.length > 0 && html("div", { class: "list" }, ...rows.map(actionRow)),
  ]);
}

/**
 * There can be eleven seats to take, so they share one button.
 * @param {Model} model
 * @param {Action[]} actions
 */
function drawActions(model, actions) {
  const click = () => showActions(words("find_a_seat"), takesSeat);
  // Where one can simply sit down, that is the button to stand out.
  const inPlay = !actionNamed(model, "sit") && model.stage !== "lobby";
  const label = words(inPlay ? "find_a_seat" : "find_my_seat");
  const others = actions.filter((action) => !takesSeat(action));
  const first = actions.some(takesSeat) && inPlay ? undefined : others[0];
  const link = model.stage !== "lobby" && !model.ending && !model.replay && boardLink(model);
  redraw(part("actions"), [actions, label, Boolean(link)], () => [
    actions.some(takesSeat) &&
      html("button", { type: "button", class: inPlay ? "primary" : "link", click }, label),
    ...others.map((action) =>
      actionButton(action, action === first && !QUIET.includes(action.name) ? "primary" : ""),
    ),
    link,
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
function drawOutcome({ ending, replay, sheets }) {
  const result = sheets.find((sheet) => sheet.name === "result");
  const costliest = replay?.costliest ?? [];
  redraw(part("outcome"), [replay ? costliest.length > 0 : ending, result], () => {
    if (replay) return [costliest.length > 0 && link(words("costliest"), showCostliest)];
    if (!ending) return [];
    return [
      html("h2", {}, ending.brief),
      ending.saving && html("p", {}, ending.saving),
      result && link(result.title, () => showSheet(result)),
    ];
  });
}

/** @param {Model} model */
function drawStandings({ table, stage }) {
  const rows = ["lobby", "closing"].includes(stage) ? (table?.score ?? []) : [];
  /** @param {Standing} row */
  const cells = ({ who, wins, team, note }) => [
    html("td", {}, String(wins)),
    html("th", { scope: "row" }, team !== null && chip(team), who, note && html("small", {}, note)),
  ];
  const match = stage === "replay" ? null : table?.match;
  redraw(part("standings"), [rows, match ?? null], () => [
    match && html("p", { class: "match" }, match.text),
    rows.length > 0 &&
      html(
        "table",
        {},
        html("caption", {}, words("games_won")),
        html("tbody", {}, ...rows.map((row) => html("tr", {}, ...cells(row)))),
      ),
  ]);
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
function drawNotes(model) {
  const { table, far_away: farAway, board } = model;
  const joining = farAway ? [...model.joining, farAway] : model.joining;
  const notes = board ? [] : (table?.notes ?? []);
  redraw(part("notes"), [facts(model), notes, joining], () => [
    html("div", { class: "facts" }, ...facts(model).map((text) => html("p", {}, text))),
    ...notes.map(({ text, tone }) => html("p", { "data-tone": tone }, text)),
    ...joining.map(sectionOf),
  ]);
}
