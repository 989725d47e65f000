import { type Object3D, Vector3 } from 'three';
import { expected } from '../../shared/world/basic-fields.ts';

/** A knock, a click or a chime: a tone and a hiss that die away. */
export interface Sound {
  readonly pitchHz: number;
  readonly durationMs: number;
  /** How loud the hiss is beside the tone, from 0 to 1. Default 0. */
  readonly noise?: number;
  /** From 0 to 1, within 2 m. Default 0.6. */
  readonly volume?: number;
  /** For the later notes of a tune. Default 0. */
  readonly delayMs?: number;
}

/** A falling stack makes more impacts than an ear can tell apart. */
const MAX_PLAYING = 12;

/**
 * Gives a function that plays a synthesised sound at a point in the room, as `camera` hears it, or with no point, in both
 * ears. It is silent until the first click, tap or key, as browsers demand, and while 12 sounds are playing. Make one for a page.
 */
export function soundPlayer(camera: Object3D): (sound: Sound, position?: ArrayLike<number>) => void {
  let audio: AudioContext | undefined;
  let hiss: AudioBuffer | undefined;
  let playing = 0;
  // A finger counts as a gesture only as it lifts.
  for (const type of ['pointerup', 'keydown']) addEventListener(type, unlock, true);

  function unlock(): void {
    audio ??= new AudioContext();
    void audio.resume();
  }

  return ({ pitchHz, durationMs, noise = 0, volume = 0.6, delayMs = 0 }, position) => {
    for (const [name, value] of Object.entries({ pitchHz, durationMs }))
      if (!(Number.isFinite(value) && value > 0)) expected(name, 'a number above 0', value);
    // Entering VR may suspend it.
    if (audio && audio.state !== 'running') return unlock();
    if (!audio || playing >= MAX_PLAYING || !(volume > 0)) return;
    hiss ??= whiteNoise(audio);
    const from = position ? camera.worldToLocal(new Vector3().fromArray(position)) : new Vector3();
    const start = audio.currentTime + delayMs / 1000;
    const end = start + durationMs / 1000;
    const level = new GainNode(audio);
    level.gain.setValueAtTime((0.5 * Math.min(1, volume)) / Math.max(1, from.length() / 2), start);
    level.gain.exponentialRampToValueAtTime(0.0005, end);
    level.connect(new StereoPannerNode(audio, { pan: 0.8 * from.normalize().x })).connect(audio.destination);
    const tone = new OscillatorNode(audio, { type: 'triangle' });
    // A knock's pitch falls, and no two are alike. A pure note stays in tune.
    tone.frequency.setValueAtTime(pitchHz * (1 + noise * (0.4 + 0.4 * Math.random())), start);
    tone.frequency.exponentialRampToValueAtTime(pitchHz, end);
    tone.connect(level);
    const grit = new AudioBufferSourceNode(audio, { buffer: hiss, loop: true });
    const filter = new BiquadFilterNode(audio, { frequency: Math.min(10 * pitchHz, audio.sampleRate / 2) });
    grit
      .connect(filter)
      .connect(new GainNode(audio, { gain: noise }))
      .connect(level);
    playing++;
    tone.onended = (): void => void playing--;
    for (const source of [tone, grit]) {
      source.start(start);
      source.stop(end);
    }
  };
}

function whiteNoise({ sampleRate }: AudioContext): AudioBuffer {
  const buffer = new AudioBuffer({ length: sampleRate, sampleRate });
  buffer.getChannelData(0).set(Array.from({ length: sampleRate }, () => 2 * Math.random() - 1));
  return buffer;
}
