/** Plays the master's sounds in the browser. Read-only viewers start muted, so that not every device in class beeps. */

import { saveSetting, loadSetting } from "../browser-storage.js";
import { on } from "../link.js";
import { state } from "../state.js";

const VOLUME = 0.12;

/** @type {AudioContext | undefined} */
let audio;
/**
 * @type {number | undefined} The serial number of the last sound received. It is undefined until the first scene, so
 *   that a sound from before the page connected is not played.
 */
let heard;

/**
 * @param {AudioContext} audio
 * @param {number[][]} notes each note's frequency in hertz and duration in milliseconds
 */
function play(audio, notes) {
  const volume = new GainNode(audio, { gain: VOLUME });
  volume.connect(audio.destination);
  let start = audio.currentTime;
  for (const [frequency, milliseconds] of notes) {
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    tone.connect(volume);
    tone.start(start);
    start += milliseconds / 1000;
    tone.stop(start);
  }
}

export function toggleMute() {
  state.page.isMuted = !state.page.isMuted;
  saveSetting("muted", String(state.page.isMuted), "localStorage");
}

/** @param {number[][]} notes a sound that the person at this page has caused, which is played unless that person has muted the page */
export function playOwnSound(notes) {
  if (audio && loadSetting("muted", "localStorage") !== "true") play(audio, notes);
}

on("hello", ({ may_act }) => {
  heard = undefined;
  state.page.isMuted = JSON.parse(loadSetting("muted", "localStorage") ?? "null") ?? !may_act;
});
on("scene", (/** @type {import("../protocol.js").scene} */ { sound }) => {
  const isNew = heard !== undefined && sound?.number !== heard;
  heard = sound?.number ?? 0;
  if (sound && isNew && audio && !state.page.isMuted) play(audio, sound.notes);
});
// Create the audio context at the first click or key press, because browsers allow sound only after a user gesture.
for (const type of ["click", "keyup"]) addEventListener(type, () => (audio ??= new AudioContext()));
