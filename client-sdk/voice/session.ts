import type { PlayerId } from '../../shared/api/names.ts';
import type { Player } from '../../shared/api/views.ts';
import type { Pose } from '../../shared/math/pose.ts';
import { type LinkState, MAX_BLOCKED, type Signal } from '../../shared/mechanics/voice/schema.ts';
import { playerId } from '../../shared/scene/scene.ts';
import type { Upstream } from '../../shared/wire/upstream.ts';
import { expected, flag, numberFrom } from '../../shared/world/basic-fields.ts';
import type { Room } from '../core/api.ts';
import type { ClientMechanic } from '../core/mechanic.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import type { Internals } from '../internals.ts';
import type { Voice, VoiceConnection, VoiceOptions, VoiceProblem } from './api.ts';
import { Call, type Line } from './call.ts';
import { Ice, isDeployed, type Routes } from './ice.ts';
import { type Kept, keepVoice } from './kept.ts';
import { Microphone } from './microphone.ts';
import { Mixer } from './mixer.ts';
import { place } from './positions.ts';
import { Stage } from './stage.ts';

/** A hidden page draws no frames, so a spectator also looks at the stage this often. */
const STAGE_CHECK_MS = 250;
const NO_WEBRTC: VoiceProblem = { reason: 'Unsupported', message: 'This browser has no WebRTC, which voice needs.' };
const NO_RELAY: VoiceProblem = { reason: 'NoRelay', message: 'Voice needs a relay, and there is none.' };
const NO_RELAY_ADVICE =
  'connectVoice: voice is off, because it needs a relay. Give the Worker TURN_KEY_ID and TURN_KEY_API_TOKEN, or ' +
  "REALTIME_APP_ID and REALTIME_APP_SECRET. Or let players see one another's addresses, with `voice: { direct: true }` " +
  'in the world and no `relayOnly`.';
/** WebKit starts audio only during one of these, or while the microphone is open. */
const GESTURES = ['click', 'pointerup', 'keydown', 'touchend'];
const BLOCKED: VoiceProblem = { reason: 'SoundBlocked', message: 'Click the page to hear the others.' };

function numberOf(id: PlayerId): number {
  return /^@[1-9]\d{0,8}$/.test(id) ? Number(id.slice(1)) : expected('player', "a player's id", id);
}

/** Keeps a page's microphone and connections in step with what the room allows. */
export class Session implements Voice {
  readonly #room: Room | WatchedRoom;
  readonly #internals: Internals;
  readonly #ice: Ice;
  readonly #line: Line;
  readonly #mechanic: ClientMechanic;
  readonly #stopListening: (() => void) | undefined;
  readonly #unsupported = typeof document !== 'undefined' && typeof RTCPeerConnection === 'undefined';
  readonly #hasMedia = typeof document !== 'undefined' && !this.#unsupported;
  /** Null for a player. */
  readonly #stage: Stage | null;
  readonly #stageTimer: ReturnType<typeof setInterval> | undefined;
  /** Null for a spectator, where there is no media, and once closed. */
  #microphone: Microphone | null;
  /** Made at the first gesture, microphone or voice. */
  #mixer: Mixer | null = null;
  #links: readonly LinkState[] = [];
  #ears: Pose | undefined;
  /** By the id that its links share. */
  readonly #calls = new Map<number, Call>();
  readonly #volumes = new Map<number, number>();
  readonly #blocked = new Set<number>();
  #muted = true;
  readonly #ended = new AbortController();
  /** What the room was last told. */
  #announced = '';

  constructor(room: Room | WatchedRoom, internals: Internals, options: VoiceOptions, kept?: Kept) {
    const hasMedia = this.#hasMedia;
    const onSignal = (signal: Signal): void => this.#calls.get(signal.link)?.receive(signal);
    const onIce = (servers: RTCIceServer[], failed: boolean): void => this.#ice.receive(servers, failed);
    const onLinks = (links: readonly LinkState[]): void => this.#takeLinks(links, { sfu: true, turn: false });
    const stage = room.me ? null : new Stage(internals, { onLinks, onSignal, onIce });
    // The browser names a mistake in the servers now, where later it would only fail every connection.
    if (hasMedia && options.iceServers) new RTCPeerConnection({ iceServers: [...options.iceServers] }).close();
    // React's StrictMode connects twice, and closes the first voice only once its promise has settled.
    internals.voice?.close();
    this.#room = room;
    this.#internals = internals;
    this.#stage = stage;
    if (stage && hasMedia) this.#stageTimer = setInterval(() => stage.update(this.#blocked), STAGE_CHECK_MS);
    this.#microphone = hasMedia && !stage ? (kept?.microphone ?? new Microphone(options.microphone ?? null)) : null;
    if (this.#microphone) this.#microphone.onChange = () => this.#microphoneChanged();
    this.#mixer = kept?.mixer ?? null;
    const where = { direct: !!internals.client.world.voice?.direct, deployed: isDeployed(internals.dialled?.url) };
    this.#ice = new Ice(options, where, () => (stage ? stage.askIce() : this.#send({ type: 'askIce' })));
    this.#line = {
      failures: new Map(),
      mixer: () => (this.#mixer ??= new Mixer()),
      config: () => this.#ice.config(),
      signal: (signal) => (stage ? stage.signal(signal) : this.#send({ type: 'signal', ...signal })),
      onSource: () => this.update(this.#ears),
    };
    this.#mechanic = {
      records: {
        links: ({ links, sfu, turn }) => this.#takeLinks(links, { sfu, turn }),
        signal: onSignal,
        ice: ({ config }) => onIce(config.iceServers as never, config.failed === true),
      },
      update: () => stage?.update(this.#blocked),
      onConnect: () => this.#announce(),
      // A page that has lost the room would not hear of a mute.
      onDisconnect: () => {
        this.#announced = '';
        this.#line.failures.clear();
        stage?.update(this.#blocked);
        this.#ice.onDisconnect();
        this.#setLinks([]);
      },
    };
    internals.client.mechanics.push(this.#mechanic);
    internals.voice = this;
    if (room.status !== 'closed')
      this.#stopListening = room.on('closed', ({ reason }) => this.#end(reason === 'Transferred'));
    if (!hasMedia) return;
    const { signal } = this.#ended;
    for (const type of GESTURES) addEventListener(type, () => this.resume(), { signal, capture: true });
    if (navigator.userActivation?.isActive) this.resume();
  }

  get muted(): boolean {
    return this.#muted || !this.#hasMicrophone;
  }

  set muted(muted: boolean) {
    void this.setMuted(flag(muted, 'muted'));
  }

  get problem(): VoiceProblem | null {
    if (this.#unsupported) return NO_WEBRTC;
    if (this.#ice.lacksRelay || this.#ice.relayFailed) return NO_RELAY;
    if (this.#mixer?.isBlocked && [...this.#calls.values()].some(({ sources }) => sources.size > 0)) return BLOCKED;
    return this.#microphone?.problem ?? null;
  }

  get connections(): VoiceConnection[] {
    return this.#links.map(({ id, peer, send, receive }) => ({
      player: playerId(peer),
      via: this.#ice.routes?.sfu ? 'sfu' : 'direct',
      sending: send,
      receiving: receive,
      state: this.#calls.get(id)?.state ?? 'connecting',
    }));
  }

  async setMuted(muted: boolean): Promise<void> {
    const microphone = this.#microphone;
    this.#muted = muted;
    this.#mixer?.resume();
    this.#follow();
    if (!muted && microphone && !microphone.track) await microphone.open();
  }

  update(ears?: Pose): void {
    const { me, players } = this.#room;
    this.#ears = ears;
    const range = this.#internals.client.world.voice?.range ?? 0;
    for (const { id, peer } of this.#links) {
      const source = this.#calls.get(id)?.sources.get(peer);
      const speaker = source && players.get(playerId(peer));
      if (speaker) place(source, ears ?? me?.head, speaker, range, this.#volumes.get(peer) ?? 1);
    }
  }

  resume(): void {
    if (this.#hasMedia && !this.#closed) this.#line.mixer().resume();
  }

  level(player: PlayerId): number {
    const { me } = this.#room;
    if (player === me?.id) return this.muted || me.muted ? 0 : (this.#mixer?.microphoneLevel ?? 0);
    for (const { id, peer } of this.#links)
      if (playerId(peer) === player) return this.#calls.get(id)?.sources.get(peer)?.level ?? 0;
    return 0;
  }

  setVolume(player: PlayerId, volume: number): void {
    this.#volumes.set(numberOf(player), numberFrom(0, 4)(volume, 'volume'));
    this.update(this.#ears);
  }

  setBlocked(player: PlayerId, blocked: boolean): void {
    const number = numberOf(player);
    const all = this.#blocked;
    if (player === this.#room.me?.id) expected('player', "another player's id", player);
    if (!flag(blocked, 'blocked')) all.delete(number);
    else if (all.size < MAX_BLOCKED || all.has(number)) all.add(number);
    else throw new RangeError(`setBlocked: at most ${MAX_BLOCKED} players can be blocked`);
    // Later, so that a whole list of blocks is one message.
    queueMicrotask(() => this.#follow());
  }

  async microphones(): Promise<{ id: string; label: string }[]> {
    return (await this.#microphone?.list()) ?? [];
  }

  async setMicrophone(id: string | null): Promise<void> {
    const microphone = this.#microphone;
    if (id !== null && typeof id !== 'string') expected('setMicrophone', "a microphone's id, or null", id);
    if (microphone) microphone.deviceId = id;
    if (microphone?.isWanted) await microphone.open();
  }

  close(): void {
    this.#end(false);
  }

  #end(isTransferred: boolean): void {
    if (this.#closed) return;
    const { mechanics } = this.#internals.client;
    if (!this.#stage && this.#announced !== '')
      this.#send({ type: 'voice', state: 'off', blocked: [...this.#blocked] });
    this.#ended.abort();
    clearInterval(this.#stageTimer);
    this.#setLinks([]);
    if (isTransferred)
      keepVoice(this.#internals, { microphone: this.#microphone, mixer: this.#mixer, muted: this.#muted });
    else for (const part of [this.#microphone, this.#mixer]) part?.close();
    this.#microphone = this.#mixer = null;
    this.#stopListening?.();
    mechanics.splice(mechanics.indexOf(this.#mechanic), 1);
    this.#internals.voice = undefined;
  }

  get #closed(): boolean {
    return this.#ended.signal.aborted;
  }

  get #hasMicrophone(): boolean {
    return this.#microphone ? this.#microphone.track !== null : !this.#unsupported && !this.#closed && !this.#stage;
  }

  #microphoneChanged(): void {
    const track = this.#microphone?.track ?? null;
    this.#follow();
    if (track || this.#mixer) this.#line.mixer().setMicrophone(track);
  }

  #takeLinks(links: readonly LinkState[], routes: Routes): void {
    const ice = this.#ice;
    const lacked = ice.lacksRelay;
    ice.routes = routes;
    if (ice.lacksRelay && !lacked) console.warn(NO_RELAY_ADVICE);
    this.#setLinks(ice.lacksRelay ? [] : links);
  }

  #setLinks(links: readonly LinkState[]): void {
    const calls = this.#calls;
    const sfu = !!this.#ice.routes?.sfu;
    this.#links = links;
    for (const [id, call] of calls) {
      if (links.some((link) => link.id === id)) continue;
      call.close();
      calls.delete(id);
    }
    for (const link of this.#hasMedia ? links : []) {
      if (!calls.has(link.id)) calls.set(link.id, new Call(this.#line, link, sfu, this.#internals.client.me.number));
    }
    this.#follow();
  }

  /** A muted microphone goes on sending silence, or the SFU would drop its track. */
  #follow(): void {
    const track = this.#microphone?.track ?? null;
    if (track) track.enabled = !this.#muted;
    const allowed = this.#links.filter(({ peer }) => !this.#blocked.has(peer));
    for (const [id, call] of this.#calls)
      call.follow(
        allowed.filter((link) => link.id === id),
        track,
      );
    this.#announce();
  }

  #announce(): void {
    const speaking: Player['voice'] = this.#muted ? 'muted' : 'on';
    const state = this.#ice.lacksRelay || this.#unsupported ? 'off' : this.#hasMicrophone ? speaking : 'listening';
    const blocked = [...this.#blocked];
    const announced = [state, ...blocked].join();
    if (this.#stage || this.#closed || announced === this.#announced || !this.#internals.client.online) return;
    this.#announced = announced;
    this.#send({ type: 'voice', state, blocked });
  }

  /** Later, because sending fires the game's listeners, and the client may be halfway through a frame. */
  #send(notice: Upstream): void {
    const { client } = this.#internals;
    queueMicrotask(() => client.reenter(() => client.online && client.sender.send(notice)));
  }
}
