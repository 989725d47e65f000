import type { PlayerId } from '../../../shared/api/names.ts';
import type { DataOptions, ServerObject } from '../../../shared/api/server.ts';
import type { SourcePose } from '../../../shared/api/views.ts';
import { withAim } from '../../../shared/math/aim.ts';
import type { Pose } from '../../../shared/math/pose.ts';
import { clampLength, type Numbers } from '../../../shared/math/vectors.ts';
import { PRIORITIES } from '../../../shared/scene/field-table.ts';
import { playerId } from '../../../shared/scene/scene.ts';
import { INSIDE, View } from '../../../shared/scene/view.ts';
import * as field from '../../../shared/world/fields.ts';
import { placeField, tagsField } from '../../../shared/world/fields.ts';
import type { Data } from '../../../shared/world/json.ts';
import { MAX_FALL_SPEED, SOURCE_LIMIT_NAMES, type SourceLimits } from '../../../shared/world/limits.ts';
import { packMessage } from '../../../shared/world/messages.ts';
import type { Place } from '../../../shared/world/places.ts';
import { matchesTags } from '../../../shared/world/tags.ts';
import { closeFinal } from '../connections/closing.ts';
import type { Room } from '../core.ts';
import { removePlayer } from '../players/presence.ts';
import { aimOf } from '../poses/aims.ts';
import { loseSource, turnOff } from '../poses/packets.ts';
import { jumpTo } from '../poses/teleport.ts';
import { settingsRecord } from '../replication/records.ts';
import { patchData } from '../rules/data.ts';
import type { LivePlayer, LiveSource } from '../state/live-player.ts';

interface Inside {
  readonly room: Room;
  readonly player: LivePlayer;
  /** By source. */
  readonly poses: readonly SourcePose[];
}

export class ServerPlayerView extends View<Inside> {
  readonly id: PlayerId;
  readonly account: string | null;
  readonly npc: boolean;
  readonly head: Pose;
  readonly #room: Room;
  readonly #player: LivePlayer;

  constructor(room: Room, player: LivePlayer) {
    super({
      room,
      player,
      poses: player.sources.map((source) => withAim(source, () => aimOf(room.scene, player, source))),
    });
    this.#room = room;
    this.#player = player;
    this.id = playerId(player.number);
    this.account = player.account;
    this.npc = player.npcKey !== null;
    this.head = { position: player.head.position, rotation: player.head.rotation };
  }

  get name(): string {
    return this[INSIDE]().player.name;
  }

  get heading(): number {
    return this[INSIDE]().player.heading;
  }

  get away(): boolean {
    return this[INSIDE]().player.awayUntilMs !== null;
  }

  get data(): Data {
    return this[INSIDE]().player.data;
  }

  get attached(): ServerObject[] {
    return [...this[INSIDE]().player.children].map((child) => child.view);
  }

  get left(): SourcePose | null {
    return this.pose('left');
  }

  get right(): SourcePose | null {
    return this.pose('right');
  }

  pose(name: string): SourcePose | null {
    const source = sourceNamed(this[INSIDE](), name);
    return source.present ? (this[INSIDE]().poses[source.index] as SourcePose) : null;
  }

  held(name: string): ServerObject | null {
    return sourceNamed(this[INSIDE](), name).held?.view ?? null;
  }

  limits(name: string): SourceLimits {
    return sourceNamed(this[INSIDE](), name).limits;
  }

  setLimits(name: string, limits: Partial<SourceLimits>): void {
    const source = sourceNamed(this[INSIDE](), name);
    const entries = Object.entries({ ...source.overrides, ...limits }).filter(([, value]) => value !== undefined);
    for (const [key, value] of entries)
      field.numberFrom(0, 1e6)(value, field.oneOf(...SOURCE_LIMIT_NAMES)(key, 'limit'));
    if (JSON.stringify(entries) === JSON.stringify(Object.entries(source.overrides))) return;
    this.#room.undo.keep(source);
    source.overrides = Object.fromEntries(entries);
    source.limits = { ...this.#room.world.limits, ...source.overrides };
    this.#settingsChanged();
  }

  setSourceEnabled(name: string, enabled: boolean): void {
    const source = sourceNamed(this[INSIDE](), name);
    if (source.enabled === field.flag(enabled, 'enabled')) return;
    this.#room.undo.keep(source);
    source.enabled = enabled;
    if (!enabled) turnOff(this.#room, this.#player, source);
    this.#settingsChanged();
  }

  setTags(name: string, tags: readonly string[] | null): void {
    const source = sourceNamed(this[INSIDE](), name);
    const allowed = field.orNull(tagsField)(tags, 'tags');
    if (JSON.stringify(allowed) === JSON.stringify(source.allowedTags)) return;
    this.#room.undo.keep(source);
    source.allowedTags = allowed;
    if (source.held && !matchesTags(source.held.kind, source.allowedTags))
      loseSource(this.#room, this.#player, source, 'Cancelled', 'its tags no longer allow it');
    this.#settingsChanged();
  }

  setData(patch: unknown, options?: DataOptions): void {
    if (patchData(this.#room, this.#player, this.#room.world.playerData, patch, options))
      this.#room.savePlayer(this.#player);
  }

  get priority(): LivePlayer['priority'] {
    return this[INSIDE]().player.priority;
  }

  setPriority(priority: unknown): void {
    this.#room.setPlayerField(this.#player, 'priority', field.oneOf(...PRIORITIES)(priority, 'priority'));
  }

  teleport(place: Place): void {
    const spot = placeField(place, 'teleport');
    if (this.#player.gone) return;
    jumpTo(this.#room, this.#player, spot);
    this.#room.history.renew(this.#player);
  }

  setFlying(flying: unknown): void {
    if (this.#player.flying === field.flag(flying, 'flying')) return;
    this.#room.setPlayerField(this.#player, 'flying', flying as boolean);
    this.#room.support.placed(this.#player, false);
  }

  push(velocity: Numbers): void {
    const pushed = field.vector(velocity, 'push');
    if (this.#player.gone) return;
    clampLength(pushed, MAX_FALL_SPEED);
    if (this.#player.carrier) {
      this.#room.riding.fix(this.#player, null);
      this.#room.motion.bringAlong(this.#player);
    }
    this.#room.support.push(this.#player, pushed);
    this.#room.changes.sendTo(this.#player, { type: 'pushed', velocity: pushed });
  }

  send(type: string, payload: unknown): void {
    this.#room.changes.sendTo(this.#player, packMessage(this.#room.world.toClient, type, payload));
  }

  kick(message = 'removed from the room'): void {
    const { connection } = this.#player;
    if (connection) closeFinal(this.#room, connection, 'Kicked', String(message));
    else removePlayer(this.#room, this.#player, 'Kicked');
  }

  #settingsChanged(): void {
    this.#room.changes.sendTo(this.#player, settingsRecord(this.#player));
    this.#room.savePlayer(this.#player);
  }
}

function sourceNamed({ room, player }: Inside, name: string): LiveSource {
  const { sources } = room.world;
  return player.sources[sources.indexOf(field.oneOf(...sources)(name, 'source'))] as LiveSource;
}
