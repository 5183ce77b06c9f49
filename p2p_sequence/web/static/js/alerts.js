// The buzz and the soft chime for my turn.

import { recall, remember } from "./memory.js";

/** @type {AudioContext | undefined} */
let audio;

export const alertsOn = () => recall("alerts") !== "off";

export function toggleAlerts() {
  remember("alerts", alertsOn() ? "off" : "on");
  alertMe();
}

/** A browser lets a page make a sound or a buzz only once it has been touched. */
export function allowAlerts() {
  if (!window.AudioContext) return;
  audio = new AudioContext();
  audio.resume().then(() => audio?.suspend());
}

export function alertMe() {
  if (!audio || !alertsOn()) return;
  navigator.vibrate?.([60, 60, 60]);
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
    // A running context keeps a phone's audio hardware awake.
    if (index) note.onended = () => context.suspend();
  });
}
