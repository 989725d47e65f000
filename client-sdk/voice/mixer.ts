import type { ReadonlyVec3 } from '../../shared/math/vectors.ts';
import { needsLoopback, playThroughLoopback } from './loopback.ts';

/** The time constant of every change of gain, in seconds. A step would click. */
const EASE = 0.03;
/** By then a voice that was faded out is below hearing. */
export const FADE_MS = 250;
/** The loudness that `level` calls 0, and the span up to 1, in dB. */
const QUIET_DB = -60;
const SPAN_DB = 45;

const samples = new Float32Array(1024);

function levelOf(analyser: AnalyserNode): number {
  analyser.getFloatTimeDomainData(samples);
  let sum = 0;
  for (const sample of samples) sum += sample * sample;
  return Math.max(0, Math.min(1, (10 * Math.log10(sum / samples.length) - QUIET_DB) / SPAN_DB));
}

/** One voice in the mix. It is silent until it is placed. */
export class Source {
  readonly #element = new Audio();
  readonly #input: MediaStreamAudioSourceNode;
  readonly #gain: GainNode;
  readonly #analyser: AnalyserNode;
  readonly #panner: PannerNode;
  #target = 0;

  constructor(context: AudioContext, track: MediaStreamTrack, mix: AudioNode) {
    const mediaStream = new MediaStream([track]);
    // Chromium gives Web Audio nothing of a remote track that no element plays.
    Object.assign(this.#element, { muted: true, srcObject: mediaStream });
    this.#element.play().catch(() => {});
    this.#input = new MediaStreamAudioSourceNode(context, { mediaStream });
    this.#gain = new GainNode(context, { gain: 0, channelCount: 1, channelCountMode: 'explicit' });
    this.#analyser = new AnalyserNode(context, { fftSize: samples.length });
    this.#panner = new PannerNode(context, { panningModel: 'HRTF', rolloffFactor: 0 });
    this.#input.connect(this.#gain).connect(this.#analyser).connect(this.#panner).connect(mix);
  }

  get level(): number {
    return levelOf(this.#analyser);
  }

  /** In the listener's frame. */
  setPosition([x, y, z]: ReadonlyVec3): void {
    const { positionX, positionY, positionZ } = this.#panner;
    positionX.value = x;
    positionY.value = y;
    positionZ.value = z;
  }

  setGain(gain: number): void {
    // A change that nobody could hear is not worth an automation event on every frame.
    if (Math.abs(gain - this.#target) <= 0.01 * gain) return;
    this.#target = gain;
    this.#gain.gain.setTargetAtTime(gain, this.#gain.context.currentTime, EASE);
  }

  dispose(): void {
    this.#input.disconnect();
    this.#panner.disconnect();
    this.#element.srcObject = null;
  }
}

/** Mixes the voices and plays them. */
export class Mixer {
  readonly #context = new AudioContext();
  readonly #mix = new GainNode(this.#context);
  /** The plain way to the speakers, which is shut while the loopback plays. */
  readonly #plain = new GainNode(this.#context);
  readonly #meter = new AnalyserNode(this.#context, { fftSize: samples.length });
  #microphone: MediaStreamAudioSourceNode | null = null;
  #endLoopback: (() => void) | null = null;

  constructor() {
    this.#mix.connect(this.#plain).connect(this.#context.destination);
    // visionOS is reported to suspend audio on entering VR, which may be after the session has started.
    this.#context.onstatechange = () => this.resume();
  }

  /** Browsers keep a page silent until its user has clicked something, or allowed the microphone. */
  get isBlocked(): boolean {
    return this.#context.state !== 'running';
  }

  get microphoneLevel(): number {
    return levelOf(this.#meter);
  }

  resume(): void {
    if (this.isBlocked) this.#context.resume().catch(() => {});
  }

  add(track: MediaStreamTrack): Source {
    this.resume();
    return new Source(this.#context, track, this.#mix);
  }

  setMicrophone(track: MediaStreamTrack | null): void {
    const context = this.#context;
    this.resume();
    this.#microphone?.disconnect();
    this.#microphone = track && new MediaStreamAudioSourceNode(context, { mediaStream: new MediaStream([track]) });
    this.#microphone?.connect(this.#meter);
    if (this.#endLoopback || !needsLoopback(track)) return;
    const out = new MediaStreamAudioDestinationNode(context);
    this.#mix.connect(out);
    this.#endLoopback = playThroughLoopback(out.stream, (playing) =>
      this.#plain.gain.setTargetAtTime(playing ? 0 : 1, context.currentTime, EASE),
    );
  }

  close(): void {
    this.#context.onstatechange = null;
    this.#endLoopback?.();
    void this.#context.close();
  }
}
