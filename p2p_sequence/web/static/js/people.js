// The teams with their scores, and who sits in each seat.

import { actionButton, showActions } from "./actions.js";
import { cardTag, chip } from "./cards.js";
import { openDialog } from "./dialog.js";
import { art, html, list, part, redraw, set, write } from "./dom.js";
import { words } from "./given.js";
import { actionsIn } from "./model.js";

/** @import { Action, Model, Seat, Team } from "./model.js" */

/** @param {Model} model */
const source = (model) =>
  model.table ? [model.table, actionsIn(model, "seat"), Boolean(model.board)] : undefined;

export function showPeople() {
  openDialog({ title: words("players"), source, body: people });
}

/** For a small screen: one line for all the teams, which opens the full list. */
const strip = html("button", { type: "button", title: words("players"), click: showPeople });
part("scores").append(strip);

/** As in layout.css. */
const ROOM_FOR_LISTS = matchMedia("(min-aspect-ratio: 6 / 5) and (min-height: 530px)");
/** @type {Model} */
let latest;
ROOM_FOR_LISTS.addEventListener("change", () => drawPeople(latest));

/** @param {Model} model */
export function drawPeople(model) {
  latest = model;
  // On a phone at a table the strip stands in for the lists, which change with every move.
  if (!model.board || ROOM_FOR_LISTS.matches) {
    redraw(part("people"), source(model) ?? null, () => people(model));
  }
  const { teams = [], seats = [], target = 0 } = model.table ?? {};
  const pills = list(
    strip,
    teams.map((team) => ({ team, target })),
    ({ team }) =>
      html(
        "span",
        { "data-team": team.number, "data-out": team.out },
        chip(team.number),
        html("span", { class: "name" }, html("bdi")),
        score(team, target),
      ),
  );
  pills.forEach((pill, team) => {
    const own = seats.filter((seat) => seat.team === team);
    set(pill, { "data-moving": own.some((seat) => seat.moving) });
    write(pill.children[1].children[0], own.length === 1 ? own[0].name : teams[team].name);
  });
}

/**
 * @param {Team} team
 * @param {number} target
 */
function score(team, target) {
  const label = words("score", { team: team.name, score: team.score, target });
  const marks = Array.from({ length: Math.max(target, team.score) }, (_, index) =>
    html("i", { "data-made": index < team.score }),
  );
  return html("span", { class: "score", role: "img", "aria-label": label }, ...marks);
}

/** @param {Model} model */
function people(model) {
  const { table } = model;
  if (!table) return [];
  const actions = actionsIn(model, "seat");
  const teams = table.teams.map((team) => {
    const rows = table.seats
      .filter((seat) => seat.team === team.number)
      .map((seat) =>
        row(
          seat,
          actions.filter((action) => action.seat === seat.number),
        ),
      );
    const heading = html("h2", {}, chip(team.number), team.name);
    if (model.board) heading.append(score(team, table.target));
    const attributes = { class: "team", "data-team": team.number, "data-out": team.out };
    return html("section", attributes, heading, html("ul", {}, ...rows));
  });
  const names = table.watchers.join(", ");
  return [
    html("div", { class: "teams" }, ...teams),
    table.queue && html("p", { "data-tone": "warning" }, table.queue),
    names && html("p", { "data-tone": "faint" }, words("watchers", { names })),
  ];
}

/**
 * @param {Seat} seat
 * @param {Action[]} actions
 */
function row(seat, actions) {
  const name = seat.name || words("empty_seat");
  const card = seat.last?.card ?? seat.cut;
  const shown = seat.shown?.map((each) => (each ? cardTag(each) : "?"));
  return html(
    "li",
    { "data-moving": seat.moving, "data-empty": !seat.name },
    html("span", { class: "who" }, html("bdi", {}, name), seat.tag && html("small", {}, seat.tag)),
    seat.state && html("span", { class: "state", "data-state": seat.state }, seat.state_word),
    shown ? html("span", { class: "shown" }, ...shown) : card && cardTag(card),
    actions.length === 1 && actionButton(actions[0], "small"),
    actions.length > 1 && moreButton(seat.number, name),
  );
}

/**
 * @param {number} seat
 * @param {string} name
 */
function moreButton(seat, name) {
  const click = () =>
    showActions(name, (action) => action.place === "seat" && action.seat === seat);
  const label = words("seat_actions", { name });
  return html(
    "button",
    { type: "button", class: "round", "aria-label": label, click },
    art("more"),
  );
}
