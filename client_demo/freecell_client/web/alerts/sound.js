/** Short sounds, made with WebAudio. A browser allows them only after a tap or a key. */

import { wants } from "./choices.js";

/**
 * @typedef {object} Sound
 * @property {number[]} notes Pitches in hertz, played in turn.
 * @property {number} [stepMs] From one note to the next.
 * @property {number} ringMs How long each note takes to die away.
 * @property {number} volume From 0 to 1.
 * @property {number} restMs Until this long after it starts, the same sound is dropped.
 * @typedef {keyof typeof SOUNDS} SoundName
 */

const [G3, C4, E4, C5, D5, E5, G5, A5, C6, E6] = [196, 262, 330, 523, 587, 659, 784, 880, 1047, 1319];

/** @satisfies {Record<string, Sound>} */
const SOUNDS = {
  tick: { notes: [C5], ringMs: 140, volume: 0.2, restMs: 300 },
  go: { notes: [C6], ringMs: 500, volume: 0.24, restMs: 500 },
  card: { notes: [E4], ringMs: 55, volume: 0.14, restMs: 40 },
  home: { notes: [G5, C6], stepMs: 35, ringMs: 110, volume: 0.08, restMs: 110 },
  refusal: { notes: [C4, G3], stepMs: 80, ringMs: 110, volume: 0.18, restMs: 250 },
  win: { notes: [C5, E5, G5, C6, E6], stepMs: 95, ringMs: 600, volume: 0.16, restMs: 1500 },
  rival: { notes: [A5, D5], stepMs: 130, ringMs: 320, volume: 0.14, restMs: 2000 },
  opponent: { notes: [C5, G5, C6], stepMs: 120, ringMs: 450, volume: 0.24, restMs: 1000 },
  match: { notes: [G5, C6, G5, C6, E6], stepMs: 150, ringMs: 450, volume: 0.24, restMs: 1500 },
  invitation: { notes: [E6, C6], stepMs: 220, ringMs: 650, volume: 0.18, restMs: 1000 },
};

/** A note that starts at full volume clicks. */
const ATTACK_S = 0.005;
/** An exponential ramp cannot reach zero. */
const SILENT = 0.0001;
/** A sound that had to wait longer than this for the speaker would no longer mean anything. */
const STALE_MS = 300;

/** @type {AudioContext | null} */
let context = null;
/** When each was last asked for and not dropped. @type {Map<SoundName, number>} */
const lastPlayed = new Map();

export const canSound = () => typeof AudioContext === "function";

/** Play a sound, unless sound is muted, locked or missing. @param {SoundName} name */
export function sound(name) {
  if (!wants("sound")) return;
  const asked = performance.now();
  if (asked - (lastPlayed.get(name) ?? -Infinity) < SOUNDS[name].restMs) return;
  // This module may have loaded after the first tap.
  if (navigator.userActivation?.hasBeenActive) open();
  const audio = context;
  if (!audio) return;
  lastPlayed.set(name, asked);
  if (audio.state === "running") return play(audio, SOUNDS[name]);
  // Notes given to a suspended context would all sound together when it resumes.
  audio.resume().then(
    () => performance.now() - asked < STALE_MS && play(audio, SOUNDS[name]),
    () => {},
  );
}

function open() {
  try {
    context ??= new AudioContext();
  } catch {
    // No WebAudio, or no speaker: the game is silent.
  }
}

/** Safari starts sound only from inside a tap, and suspends it again after a phone call. */
function unlock() {
  if (!wants("sound")) return;
  open();
  if (context && context.state !== "running") context.resume().catch(() => {});
}

/** @param {AudioContext} audio @param {Sound} described */
function play(audio, { notes, stepMs = 0, ringMs, volume }) {
  notes.forEach((pitch, i) => {
    const start = audio.currentTime + (i * stepMs) / 1000;
    const end = start + ringMs / 1000;
    const tone = audio.createOscillator();
    tone.type = "triangle";
    tone.frequency.value = pitch;
    const envelope = audio.createGain();
    envelope.gain.setValueAtTime(0, start);
    envelope.gain.linearRampToValueAtTime(volume, start + ATTACK_S);
    envelope.gain.exponentialRampToValueAtTime(SILENT, end);
    tone.connect(envelope).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  });
}

for (const gesture of ["click", "touchend", "keyup"]) {
  addEventListener(gesture, unlock, { capture: true, passive: true });
}
