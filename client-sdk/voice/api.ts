import type { PlayerId } from '../../shared/api/names.ts';
import type { Pose } from '../../shared/math/pose.ts';

/** How a player joins a room's voice. */
export interface VoiceOptions {
  /** Starts muted. The microphone is then not asked for until `muted` is set to false. */
  readonly muted?: boolean;
  /** The id of the microphone to use. Default: the browser's choice. */
  readonly microphone?: string;
  /** In place of Cloudflare's public STUN server. The Worker's TURN servers, if it has any, are added. */
  readonly iceServers?: readonly RTCIceServer[];
  /** Keeps this player's address from the others even in a world with `voice: { direct: true }`. It needs TURN. */
  readonly relayOnly?: boolean;
}

/** Why the player cannot speak, or cannot hear. `message` can be shown to them. */
export interface VoiceProblem {
  readonly reason: 'MicrophoneDenied' | 'NoMicrophone' | 'MicrophoneBusy' | 'NoRelay' | 'SoundBlocked' | 'Unsupported';
  readonly message: string;
}

/** A link to one player. Through the SFU, several may share a peer connection. */
export interface VoiceConnection {
  /** Who is at the other end. Through the SFU, the connection that carries the player's own voice has their own id. */
  readonly player: PlayerId;
  readonly via: 'direct' | 'sfu';
  readonly sending: boolean;
  readonly receiving: boolean;
  /** One that has failed is tried again by itself. */
  readonly state: 'connecting' | 'connected' | 'failed';
}

/** A player's part in a room's voice. It ends when the room closes. */
export interface Voice {
  /**
   * Call on each frame, after `room.update`, to place the voices. The adapters do it. `ears` is where they are heard
   * from: by default the player's head. A spectator who gives none hears every voice in the middle.
   */
  update(ears?: Pose): void;
  /**
   * Starts the sound if the browser is holding it back. Gestures on the page do this by themselves. Without an adapter,
   * call it when an XR session starts, and on its `select` events.
   */
  resume(): void;
  /** From 0 to 1: how loud a player is here. For the player's own id, it is the microphone. */
  level(player: PlayerId): number;
  /** Also true while there is no microphone to be had. Setting it to false asks for one if need be. */
  muted: boolean;
  readonly problem: VoiceProblem | null;
  readonly connections: readonly VoiceConnection[];
  /** From 0 to 4. Default 1. */
  setVolume(player: PlayerId, volume: number): void;
  /** Neither of the two hears the other, and they are not connected. */
  setBlocked(player: PlayerId, blocked: boolean): void;
  /** Browsers give the labels only once a microphone has been allowed. */
  microphones(): Promise<{ id: string; label: string }[]>;
  /** Changes microphone. Null is the browser's choice, which also stands in while the chosen one is unplugged. */
  setMicrophone(id: string | null): Promise<void>;
  /** Stops speaking and listening, and releases the microphone. */
  close(): void;
}
