// The menu: every action and sheet that has no place of its own, and this browser's own settings.

import { actionRow } from "./actions.js";
import { alertsOn, canBuzz, toggleAlerts } from "./alerts.js";
import { openDialog } from "./dialog.js";
import { html } from "./dom.js";
import { words } from "./given.js";
import { invitationCard } from "./invitation.js";
import { showLanguages } from "./language.js";
import { actionsIn } from "./model.js";
import { role } from "./pass.js";
import { showPeople } from "./people.js";
import { showHistory, showSheet, showTrust } from "./sheets.js";

/** @import { Model } from "./model.js" */

/** These have controls of their own, wherever the model places them. */
export const OWN_CONTROLS = ["say", "hint", "move", "go", "step", "turning"];

/** @param {Model} model */
const actions = (model) =>
  actionsIn(model, "menu").filter((action) => !OWN_CONTROLS.includes(action.name));

/**
 * In a game, its goal and the piles. Before one, what kind of table this is.
 * @param {Model} model
 */
export function facts({ table, board }) {
  const piles = board && words("piles", { pile: board.pile, discards: board.discards.length });
  return (board ? [table?.goal, piles] : [table?.description]).filter(Boolean);
}

export function showMenu() {
  openDialog({
    title: words("menu"),
    source: (model) => [
      actions(model),
      Boolean(model.me),
      model.sheets.map((sheet) => sheet.title),
      facts(model),
    ],
    body,
  });
}

/** @param {Model} model */
function body(model) {
  /** @type {(label: string, click: () => void) => HTMLElement} */
  const button = (label, click) => html("button", { type: "button", click }, label);
  const [off, on] = canBuzz() ? ["alerts_off", "alerts_on"] : ["sound_off", "sound_on"];
  const alertsLabel = () => words(alertsOn() ? off : on);
  const alerts = button(alertsLabel(), () => {
    toggleAlerts();
    alerts.textContent = alertsLabel();
  });
  return [
    html("p", { "data-tone": "faint" }, facts(model).join(" · ")),
    html(
      "div",
      { class: "tiles" },
      ...model.sheets.map((sheet) => button(sheet.title, () => showSheet(sheet))),
      model.trust && button(words("who_knows"), showTrust),
      model.table && button(words("players"), showPeople),
      model.board && button(words("history"), showHistory),
      model.invitation && button(words("invite"), showInvitation),
      navigator.cookieEnabled && button(words("language"), showLanguages),
    ),
    html("div", { class: "list" }, alerts, ...actions(model).map(actionRow)),
    boardLink(model),
  ];
}

/**
 * For a screen with no seat, which may be the television.
 * @param {Model} model
 */
export function boardLink({ table, me }) {
  const offered = role === "phone" && Boolean(table) && !me;
  return offered && html("a", { href: "/board" }, words("use_as_board"));
}

function showInvitation() {
  openDialog({
    title: words("invite"),
    source: (model) => model.invitation ?? undefined,
    body: (model) => [model.invitation && invitationCard(model.invitation)],
  });
}
