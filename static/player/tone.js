// The tone that goes with some events.

/** @type {AudioContext | undefined} */
let audio;

/** Browsers allow sound only after a click or a key. */
export function wake() {
  audio = audio ?? new AudioContext();
  audio.resume();
}

export function sound() {
  if (audio?.state !== "running") return;
  const start = audio.currentTime;
  const note = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0 });
  volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.2, start + 0.005);
  volume.gain.exponentialRampToValueAtTime(0.001, start + 0.6);
  note.connect(volume).connect(audio.destination);
  note.start(start);
  note.stop(start + 0.6);
}
