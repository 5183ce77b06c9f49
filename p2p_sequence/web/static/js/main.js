// Where the page starts. It follows the laptop's model, and hands each one to every part in turn.

import { alertMe, allowAlerts, awaitsATap, keepAwake } from "./alerts.js";
import { Bar } from "./bar.js";
import { Connection, requestWithoutPass } from "./connection.js";
import { updateDialog } from "./dialog.js";
import { afterPaint, part, set, write } from "./dom.js";
import { Feed } from "./feed.js";
import { textForm } from "./form.js";
import { words } from "./given.js";
import { hold } from "./holding.js";
import { followTheLaptop } from "./language.js";
import { blankModel } from "./model.js";
import { drawPanels, drawWelcome } from "./panels.js";
import { keepToken, role, takeTokenFromLink } from "./pass.js";
import { drawPeople } from "./people.js";
import { Play } from "./play.js";
import { ReplayControls } from "./replay.js";
import { toast } from "./toast.js";

/** @import { State } from "./connection.js" */
/** @import { Model } from "./model.js" */

const play = new Play();
const parts = [new Bar(), play, new ReplayControls(), new Feed()];
const connection = new Connection(draw, showState);
let call = 0;
let toldOfTheSound = false;

/** @param {Model} model */
function draw(model) {
  followTheLaptop(model);
  if (model.stage !== play.model.stage) hold(document.body);
  set(document.documentElement, { "data-at-a-table": Boolean(model.board) });
  set(document.body, {
    "data-role": role,
    "data-inviting": Boolean(model.invitation),
    "data-crowded": (model.table?.seats.length ?? 0) > 6,
    "data-stage": model.stage,
    "data-view": model.board ? "table" : "room",
    "data-playing": Boolean(model.board && model.me) && !model.ending && !model.replay,
  });
  for (const each of parts) each.update(model);
  drawPeople(model);
  drawPanels(model);
  updateDialog(model);
  // Waking the speaker takes as long as drawing a move.
  if (model.call > call) afterPaint(alertMe);
  if (model.hand && !toldOfTheSound && awaitsATap()) toast(words("tap_for_sound"), "news");
  toldOfTheSound ||= Boolean(model.hand);
  call = model.call;
}

/** @param {State} state */
function showState(state) {
  if (document.body.dataset.connection === state) return;
  // A laptop that leaves on purpose has said so in its last model.
  const lost = state === "cut-off" && play.model.stage !== "over";
  write(part("trouble"), state === "resting" ? words("resting") : lost ? words("cut_off") : "");
  set(document.body, { "data-connection": state });
  if (state === "live") keepAwake();
  else play.forgetSent();
  if (state === "refused") askForCode();
}

function askForCode() {
  if (play.model.status.text === words("code_title")) return;
  const guidance = words(role === "mine" ? "owner_link_stale" : "code_guidance");
  draw(blankModel(words("code_title"), guidance));
  if (role === "mine") return;
  const field = { name: "code", inputmode: "numeric" };
  drawWelcome("code", () => [textForm(words("code_label"), words("code_send"), field, tryCode)]);
}

/** @param {string} code */
async function tryCode(code) {
  /** @type {{token?: string, refusal?: string}} */
  const { token, refusal = "" } = await requestWithoutPass({ want: "token", code });
  if (token) {
    keepToken(token);
    connection.open();
  }
  return refusal;
}

function start() {
  takeTokenFromLink();
  connection.open();
}

set(document.documentElement, { "data-shared": role === "board" });
draw(blankModel(words("connecting")));
addEventListener("click", allowAlerts);
// Scanning a new QR code while this tab is open changes only what follows the `#`.
addEventListener("hashchange", start);
start();
