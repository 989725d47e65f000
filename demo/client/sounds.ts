import type { KindName } from 'handhold';
import type { Room } from 'handhold/client';
import { Quaternion, Vector3 } from 'three';
import type { DemoWorld } from '../world.ts';

/** A knock: its pitch, how long it rings, and how much of it is noise. */
type Voice = readonly [hertz: number, seconds: number, noise: number];

const WOOD: Voice = [210, 0.09, 0.5];
const CLICK: Voice = [900, 0.04, 0.2];
const SHOT: Voice = [120, 0.22, 1];
const CRASH: Voice = [80, 0.45, 1];
const PING: Voice = [1500, 0.04, 0.15];
const PONG: Voice = [820, 0.05, 0.3];
const CHIME: Voice = [1320, 0.4, 0];
const LATCH: Voice = [140, 0.15, 0.7];
const VOICES: { readonly [Kind in KindName<DemoWorld>]?: Voice } = {
  ball: [150, 0.14, 0.08],
  can: [760, 0.18, 0.3],
  piston: [520, 0.3, 0.15],
  gem: [1900, 0.25, 0.05],
  crate: [95, 0.16, 0.6],
  arrow: [330, 0.1, 0.5],
};
/** A falling stack makes more impacts than an ear can tell apart. */
const MAX_PLAYING = 8;

// One context serves every room.
let audio: AudioContext | null = null;
let hiss: AudioBuffer | null = null;
let playing = 0;

// Browsers allow sound only after a gesture.
function unlock(): void {
  audio ??= new AudioContext();
  void audio.resume();
  if (hiss) return;
  hiss = audio.createBuffer(1, audio.sampleRate / 2, audio.sampleRate);
  hiss.copyToChannel(
    Float32Array.from({ length: hiss.length }, () => Math.random() * 2 - 1),
    0,
  );
}

/** Synthesises the room's sounds, placed round the player's head. */
export function playSounds(room: Room<DemoWorld>): void {
  addEventListener('pointerdown', unlock);
  addEventListener('keydown', unlock);

  function play([hertz, seconds, noise]: Voice, position: ArrayLike<number> | undefined, loudness: number): void {
    if (audio?.state !== 'running' || !position || playing >= MAX_PLAYING) return;
    const { head } = room.me;
    const from = new Vector3().fromArray(position).sub(new Vector3().fromArray(head.position));
    from.applyQuaternion(new Quaternion().fromArray(head.rotation).invert());
    const end = audio.currentTime + seconds;
    const level = new GainNode(audio);
    level.gain.setValueAtTime((0.5 * Math.min(1, loudness)) / Math.max(1, from.length() / 2), audio.currentTime);
    level.gain.exponentialRampToValueAtTime(0.001, end);
    level.connect(new StereoPannerNode(audio, { pan: 0.8 * from.normalize().x })).connect(audio.destination);
    const tone = new OscillatorNode(audio, { type: 'triangle' });
    tone.frequency.setValueAtTime(hertz * (1.2 + Math.random() * 0.2), audio.currentTime);
    tone.frequency.exponentialRampToValueAtTime(hertz, end);
    tone.connect(level);
    const grit = new AudioBufferSourceNode(audio, { buffer: hiss });
    grit
      .connect(new BiquadFilterNode(audio, { frequency: hertz * 10 }))
      .connect(new GainNode(audio, { gain: noise }))
      .connect(level);
    playing++;
    tone.onended = (): void => void playing--;
    for (const source of [tone, grit]) {
      source.start();
      source.stop(end);
    }
  }

  room.on('impact', ({ object, position, speed }) => {
    const kind = room.objects.get(object)?.kind;
    if (kind !== 'tennisBall') play((kind && VOICES[kind]) ?? WOOD, position, 0.1 + speed / 6);
  });
  room.on('bounced', ({ position, speed }) => play(PING, position, 0.1 + speed / 6));
  room.on('struck', ({ position, speed }) => play(PONG, position, 0.2 + speed / 8));
  room.on('hit', ({ position, speed }) => play(LATCH, position, 0.2 + speed / 6));
  room.on('grabbed', ({ object }) => play(WOOD, room.objects.get(object)?.position, 0.25));
  room.on('pressed', ({ object }) => play(CLICK, room.objects.get(object)?.position, 0.6));
  room.on('stateChanged', ({ object, state }) => {
    play(state === 'taken' || state === 'passed' ? CHIME : LATCH, room.objects.get(object)?.position, 0.6);
  });
  for (const name of ['locked', 'targetSwitched'] as const) {
    room.on(name, ({ player }) => player === room.me.id && play(CLICK, room.me.head.position, 0.3));
  }
  room.on('destroyed', ({ object }) => object.kind === 'crate' && play(CRASH, object.position, 1));
  room.on('message', (message) => message.type === 'shot' && play(SHOT, message.payload.from, 1));
}
