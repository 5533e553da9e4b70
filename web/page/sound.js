/** Plays the master's sounds in the browser. Read-only viewers start muted, so that not every device in class beeps. */

import { byId } from "./dom.js";
import { saveSetting, loadSetting } from "./browser-storage.js";
import { on } from "./link.js";

const VOLUME = 0.12;
/** @type {AudioContext | undefined} */
let audio;
let isMuted = true;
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

/** @param {boolean} mutes */
function mute(mutes) {
  isMuted = mutes;
  byId("mute").ariaPressed = String(mutes);
}

on("hello", ({ may_act }) => {
  heard = undefined;
  mute(JSON.parse(loadSetting("muted", "localStorage") ?? "null") ?? !may_act);
});
on("scene", (/** @type {{sound: {number: number, notes: number[][]} | null}} */ { sound }) => {
  const isNew = heard !== undefined && sound?.number !== heard;
  heard = sound?.number ?? 0;
  if (sound && isNew && audio && !isMuted) play(audio, sound.notes);
});

// Create the audio context at the first click or key press, because browsers allow sound only after a user gesture.
for (const type of ["click", "keyup"]) addEventListener(type, () => (audio ??= new AudioContext()));
byId("mute").onclick = () => {
  mute(!isMuted);
  saveSetting("muted", String(isMuted), "localStorage");
};
