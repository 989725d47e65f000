import { useFrame, useThree } from '@react-three/fiber';
import {
  createElement,
  type ReactNode,
  type Ref,
  Suspense,
  useEffect,
  useImperativeHandle,
  useInsertionEffect,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import type { Object3D } from 'three';
import type { World } from '../../shared/api/definition.ts';
import type { KindName } from '../../shared/api/names.ts';
import type { Room } from '../core/api.ts';
import type { WatchedRoom } from '../core/watched-room.ts';
import type { RoomView, ViewOptions } from '../three/view.ts';
import type { WatchedView, WatchedViewOptions } from '../three/watching/view.ts';
import { layoutOf, type Settings, Showing } from './showing.ts';
import { type ObjectSnapshot, useObject, useRoomValue } from './use-state.ts';

/**
 * What to draw for each kind, in the object's own frame. A function is called again when the object changes, but not as
 * it moves. Null draws nothing, and a kind that is left out gets a plain mesh.
 */
export type Meshes<W extends World = World> = {
  readonly [Kind in KindName<W>]?: ReactNode | ((object: ObjectSnapshot<W, Kind>) => ReactNode);
};

/** The options of `showRoom`, but for those that the canvas gives. */
export interface RoomSceneProps<W extends World = World>
  extends Omit<ViewOptions<NoInfer<W>>, 'renderer' | 'scene' | 'camera' | 'from'> {
  /** Null shows nothing. */
  readonly room: Room<W> | null;
  readonly meshes?: Meshes<NoInfer<W>>;
  /** Gets the view, while there is one. */
  readonly ref?: Ref<RoomView<NoInfer<W>> | null>;
}

/** The same, for a watched room. */
export interface WatchedSceneProps<W extends World = World>
  extends Omit<WatchedViewOptions<NoInfer<W>>, 'renderer' | 'scene' | 'camera'> {
  readonly room: WatchedRoom<W> | null;
  readonly meshes?: Meshes<NoInfer<W>>;
  readonly ref?: Ref<WatchedView<NoInfer<W>> | null>;
}

/** After @react-three/xr has begun its frame, and before its pointers and the game's own `useFrame` read poses. */
const PRIORITY = -100;

/** Does what `showRoom` does, inside a `<Canvas>` of react-three-fiber. It takes over the canvas's camera. */
export function RoomScene<W extends World>(props: RoomSceneProps<W>): ReactNode;
export function RoomScene<W extends World>(props: WatchedSceneProps<W>): ReactNode;
export function RoomScene(props: RoomSceneProps | WatchedSceneProps): ReactNode {
  const { room, meshes = {}, ref, ...options } = props as RoomSceneProps;
  const gl = useThree((state) => state.gl);
  const scene = useThree((state) => state.scene);
  const camera = useThree((state) => state.camera);
  const invalidate = useThree((state) => state.invalidate);
  const [groups] = useState(() => new Map<string, Object3D>());
  const [showing, setShowing] = useState<Showing | null>(null);
  const isDrawn = (kind: string): boolean => Object.hasOwn(meshes, kind) && meshes[kind] !== undefined;
  const mesh: Settings['mesh'] = (object) =>
    isDrawn(object.kind) ? (groups.get(object.id) ?? null) : options.mesh?.(object);
  const settings = useRef<Settings>(options);
  useInsertionEffect(() => {
    settings.current = { ...options, mesh };
  });

  const layout = layoutOf(options);
  useEffect(() => {
    const held = room && Showing.hold(room, { gl, scene, camera }, settings);
    setShowing(held);
    invalidate();
    return () => held?.release();
  }, [room, gl, scene, camera, layout, invalidate]);
  const view = showing?.room === room ? showing.view : null;
  useImperativeHandle(ref, () => view as RoomView, [view]);
  useFrame((state) => {
    if (!showing) return;
    showing.update(state.camera);
    // A room needs every frame, even in a canvas that draws on demand.
    if (state.frameloop === 'demand') invalidate();
  }, PRIORITY);

  const drawn = useRoomValue(room, ({ objects }) => {
    const found: { id: string; kind: string }[] = [];
    for (const { id, kind } of objects.values()) if (isDrawn(kind)) found.push({ id, kind });
    return found;
  });
  if (!room || !drawn) return null;
  return drawn.map(({ id, kind }) =>
    createElement(Drawn, { key: id, room, view, groups, id, kind, mesh: meshes[kind] }),
  );
}

interface DrawnProps {
  readonly room: Room;
  readonly view: RoomView | null;
  readonly groups: Map<string, Object3D>;
  readonly id: string;
  readonly kind: string;
  readonly mesh: Meshes[string];
}

/** The view gives the group its parent, so React must give it none. */
const unattached = () => (): void => {};

function Drawn({ room, view, groups, id, kind, mesh }: DrawnProps): ReactNode {
  const group = useRef<Object3D>(null);
  const object = useObject(typeof mesh === 'function' ? room : null, id);
  useLayoutEffect(() => {
    const askAgain = (): void => {
      if (room.objects.has(id)) view?.bind(id, undefined);
    };
    groups.set(id, group.current as Object3D);
    askAgain();
    return () => {
      groups.delete(id);
      askAgain();
    };
  }, [room, view, groups, id]);
  const content = typeof mesh === 'function' ? object?.kind === kind && mesh(object) : mesh;
  // A model that is still loading must not hide the rest, or stop the room's frames.
  return createElement('group', { ref: group, name: id, attach: unattached }, createElement(Suspense, null, content));
}
