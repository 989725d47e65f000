// A page with no picture. It taps the samples that go to the speakers, and can behave as a modified client would.
import { joinRoom, watchRoom } from 'handhold/client';
import { connectVoice } from 'handhold/voice';
import { world } from './game.ts';

const METER = `registerProcessor('meter', class extends AudioWorkletProcessor {
  constructor() {
    super();
    this.port.onmessage = ({ data }) => Object.assign(this, { wanted: data * sampleRate, count: 0, sums: [0, 0] });
  }
  process([input]) {
    if (!this.wanted) return true;
    input.forEach((samples, ear) => samples.forEach((sample) => { this.sums[ear] += sample * sample; }));
    if ((this.count += 128) < this.wanted) return true;
    this.port.postMessage(this.sums.map((sum) => Math.sqrt(sum / this.count)));
    this.wanted = 0;
    return true;
  }
})`;

const context = new AudioContext();
await context.audioWorklet.addModule(URL.createObjectURL(new Blob([METER], { type: 'text/javascript' })));
const { connect } = AudioNode.prototype;
const meter = () => {
  const node = new AudioWorkletNode(context, 'meter', { channelCount: 2, channelCountMode: 'explicit' });
  connect.call(node, context.destination);
  return node;
};
/** `speakers` has what is played, and `network` every track that arrives, whether it is played or not. */
const meters = { speakers: meter(), network: meter() };
const tap = (stream, into) => context.createMediaStreamSource(stream).connect(into);

const page = {
  /** Keeps every connection open, and goes on sending on it. */
  modified: false,
  peers: [],
  microphones: [],
  /** How many audio elements play aloud. */
  elements: 0,
  /** The RMS of each ear over this long. */
  listen: (seconds, where = 'speakers') =>
    new Promise((resolve) => {
      meters[where].port.onmessage = ({ data }) => resolve(data);
      meters[where].port.postMessage(seconds);
    }),
  stand(x, z, yaw = 0) {
    head = { position: [x, 1.6, z], rotation: [0, Math.sin(yaw / 2), 0, Math.cos(yaw / 2)] };
  },
  async join(name, { watch, origin = '', ...options }) {
    const room = await (watch ? watchRoom : joinRoom)(world, `${origin}/rooms/${name}`);
    const voice = await connectVoice(room, options);
    setInterval(() => {
      if (!watch) room.setPose({ head });
      room.update();
      voice.update(watch && head);
    }, 33);
    Object.assign(globalThis, { room, voice });
    return room.me?.id;
  },
};
let head = { position: [0, 1.6, 0], rotation: [0, 0, 0, 1] };

// Nothing reaches the real output, which the browser's echo canceller would take the looped speech to be an echo of.
AudioNode.prototype.connect = function (to, ...rest) {
  if (!(to instanceof AudioDestinationNode)) return connect.call(this, to, ...rest);
  const out = new MediaStreamAudioDestinationNode(this.context);
  tap(out.stream, meters.speakers);
  return connect.call(this, out);
};
const { play } = HTMLMediaElement.prototype;
HTMLMediaElement.prototype.play = function () {
  if (!this.muted) {
    page.elements++;
    tap(this.srcObject, meters.speakers);
  }
  this.muted = true;
  return play.call(this);
};

globalThis.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(config) {
    super(config);
    if (!config?.bundlePolicy) return;
    page.peers.push(this);
    this.addEventListener('track', ({ track }) => {
      const srcObject = new MediaStream([track]);
      this.element = Object.assign(new Audio(), { muted: true, srcObject });
      this.element.play().catch(() => {});
      tap(srcObject, meters.network);
    });
  }
  close() {
    if (!page.modified) super.close();
  }
  // No test sends a packet to any address but loopback.
  async addIceCandidate(init) {
    if (init.candidate.split(' ')[4] === '127.0.0.1') await super.addIceCandidate(init);
  }
};
const { replaceTrack } = RTCRtpSender.prototype;
RTCRtpSender.prototype.replaceTrack = async function (track) {
  if (track || !page.modified) await replaceTrack.call(this, track);
};

const { mediaDevices } = navigator;
const getUserMedia = mediaDevices.getUserMedia.bind(mediaDevices);
mediaDevices.getUserMedia = async ({ audio }) => {
  if (globalThis.microphoneError) throw new DOMException('', globalThis.microphoneError);
  // Gain control would change the loudness that the tests compare.
  const steady = { ...audio, autoGainControl: false, noiseSuppression: false, ...globalThis.microphoneSettings };
  const stream = await getUserMedia({ audio: steady });
  page.microphones.push(...stream.getTracks());
  return stream;
};

Object.assign(globalThis, { page });
