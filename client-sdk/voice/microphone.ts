import type { VoiceProblem } from './api.ts';

const DENIED: VoiceProblem = {
  reason: 'MicrophoneDenied',
  message: "The microphone is not allowed. Allow it in this site's settings.",
};
const MISSING: VoiceProblem = { reason: 'NoMicrophone', message: 'No microphone was found.' };
const BUSY: VoiceProblem = {
  reason: 'MicrophoneBusy',
  message: 'The microphone could not be opened. Another program may be using it.',
};
const INSECURE: VoiceProblem = {
  reason: 'Unsupported',
  message: 'A microphone needs a page that is served over HTTPS.',
};

const REOPEN_WAITS_MS = [500, 1000, 2000, 4000, 8000, 16_000];

/** Keeps a microphone open from the first `open` on, through unplugging and changes of device. */
export class Microphone {
  track: MediaStreamTrack | null = null;
  problem: VoiceProblem | null = null;
  /** The player's choice, or null for the browser's. */
  deviceId: string | null;
  onChange: () => void = () => {};
  readonly #closed = new AbortController();
  /** Rises with every request, so that one which is overtaken is given up. */
  #attempt = 0;

  constructor(deviceId: string | null) {
    this.deviceId = deviceId;
    navigator.mediaDevices?.addEventListener('devicechange', () => this.#devicesChanged(), this.#closed);
  }

  /** Whether it has ever been asked for. */
  get isWanted(): boolean {
    return this.#attempt > 0;
  }

  async list(): Promise<{ id: string; label: string }[]> {
    const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    return devices.filter(({ kind }) => kind === 'audioinput').map(({ deviceId, label }) => ({ id: deviceId, label }));
  }

  /** Never rejects: `problem` says what went wrong. A microphone that works is kept until the next one does. */
  async open(): Promise<void> {
    if (this.#closed.signal.aborted) return;
    const attempt = ++this.#attempt;
    const found = await this.#request();
    if (attempt !== this.#attempt) return 'stop' in found ? found.stop() : undefined;
    if ('stop' in found) {
      this.track?.stop();
      this.track = found;
      found.onended = () => this.#reopen();
    } else if (this.track?.readyState !== 'live') {
      this.track = null;
    }
    this.problem = 'stop' in found || this.track ? null : found;
    this.onChange();
  }

  close(): void {
    this.#attempt++;
    this.#closed.abort();
    this.track?.stop();
    this.track = null;
  }

  /** After a sound system has restarted, the device takes a moment to come back, and no event says when. */
  async #reopen(): Promise<void> {
    await this.open();
    for (const waitMs of REOPEN_WAITS_MS) {
      await new Promise((resolve) => setTimeout(resolve, waitMs));
      if (this.track || this.problem === DENIED || this.#closed.signal.aborted) return;
      await this.open();
    }
  }

  async #request(deviceId = this.deviceId): Promise<MediaStreamTrack | VoiceProblem> {
    if (!navigator.mediaDevices) return INSECURE;
    try {
      const audio = {
        // A browser that does not know "all" reads it as true.
        echoCancellation: 'all' as unknown as boolean,
        noiseSuppression: true,
        autoGainControl: true,
        ...(deviceId && { deviceId: { exact: deviceId } }),
      };
      return (await navigator.mediaDevices.getUserMedia({ audio })).getAudioTracks()[0] ?? MISSING;
    } catch (error) {
      const { name } = error as Error;
      if (name === 'NotAllowedError' || name === 'SecurityError') return DENIED;
      if (deviceId) return this.#request(null);
      return name === 'NotFoundError' ? MISSING : BUSY;
    }
  }

  async #devicesChanged(): Promise<void> {
    if (!this.isWanted || this.problem === DENIED) return;
    const { deviceId } = this;
    const isBack = (await this.list()).some(({ id }) => id === deviceId);
    if (!this.track || (isBack && this.track.getSettings().deviceId !== deviceId)) await this.open();
  }
}
