import type { Room } from '../core/api.ts';
import { joinRoom } from '../join.ts';
import type { RoomView } from '../three/view.ts';
import { type Component, registerComponent, type SceneElement } from './host.ts';
import { type Joined, Visit } from './visit.ts';
import { findWorld, type WorldOptions } from './worlds.ts';

interface Settings extends WorldOptions {
  readonly world?: string;
  readonly url?: string;
}

interface RoomComponent extends Component<Settings> {
  room: Room | null;
  view: RoomView | null;
  /** Rises with every join and leave, so that a join which is overtaken is given up. */
  attempt: number;
}

/** Left undefined unless it is given, so that the world's options and the view's defaults show through. */
function optional(name: string, type: 'string' | 'number' | 'boolean'): [string, object] {
  function parse(value: unknown): unknown {
    if (value === '' || value === undefined || value === null) return undefined;
    if (type === 'string') return String(value);
    if (type === 'boolean' && /^(true|false)$/.test(String(value))) return String(value) === 'true';
    if (type === 'number' && Number.isFinite(Number(value))) return Number(value);
    console.error(`handhold: ${name} should be a ${type}, so "${value}" is ignored`);
    return undefined;
  }
  return [name, { default: '', parse }];
}

const schema = Object.fromEntries([
  ...['world', 'url', 'name', 'ticket'].map((name) => optional(name, 'string')),
  ...['moveSpeed', 'snapTurnDeg', 'heightOffset'].map((name) => optional(name, 'number')),
  ...['teleport', 'haptics', 'highlight', 'autoCatch'].map((name) => optional(name, 'boolean')),
]);

const visits = new WeakMap<SceneElement, Visit>();

export function joinedBy(scene: SceneElement): Joined | null {
  return visits.get(scene) ?? null;
}

async function join(component: RoomComponent, scene: SceneElement): Promise<void> {
  const { attempt, data } = component;
  const given = Object.entries(data).filter(([, value]) => value !== undefined && value !== '');
  const { world: name = '', url, ...settings }: Settings = Object.fromEntries(given);
  // By then there is a camera, and the page's models have loaded.
  if (!scene.renderStarted)
    await new Promise((started) => scene.addEventListener('renderstart', started, { once: true }));
  if (attempt !== component.attempt) return;
  const registered = findWorld(name);
  const options = { ...registered.options, ...settings };
  const room = await joinRoom(registered.world, url ?? options.to ?? '/rooms/lobby', options);
  if (attempt !== component.attempt) return room.leave();
  const visit = new Visit(scene, room, options);
  visits.set(scene, visit);
  component.room = room;
  component.view = visit.view;
  scene.emit('handhold-joined', { room, view: visit.view });
}

function leave(component: RoomComponent, scene: SceneElement): void {
  const visit = visits.get(scene);
  component.attempt++;
  component.room = component.view = null;
  if (!visit) return;
  visits.delete(scene);
  scene.emit('handhold-left');
  visit.end();
}

export function registerRoomComponent(): void {
  registerComponent<RoomComponent>('handhold', {
    schema,
    sceneOnly: true,
    init(): void {
      this.attempt = 0;
      const session = this.el.sceneEl.systems.webxr?.sessionConfiguration;
      if (session) session.optionalFeatures = [...new Set([...session.optionalFeatures, 'hand-tracking'])];
    },
    update(): void {
      const scene = this.el as SceneElement;
      leave(this, scene);
      const { attempt } = this;
      join(this, scene).catch((error: Error) => {
        if (attempt !== this.attempt) return;
        console.error(`handhold: ${error.message}`);
        scene.emit('handhold-error', { error });
      });
    },
    tick(): void {
      visits.get(this.el as SceneElement)?.update();
    },
    remove(): void {
      leave(this, this.el as SceneElement);
    },
  });
}
