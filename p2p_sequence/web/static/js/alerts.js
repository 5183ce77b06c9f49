// How a phone gets its person's attention: the buzz and the soft chime, and a screen that stays on.

import { recall, remember } from "./memory.js";

/** @type {AudioContext | undefined} */
let audio;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;

export const alertsOn = () => recall("alerts") !== "off";
/** A desktop's browser may offer to vibrate, and has nothing to do it with. */
export const canBuzz = () => "vibrate" in navigator && navigator.maxTouchPoints > 0;
/** A browser lets a page make a sound or a buzz only once it has been touched. */
export const awaitsATap = () => alertsOn() && !audio && "AudioContext" in window;

export function toggleAlerts() {
  remember("alerts", alertsOn() ? "off" : "on");
  alertMe();
}

/** At every tap, since an iPhone takes the sound away again when its screen locks. */
export function allowAlerts() {
  keepAwake();
  if (!window.AudioContext || !alertsOn()) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

/** Only a page with `--https` is offered this. A browser takes it back when the page is hidden. */
export async function keepAwake() {
  const held = await wakeLock;
  if (held && !held.released) return;
  wakeLock = navigator.wakeLock?.request("screen").catch(() => undefined);
}

export function alertMe() {
  if (!audio || !alertsOn()) return;
  if (canBuzz()) navigator.vibrate([60, 60, 60]);
  const context = audio;
  context.resume();
  [659, 988].forEach((pitch, index) => {
    const start = context.currentTime + index * 0.12;
    const note = new OscillatorNode(context, { frequency: pitch });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setTargetAtTime(0.12, start, 0.01);
    volume.gain.setTargetAtTime(0, start + 0.05, 0.1);
    note.connect(volume).connect(context.destination);
    note.start(start);
    note.stop(start + 0.7);
  });
}
