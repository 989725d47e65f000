// WebRTC with no sound and no network, for both pages and the stand-in SFU, so that they can run on a virtual clock.

const CONNECT_MS = 300;

/** By the id in their descriptions. */
const ends = new Map<string, SilentConnection>();

export class SilentConnection {
  connectionState = 'new';
  localDescription = null;
  remoteDescription = null;
  onTrack = { subscribe() {} };
  far: SilentConnection | undefined;
  readonly #id = String(ends.size);
  readonly #transceivers = [];
  #packets = 0;

  /** A page's connection knows its page, which is the first of the `iceServers` that it was given. */
  constructor(config?) {
    this.page = config?.iceServers[0].page;
    this.page?.connections.push(this);
    ends.set(this.#id, this);
  }

  addTransceiver(out?) {
    const mid = String(this.#transceivers.length);
    const track = { speaker: () => this.#speakerOn(mid) };
    const getStats = async () => (track.speaker() ? [{ type: 'inbound-rtp', packetsReceived: ++this.#packets }] : []);
    const sender = { track: null, replaceTrack: async (next) => Object.assign(sender, { track: next }) };
    this.#transceivers.push({ mid, out, sender, receiver: { track, getStats } });
    return this.#transceivers.at(-1);
  }

  getTransceivers = () => this.#transceivers;
  getSenders = () => this.#transceivers.map(({ sender }) => sender);
  createOffer() {}
  createAnswer() {}

  async setLocalDescription() {
    const media = this.#transceivers.map(({ mid }) => `m=audio 9\r\na=mid:${mid}\r\n`).join('');
    this.localDescription = { type: this.remoteDescription ? 'answer' : 'offer', sdp: `o=${this.#id}\r\n${media}` };
  }

  async setRemoteDescription(description) {
    this.remoteDescription = description;
    this.far = ends.get(/^o=(\d+)/.exec(description.sdp)[1]);
    if (description.type === 'answer') setTimeout(() => this.connect(), CONNECT_MS);
    else for (const _ of this.far.getTransceivers()) this.addTransceiver();
  }

  connect() {
    const both = [this, this.far];
    if (!both.every((end) => end?.far && end.connectionState === 'new' && !end.page?.firewalled)) return;
    for (const end of both) Object.assign(end, { connectionState: 'connected' }).onconnectionstatechange?.();
  }

  close() {
    if (!this.page?.keepsConnections) this.connectionState = 'closed';
  }

  /** The page whose microphone reaches this end on that track. */
  #speakerOn(mid) {
    const { source } = this.far.getTransceivers()[mid].out;
    const origin = source.session.connection.far;
    const pulled = [...source.listeners].find(({ session }) => session.connection === this.far);
    const isUp = [this, origin].every(({ connectionState }) => connectionState === 'connected');
    return isUp && source.open && pulled.open && origin.getSenders()[0].track && !origin.page.stalled
      ? origin.page
      : null;
  }
}

export const SILENT_MEDIA = { connection: () => new SilentConnection(), track: (source) => ({ source }) };
